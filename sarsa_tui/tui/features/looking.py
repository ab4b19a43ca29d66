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

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self._world, self._steps = app.frame.world, app.frame.now.steps
        self._left_at = self._place()
        self.commands = [
            Command("g", "Follow the agent", lambda app: self._select(app.frame.now.pair))
        ]

    def update(self) -> None:
        frame, selection = self.app.frame, self.app.selection
        if frame.world is not self._world:
            self._world, self._left_at = frame.world, self._place()
        is_single_step = abs(frame.now.steps - self._steps) == 1 and not frame.status.running
        if is_single_step and self._place() == self._left_at and len(frame.now.updates):
            self._select(int(frame.now.updates[-1]["pair"]))
        elif frame.status.running and self._place() == self._left_at:
            selection.chosen = None
            self._left_at = self._place()
        self._steps = frame.now.steps

    def _place(self) -> tuple[int, int | None]:
        return self.app.selection.state, self.app.selection.chosen

    def _select(self, pair: int | None) -> None:
        if pair is not None:
            self.app.selection.pair = pair
        self._left_at = self._place()


COMMANDS = [
    *(Command(str(n + 1), f"{view.title} view", partial(_show, n)) for n, view in enumerate(VIEWS)),
    *(Command(way, f"Select a state: {way}", partial(_move, way)) for way in MOVES),
    Command("tab", "Select the next action", lambda app: app.selection.next_action(1)),
    Command("shift+tab", "Select the previous action", lambda app: app.selection.next_action(-1)),
]
