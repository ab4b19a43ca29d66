"""Choosing what to look at."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.views import VIEWS
from sarsa_tui.worlds.grid import MOVES

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


def _show(index: int, app: SarsaApp) -> None:
    app.show(app.views[index])


def _move(direction: str, app: SarsaApp) -> None:
    app.selection.move(*MOVES[direction])


class Follow(Layer):
    """Selects what each single step has updated, until the user selects something else."""

    title = "Agent"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self._world, self._steps, self._pair = (
            app.frame.world,
            app.frame.now.steps,
            app.selection.pair,
        )
        self.commands = [Command("g", "Follow the agent", self._resume)]

    def update(self) -> None:
        frame, selection = self.app.frame, self.app.selection
        if frame.world is not self._world:
            self._world, self._pair = frame.world, selection.pair
        is_single_step = abs(frame.now.steps - self._steps) == 1 and not frame.status.running
        if is_single_step and selection.pair == self._pair and len(frame.now.updates):
            selection.pair = self._pair = int(frame.now.updates[-1]["pair"])
        self._steps = frame.now.steps

    def _resume(self, app: SarsaApp) -> None:
        if app.frame.now.pair is not None:
            app.selection.pair = self._pair = app.frame.now.pair


COMMANDS = [
    *(Command(str(n + 1), f"{view.title} view", partial(_show, n)) for n, view in enumerate(VIEWS)),
    *(Command(way, f"Select a state: {way}", partial(_move, way)) for way in MOVES),
    Command("tab", "Select the next action", lambda app: app.selection.next_action(1)),
    Command("shift+tab", "Select the previous action", lambda app: app.selection.next_action(-1)),
]
