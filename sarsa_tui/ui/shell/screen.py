"""The main screen. Frames go down from the session to the open view, and messages come up."""

import inspect
from dataclasses import replace
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.screen import Screen
from textual.widgets import Tab, Tabs

from sarsa_tui.learning.run import Run
from sarsa_tui.live import commands
from sarsa_tui.live.comparison import Comparison
from sarsa_tui.live.selection import Selection
from sarsa_tui.live.session import Session
from sarsa_tui.settings import Count, parse
from sarsa_tui.ui.dialogs import Prompt
from sarsa_tui.ui.messages import Ask, Do, Redraw, Say, Select
from sarsa_tui.ui.shell.footer import Keys
from sarsa_tui.ui.shell.header import Header
from sarsa_tui.ui.shell.keys import KEYS
from sarsa_tui.ui.views import VIEWS
from sarsa_tui.ui.views.base import View
from sarsa_tui.ui.widgets.note import Note


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    ALLOW_IN_MAXIMIZED_VIEW = "#top, #bottom"
    BINDINGS = [binding for group in KEYS.values() for binding in group]

    def __init__(self, run: Run, measures_limit: bool) -> None:
        super().__init__()
        self.session = Session(run, self, measures_limit)
        self.comparison: Comparison | None = None
        self.frame = self.session.frame
        self.selection = Selection.of(self.frame)
        self._views: dict[str, View] = {}
        self.view = self._built(next(iter(VIEWS)))
        self._notice: Say | None = None
        self._header, self._hint = Header(self.frame), Note(id="hint")
        self._tabs = Tabs(*(Tab(f"{n} {it}", id=f"tab{n}") for n, it in enumerate(VIEWS, 1)))
        self._tabs.can_focus = False

    def compose(self) -> ComposeResult:
        yield Vertical(self._header, self._tabs, id="top")
        yield Container(self.view, id="views")
        yield Vertical(self._hint, Keys(), id="bottom")

    def on_mount(self) -> None:
        self._focus_view()
        self._show()

    def on_unmount(self) -> None:
        for session in filter(None, (self.session, self.comparison)):
            session.close()

    def frame_ready(self) -> None:
        self.call_later(self._take_frame)

    def say(self, text: str, error: bool = False) -> None:
        self.post_message(Say(text, error))

    def crash(self, error: Exception) -> None:
        self.call_later(_raise, error)

    @property
    def shown_session(self) -> Session:
        return self.comparison if self.view.COMPARES and self.comparison else self.session

    def _take_frame(self) -> None:
        if self.view.COMPARES and self.comparison:
            self.comparison.follow(self.session.frame.world, self.session.frame.settings)
        if (frame := self.shown_session.frame) is not self.frame:
            self.frame, self.selection = frame, self.selection.updated(self.frame, frame)
            self._show()

    def _show(self) -> None:
        view = self.view
        view.frame, view.selection = self.frame, self.selection
        if view.is_mounted:
            view.show(self.frame, self.selection)
        self._header.show(self.frame)
        self._show_hint()

    def _show_hint(self) -> None:
        if notice := self._notice:
            self._hint.say((notice.text, "error" if notice.error else "accent"))
        elif self.view.is_mounted:
            self._hint.say((self.view.hint(), "accent"))

    def clear_notice(self) -> None:
        if self._notice:
            self._notice = None
            self._show_hint()

    def _select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self._show()

    def on_select(self, message: Select) -> None:
        changes, selection = dict(message.changes), self.selection
        if "pair" in changes:
            selection = selection.with_pair(self.frame, int(changes.pop("pair")))
        if "state" in changes:
            selection = selection.with_state(self.frame, int(changes.pop("state")))
        self._select(replace(selection, **changes))

    async def on_do(self, message: Do) -> None:
        action = getattr(self, f"action_{message.name}", partial(self.action_do, message.name))
        if inspect.isawaitable(result := action(*message.arguments)):
            await result

    def on_say(self, message: Say) -> None:
        self._notice = message
        self._show_hint()

    def on_ask(self, message: Ask) -> None:
        self.app.push_screen(message.dialog)

    def on_redraw(self, _: Redraw) -> None:
        self._show()

    async def on_tabs_tab_activated(self, message: Tabs.TabActivated) -> None:
        if message.tabs is self._tabs and message.tab.id == self._tabs.active:
            await self.action_view(int(self._tabs.active.removeprefix("tab")) - 1)

    def action_do(self, name: str, *arguments: Any) -> None:
        self.session.submit(commands.job(name, *arguments))

    def action_step(self, name: str, *arguments: Any) -> None:
        self.shown_session.submit(commands.job(name, *arguments))

    def action_ask_how_far(self) -> None:
        def accept(text: str) -> None:
            number, _, unit = text.partition(" ")
            self.action_step("episodes" if unit else "steps", parse("steps", Count(), number))

        self.app.push_screen(Prompt("How many steps?", "", "1e6", accept))

    async def action_view(self, which: int | str) -> None:
        title = which if isinstance(which, str) else list(VIEWS)[which]
        if title == self.view.TITLE:
            return
        self.minimize()
        if self.comparison and self.view.COMPARES:
            self.comparison.submit(commands.job("pause"))
        self.view.display = False
        if VIEWS[title].COMPARES and not self.comparison:
            self.comparison = Comparison(
                self.session.frame.world, self.session.frame.settings, self
            )
            self.comparison.start()
        self.view = self._views.get(title) or self._built(title)
        self.view.display = True
        self._take_frame()
        self._tabs.active = f"tab{list(VIEWS).index(title) + 1}"
        if not self.view.is_attached:
            await self.query_one("#views").mount(self.view)
        self._focus_view()
        self._show()

    def _built(self, title: str) -> View:
        view = self._views[title] = VIEWS[title]()
        view.frame, view.selection = self.frame, self.selection
        return view

    def _focus_view(self) -> None:
        inside = (it for it in self.view.query("*") if it.focusable and it.display)
        self.set_focus(next(inside, self.view), scroll_visible=False)

    def action_move(self, down: int, right: int) -> None:
        self._select(self.selection.moved(self.frame, down, right))

    def action_next_action(self, by: int) -> None:
        self._select(self.selection.next_action(self.frame, by))

    def action_maximise(self) -> None:
        panes = [it for it in self.view.query(".pane") if it.display]
        if self.maximized in panes:
            panes = panes[panes.index(self.maximized) + 1 :]
        self.maximized = panes[0] if panes else None

    def action_restore(self) -> None:
        self.minimize()

    def action_switch_theme(self) -> None:
        self.app.theme = "light" if self.app.theme == "dark" else "dark"

    def action_leave(self, insist: bool = False) -> None:
        self.app.exit()


def _raise(error: Exception) -> None:
    raise error
