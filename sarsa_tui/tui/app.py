"""The app. It takes the keys in order; the main screen does the rest."""

import asyncio
from collections.abc import Sequence

from textual import events
from textual.app import App
from textual.dom import DOMNode

from sarsa_tui.learning.run import Run
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.shell.keys import APP_KEYS
from sarsa_tui.tui.shell.screen import MainScreen
from sarsa_tui.tui.themes import THEMES

_URGENT_KEYS = {key for binding in APP_KEYS for key in binding.key.split(",")}


class SarsaApp(App[None], inherit_bindings=False):
    TITLE = "sarsa-tui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ESCAPE_TO_MINIMIZE = False
    BINDINGS = [*APP_KEYS]

    def __init__(self, run: Run, opening: Sequence[Do] = (), measures_limit: bool = True) -> None:
        """`opening` is done once the screen is up."""
        super().__init__()
        self.main = MainScreen(run, opening, measures_limit)
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = "dark"

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_ready(self) -> None:
        self.main.session.start()  # only now, so that the first frame does not wait for numba

    async def action_quit(self) -> None:
        self.main.action_leave(insist=True)

    async def on_event(self, event: events.Event) -> None:
        """Textual lets a key overtake the one before it, so text typed ahead would miss its dialog.
        Here each key has its full effect before the next one is looked up."""
        if not isinstance(event, events.Key) or event.key in _URGENT_KEYS:
            return await super().on_event(event)
        if event.is_forwarded:  # nothing wanted it, and by now another screen may be on top
            return None
        self.main.clear_notice()
        focused = self.focused or self.screen
        if active := self.screen.active_bindings.get(event.key):
            await self.run_action(active.binding.action, active.node)
        else:
            await super().on_event(event)
        return await self._catch_up(active.node if active else focused)

    async def _catch_up(self, node: DOMNode) -> None:
        """Until the messages from this node have bubbled up, and what they opened is ready."""
        while self.screen_stack:
            screen = self.screen
            for widget in [*node.ancestors_with_self[:-1], screen]:
                handled = asyncio.Future[None]()
                if widget.is_attached and widget.call_later(handled.set_result, None):
                    # A widget that is removed meanwhile never answers, but its task ends.
                    await asyncio.wait([handled, widget.task], return_when="FIRST_COMPLETED")
            if self.screen_stack[-1:] == [screen] and screen in node.ancestors_with_self:
                return
            node = self.screen if self.screen_stack else node
