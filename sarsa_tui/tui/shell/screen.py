"""The main screen: what each of the shell's keys does. Dialogs are imported when first opened."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from sarsa_tui.live import commands
from sarsa_tui.settings import Settings
from sarsa_tui.tui.messages import Do, Select
from sarsa_tui.tui.modes import MODES, Tour
from sarsa_tui.tui.shell import forms
from sarsa_tui.tui.shell.keys import KEYS
from sarsa_tui.tui.shell.stage import Stage
from sarsa_tui.tui.views import Place
from sarsa_tui.worlds.world import World

_LAB = "Lab"


class MainScreen(Stage, inherit_bindings=False):
    BINDINGS = [binding for group in KEYS.values() for binding in group]

    # Commands

    def action_step(self, name: str, *arguments: Any) -> None:
        """A command for the run on show, or for both runs of a comparison."""
        self.shown_session.submit(commands.job(name, *arguments))

    def action_in_lab(self, name: str, *arguments: Any) -> None:
        """A command that would change the Lab's run unseen if a comparison were on show."""
        if not self._refuse_in_comparison():
            self.action_do(name, *arguments)

    def action_for_state(self, name: str) -> None:
        self.select(replace(self.selection, follows=False))
        self.action_in_lab(name, self.selection.state)

    async def action_start_run(self, world: World, settings: Settings) -> None:
        if world is self.session.frame.world:  # no edit is dropped
            self.session.submit(commands.job("start_run", world, settings))
        else:
            self.action_do("start_run", world, settings)
        await self.action_view(_LAB)

    def action_guard(self, then: Callable[[], object]) -> None:
        self.guard.before_dropping(then)

    def action_leave(self, insist: bool = False) -> None:
        if insist and self.guard.has_objected:
            self.app.exit()
        else:
            self.guard.before_dropping(self.app.exit)

    def _refuse_in_comparison(self) -> bool:
        if self.view.COMPARES:
            self.say("That key acts on the Lab's run. Press 1 to go there.")
        return self.view.COMPARES

    # Looking

    def action_move(self, down: int, right: int) -> None:
        self.select(self.selection.moved(self.frame, down, right))

    def action_next_action(self, by: int) -> None:
        self.select(self.selection.next_action(self.frame, by))

    def action_follow(self) -> None:
        frame, selection = self.frame, self.selection
        if frame.now.pair is not None:
            selection = selection.with_pair(frame, frame.now.pair)
        elif frame.agent_state is not None:
            selection = selection.with_state(frame, frame.agent_state)
        self.select(replace(selection, follows=True))

    async def action_arrange(self, place: Place) -> None:
        if place.world is self.session.frame.world:
            await self.action_view(place.view)
            self.on_select(Select(**place.selected))
            if place.page:
                self.view.open_page(place.page)

    def action_maximise(self) -> None:
        """First the focused pane, then each of the others, then all again."""
        if not self.maximized:
            panes = [it for it in self.view.query(".pane") if it.region]
            first = panes.index(self.focused) if self.focused in panes else 0
            self._panes_to_come = panes[first:] + panes[:first]
        self.maximized = self._panes_to_come.pop(0) if self._panes_to_come else None
        if self.maximized and self.maximized.focusable:
            self.set_focus(self.maximized)
        self.call_after_refresh(self._show)

    def action_escape(self) -> None:
        if self.shown_session.cancel():
            return
        if self.maximized:
            self.minimize()
            self.call_after_refresh(self._show)
        elif self.frame.status.replay:
            self.action_do("end_replay")

    def action_switch_theme(self) -> None:
        self.app.theme = "light" if self.app.theme == "dark" else "dark"

    async def action_mode(self, title: str, *arguments: Any) -> None:
        if MODES[title] is Tour:
            self.guard.before_dropping(partial(self.post_message, Do("enter", title, *arguments)))
        elif not self._refuse_in_comparison():
            await self.action_view(_LAB)
            await self.action_enter(title)

    async def action_enter(self, title: str, *arguments: Any) -> None:
        if not any(title == mode.TITLE for mode in self.modes):
            await self.add_mode(MODES[title](*arguments))

    # Dialogs

    def action_ask_how_far(self) -> None:
        self.app.push_screen(forms.distance_prompt(self.frame))

    def action_ask_value(self) -> None:
        if not self._refuse_in_comparison():
            self.app.push_screen(forms.value_prompt(self.frame, self.selection.pair))

    def action_ask_replay(self) -> None:
        if not self._refuse_in_comparison():
            self.app.push_screen(forms.replay_prompt())

    def action_settings(self, first: str = "eta") -> None:
        lab, apply = self.session.frame, partial(self.action_do, "apply_settings")
        form = forms.settings_form("Settings", lab.world, lab.settings, apply)
        form.first = first
        self.app.push_screen(form)

    def action_edit_side(self, side: int) -> None:
        comparison = self.comparison
        assert comparison
        heading, settings = f"Side {'AB'[side]} (both start again)", comparison.sides[side]

        def apply(changes: dict[str, str]) -> None:
            comparison.set_side(side, settings.changed(changes))

        self.app.push_screen(forms.settings_form(heading, self.frame.world, settings, apply))

    def action_open(self) -> None:
        from sarsa_tui.tui.shell.open_dialog import Open

        self.app.push_screen(Open())

    def action_about(self) -> None:
        from sarsa_tui.tui.shell.help import about

        self.app.push_screen(about(self.session.frame))

    def action_save(self, world_first: bool = False) -> None:
        from sarsa_tui.tui.shell.exports import save_dialog

        if not self._refuse_in_comparison():
            self.app.push_screen(save_dialog(self.frame, world_first or self.frame.status.unsaved))

    def action_ask_export(self) -> None:
        from sarsa_tui.tui.shell.exports import Export

        picture = self.app.export_screenshot()
        self.app.push_screen(Export(self.frame, self.selection.state, self.view.outputs(), picture))

    def action_help(self) -> None:
        from sarsa_tui.tui.shell.help import Help

        self.app.push_screen(Help([*(it.TITLE for it in self.modes), f"{self.view.TITLE} view"]))

    def action_palette(self) -> None:
        from sarsa_tui.tui.shell.palette import Palette

        self.app.push_screen(Palette(self.active_bindings.values()))
