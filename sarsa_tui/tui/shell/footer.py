"""The bottom row: as many keys as fit, the most needed ones first."""

from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.screen import Screen
from textual.widgets import Footer

_ALWAYS = ("question_mark", "q")
_STEPPING = ("space", "s")
_NEEDED = ("e", "plus", "r", "o")


class Keys(Footer):
    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)
        self._shown: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        self._shown = self._fitting()
        keys = {getattr(widget, "key", None): widget for widget in super().compose()}
        yield from (keys[key] for key in self._shown if key in keys)

    def bindings_changed(self, screen: Screen[object]) -> None:
        """Textual would rebuild the footer at each change of focus, which takes a whole frame."""
        if not self.children or self._fitting() != self._shown:
            super().bindings_changed(screen)

    def on_resize(self) -> None:
        self.bindings_changed(self.screen)

    def _fitting(self) -> dict[str, str]:
        listed = {key: it for key, it in self.screen.active_bindings.items() if it.binding.show}
        listed = {key: it for key, it in listed.items() if it.binding.description}
        room, fitting, actions = self.app.size.width, set(), set()
        for key in sorted(listed, key=lambda key: self._rank(key, listed[key])):
            binding = listed[key].binding
            width = len(self.app.get_key_display(binding)) + len(binding.description) + 3
            if width <= room and binding.action not in actions:
                room -= width
                fitting.add(key)
            actions.add(binding.action)
        order = sorted(listed, key=lambda key: key in _ALWAYS)
        return {key: listed[key].binding.description for key in order if key in fitting}

    def _rank(self, key: str, active: ActiveBinding) -> int:
        is_local = active.node is not self.screen
        tests = (key in _ALWAYS, key in _STEPPING, is_local, key in _NEEDED, True)
        return tests.index(True)
