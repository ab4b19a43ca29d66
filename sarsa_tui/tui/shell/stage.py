"""Frames go down from the session to the open view, and messages come up."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from textual.actions import parse as parse_action
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding
from textual.screen import Screen
from textual.widgets import Tab, Tabs

from sarsa_tui.learning.run import Run
from sarsa_tui.live import commands, watch
from sarsa_tui.live.comparison import Comparison
from sarsa_tui.live.describe import announcement
from sarsa_tui.live.selection import Selection
from sarsa_tui.live.session import Session
from sarsa_tui.tui.dialogs import raise_again
from sarsa_tui.tui.messages import Ask, Do, Redraw, Say, Select
from sarsa_tui.tui.modes.base import Mode
from sarsa_tui.tui.shell.footer import Keys
from sarsa_tui.tui.shell.header import Header
from sarsa_tui.tui.shell.unsaved import Guard
from sarsa_tui.tui.views import VIEWS, view_class
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.widgets.note import Note
from sarsa_tui.tui.widgets.pane import Panes
from sarsa_tui.worlds.world import World

_NOTICEABLE_SECONDS = 0.3


class Stage(Screen[None], inherit_bindings=False):
    """A header, tabs, the open view, any modes, a line of advice and a footer."""

    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    ALLOW_IN_MAXIMIZED_VIEW = "#top, #bottom"

    def __init__(self, run: Run, opening: Sequence[Do], measures_limit: bool) -> None:
        super().__init__()
        self.session = Session(run, self, measures_limit)
        self.comparison: Comparison | None = None
        self.guard = Guard(self.session, self)
        self.frame = self.session.frame
        self.selection = Selection.of(self.frame)
        self.modes: list[Mode] = []  # the latest first
        self._views: dict[str, View] = {}
        self.view = self._build(next(iter(VIEWS)))
        self._opening, self._watch = opening, watch.FileWatch()
        self._notice = Say(said) if not run.steps and (said := announcement(run)) else None
        self._header, self._hint = Header(), Note(id="hint")
        self._tabs = Tabs(*(Tab(f"{n} {it}", id=it) for n, it in enumerate(VIEWS, 1)))
        self._tabs.can_focus = False

    def compose(self) -> ComposeResult:
        yield Panes(self._header, self._tabs, id="top")
        yield Panes(self.view, id="views")
        yield Panes(self._hint, Keys(), id="bottom")

    def on_mount(self) -> None:
        self._focus_view()
        self._show()
        self.set_interval(watch.POLL_SECONDS, self._tick)
        for message in self._opening:
            self.post_message(message)

    def on_unmount(self) -> None:
        for session in filter(None, (self.session, self.comparison)):
            session.close()

    @property
    def shown_session(self) -> Session:
        return self.comparison if self.view.COMPARES and self.comparison else self.session

    @property
    def active_modes(self) -> list[Mode]:
        return [mode for mode in self.modes if mode.applies_in(self.view.TITLE)]

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """A mode's keys come first, although the focus stays in the view."""
        active: dict[str, ActiveBinding] = {}
        for mode in self.active_modes:
            for binding in Binding.make_bindings(mode.BINDINGS):
                _, action, parameters = parse_action(binding.action)
                if mode.check_action(action, parameters):
                    active.setdefault(
                        binding.key, ActiveBinding(mode, binding, True, binding.tooltip)
                    )
        return active | {
            key: it for key, it in super().active_bindings.items() if key not in active
        }

    # The sessions call these four from their threads.

    def frame_ready(self) -> None:
        self.call_later(self._take_frame)

    def say(self, text: str, error: bool = False) -> None:
        self.post_message(Say(text, error))

    def point_at(self, world: World, state: int) -> None:
        def select() -> None:
            if self.frame.world is world:
                self.select(replace(self.selection.with_state(self.frame, state), follows=True))

        self.call_later(select)

    def crash(self, error: Exception) -> None:
        self.call_later(raise_again, error)

    # Down

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self._show()

    def clear_notice(self) -> None:
        if self._notice:
            self._notice = None
            self._show_hint()

    def _take_frame(self) -> None:
        if self.view.COMPARES and self.comparison:
            self.comparison.follow(self.session.frame.world, self.session.frame.settings)
        if (frame := self.shown_session.frame) is not self.frame and self.is_running:
            self.frame, self.selection = frame, self.selection.updated(self.frame, frame)
            self._show()

    def _show(self) -> None:
        for part in (self.view, *self.modes):
            part.frame, part.selection = self.frame, self.selection
            if part.is_mounted:
                part.show(self.frame, self.selection)
        self._header.show(self.frame, self.selection)
        self._show_hint()

    def _show_hint(self) -> None:
        task = self.shown_session.task
        if task and (seconds := monotonic() - task.began) > _NOTICEABLE_SECONDS:
            way_out = "esc cancels" if task.future else "No key is lost"
            how_far = f"{100 * task.share_done:.0f} %" if task.share_done else f"{seconds:.0f} s"
            text, ink = f"{task.label}… {how_far}. {way_out}.", "accent"
        elif self._notice:
            text, ink = self._notice.text, "error" if self._notice.error else "accent"
        else:
            text, ink = self._advice(), "accent"
        is_long = len(text) > self.size.width - 2 > 0
        self._hint.set_class(is_long, "-long")
        self._hint.say((text, ink))

    def _advice(self) -> str:
        if self.frame.status.goal and not self.frame.status.single_steps:
            return f"{self.frame.status.goal}. Space stops."
        if self.frame.status.replay and not self.active_modes:
            return f"{self.frame.status.replay}. s forwards, b back, esc ends."
        parts = [it for it in (*self.active_modes, self.view) if it.is_mounted]
        if hint := next(filter(None, (part.hint() for part in parts)), ""):
            return hint
        if self.maximized:
            return "M shows the next pane, and esc all of them."
        if not self.frame.now.steps:
            return "Press space to learn, s for a single step, T for a guided tour."
        return ""

    def _tick(self) -> None:
        self._show_hint()
        about = self.session.frame.world.about
        if self.is_active and not self.session.task and self._watch.has_changed(about):
            self.action_do("reload", about.file)

    # Up

    def on_select(self, message: Select) -> None:
        changes, selection, frame = dict(message.changes), self.selection, self.frame
        # A message may name a place in the world before this one.
        if (pair := changes.pop("pair", -1)) in range(frame.world.n_pairs):
            selection = selection.with_pair(frame, int(pair))
        if (state := changes.pop("state", -1)) in range(frame.world.n_states):
            selection = selection.with_state(frame, int(state))
        if "cursor" in changes:
            selection = selection.with_cursor(frame, changes.pop("cursor"))
        self.select(replace(selection, **changes))

    async def on_do(self, message: Do) -> None:
        message.stop()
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
            await self.action_view(self._tabs.active)

    def action_do(self, name: str, *arguments: Any) -> None:
        """A command for the Lab's session."""
        self.guard.submit(name, *arguments)

    # Views and modes

    async def action_view(self, title: str) -> None:
        if title == self.view.TITLE:
            return
        self.minimize()
        if self.comparison and self.view.COMPARES:
            self.comparison.submit(commands.job("pause"))
        if view_class(title).COMPARES and not self.comparison:
            lab = self.session.frame
            self.comparison = Comparison(lab.world, lab.settings, self)
            self.comparison.start()
        self.view.display = False
        self.view = view = self._views.get(title) or self._build(title)
        view.display, self._tabs.active = True, title
        self._take_frame()
        if not view.is_attached:
            await self.query_one("#views").mount(view)
        self._focus_view()
        self._show()

    async def add_mode(self, mode: Mode) -> None:
        mode.frame, mode.selection = self.frame, self.selection
        await self.query_one("#bottom").mount(mode, before=0)
        mode.begin()
        self.modes.insert(0, mode)
        self._show()
        self.refresh_bindings()

    def action_end_mode(self, mode: Mode) -> None:
        if mode in self.modes:
            self.modes.remove(mode)
            mode.remove()
            self._show_hint()
            self.refresh_bindings()

    def _build(self, title: str) -> View:
        view = self._views[title] = view_class(title)()
        view.frame, view.selection = self.frame, self.selection
        return view

    def _focus_view(self) -> None:
        inside = (it for it in self.focus_chain if self.view in it.ancestors)
        self.set_focus(next(inside, self.view), scroll_visible=False)
