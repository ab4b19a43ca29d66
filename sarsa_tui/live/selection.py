"""What the user is looking at. All views share it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sarsa_tui.analysis.sentences import worst_first
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.live.frame import Frame


@dataclass(frozen=True)
class Selection:
    state: int
    pair: int  # the chosen action, or else the state's best
    is_chosen: bool = False
    follows: bool = True  # a step selects what it updated; a long run, the least stable state
    cursor: tuple[int, int] | None = None  # the editor's cell, marked in the place of the state's
    colouring: str = "verdict"  # a figure's key
    show_means: bool = False  # ⟨Q⟩ and its route, in the place of Q and the agent's path
    show_exact: bool = False  # the exact policy, against the learned one

    @classmethod
    def of(cls, frame: Frame) -> Self:
        return cls(0, 0)._at_best(frame, int(frame.world.start.argmax()))

    def with_state(self, frame: Frame, state: int) -> Self:
        return self if state == self.state else replace(self._at_best(frame, state), follows=False)

    def with_pair(self, frame: Frame, pair: int, follows: bool = False) -> Self:
        state = int(frame.world.pair_state[pair])
        return replace(self, state=state, pair=pair, is_chosen=True, follows=follows)

    def with_cursor(self, frame: Frame, cell: tuple[int, int] | None) -> Self:
        """The cursor stays on the map, and selects the cell's state if it has one."""
        world = frame.world
        if cell is None or world.grid is None:
            return replace(self, cursor=None)
        row, column = (
            min(max(at, 0), size - 1) for at, size in zip(cell, world.grid.shape, strict=True)
        )
        state = world.state_index.get(f"{row},{column}", world.n_states)
        selection = self.with_state(frame, state) if state < world.n_states else self
        return replace(selection, cursor=(row, column))

    def moved(self, frame: Frame, down: int, right: int) -> Self:
        """To the nearest state in that direction."""
        world = frame.world
        if world.cells is None:
            state = min(max(self.state + down + right, 0), world.n_states - 1)
            return self.with_state(frame, state)
        offsets = world.cells[: world.n_states] - world.cells[self.state]
        ahead, aside = offsets @ (down, right), abs(offsets @ (right, down))
        if not (ahead > 0).any():
            return self
        return self.with_state(frame, int((ahead + 3 * aside + (ahead <= 0) * 10**9).argmin()))

    def next_action(self, frame: Frame, by: int) -> Self:
        pairs = frame.world.pairs(self.state)
        offset = (self.pair - pairs.start + by) % (pairs.stop - pairs.start)
        return self.with_pair(frame, pairs.start + offset)

    def updated(self, before: Frame, frame: Frame) -> Self:
        """For the frame that comes after `before`."""
        world = frame.world
        if world is not before.world:
            # The selection stays if the new world has a state of that name.
            state = world.state_index.get(before.world.state_names[self.state], world.n_states)
            state = state if state < world.n_states else int(world.start.argmax())
            return replace(self._at_best(frame, state), follows=True).with_cursor(
                frame, self.cursor
            )
        has_stepped = frame.now.steps != before.now.steps
        if self.follows and not frame.status.running and (has_stepped or before.status.running):
            unstable = np.flatnonzero(frame.report.verdicts.among(Verdict.UNSTABLE))
            if frame.status.single_steps and has_stepped and len(frame.latest_updates):
                return self.with_pair(frame, int(frame.latest_updates[0]["pair"]), follows=True)
            if not frame.status.single_steps and len(unstable):
                return self._at_best(frame, int(worst_first(frame.report, unstable)[0]))
        if not self.is_chosen or (self.follows and frame.status.running):
            return self._at_best(frame, self.state)
        return self

    def _at_best(self, frame: Frame, state: int) -> Self:
        pair = int(frame.report.measured.best[state])
        return replace(self, state=state, pair=pair, is_chosen=False)
