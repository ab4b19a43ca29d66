"""The bottom row: as many keys as fit, the most needed ones first."""

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding
from textual.screen import Screen
from textual.widgets import Footer
from textual.widgets._footer import FooterKey

_ALWAYS = ("question_mark", "q")
_STEPPING = ("space", "s")
_NEEDED = ("e", "plus", "r", "o")


class Keys(Footer):
    """Textual's own would be built after the first frame, and again at each change of focus."""

    _shown: list[Binding] = []

    def compose(self) -> ComposeResult:
        self._shown = self._fitting()
        for it in self._shown:
            label = self.app.get_key_display(it)
            yield FooterKey(it.key, label, it.description, it.action, False, it.tooltip, "-compact")

    def bindings_changed(self, screen: Screen[object]) -> None:
        if self.is_attached and (fitting := self._fitting()) != self._shown:
            self._shown = fitting
            self.call_later(self.recompose)

    def on_resize(self) -> None:
        self.bindings_changed(self.screen)

    def _fitting(self) -> list[Binding]:
        listed = [it for it in self.screen.active_bindings.values() if it.binding.show]
        room, fitting, actions = self.app.size.width, [], set()
        for _, binding, *_ in sorted(listed, key=self._rank):
            width = len(self.app.get_key_display(binding)) + len(binding.description) + 3
            if binding.description and width <= room and binding.action not in actions:
                room -= width
                fitting.append(binding)
            actions.add(binding.action)
        in_order = [it.binding for it in listed if it.binding in fitting]
        return sorted(in_order, key=lambda it: it.key in _ALWAYS)

    def _rank(self, active: ActiveBinding) -> int:
        key, is_local = active.binding.key, active.node is not self.screen
        return (key in _ALWAYS, key in _STEPPING, is_local, key in _NEEDED, True).index(True)
