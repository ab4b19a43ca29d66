"""Stepping back: return to a checkpoint, and step forward from it. The seed makes that exact."""

from collections import deque
from copy import copy

from sarsa_tui.learning.run import Run

_SPACING = 10_000
_MOST_MOVES, _MOVES_BYTES = 200, 128 << 20


class Timeline:
    """A few checkpoints of one run: enough for 10,000 steps, or back to the window's opening.

    Moves made by hand cannot be repeated from the seed, so the run is kept from before each.
    """

    def __init__(self) -> None:
        self._checkpoints: deque[Run] = deque(maxlen=3)
        self._before_moves: deque[Run] = deque()
        self._has_moved = False

    def __copy__(self) -> "Timeline":
        """The runs in it never change, so they are shared."""
        twin = Timeline()
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def restart(self, run: Run) -> None:
        """Forgets all that came before."""
        size = 200 * run.world.n_pairs + run.window.blocks[-1].tables.nbytes
        self._before_moves = deque(maxlen=min(_MOVES_BYTES // size + 1, _MOST_MOVES))
        self._begin_at(run)

    def keep(self, run: Run) -> None:
        """Call before a move by hand, or before typing a value, so that it can be taken back."""
        self._before_moves.append(run.copy())
        self._has_moved = True

    def follow(self, run: Run) -> None:
        """Call after anything that may have changed the run, other than its own steps."""
        first = self._checkpoints[0]
        if self._has_moved or (first.waiting and not run.waiting):
            if not self._has_moved:  # the policy has finished a waiting update
                self._before_moves.append(first)
            self._begin_at(run)
        elif run.epoch != first.epoch:
            self.restart(run)

    def offer(self, frozen: Run) -> None:
        """Makes this copy a checkpoint, if one is due. It must never be stepped."""
        last = self._checkpoints[-1]
        if frozen.steps >= last.steps + _SPACING and frozen.epoch == last.epoch:
            self._checkpoints.append(frozen)

    def back(self, run: Run, steps: int) -> Run:
        """The run as it was this many steps or moves ago, or as long ago as is kept."""
        self.follow(run)
        first = self._checkpoints[0]
        if run.steps == first.steps and self._before_moves and first.steps == run.window.opened:
            for _ in range(min(steps, len(self._before_moves))):
                run = self._before_moves.pop()
            self._begin_at(run)
            return run
        target = max(run.steps - steps, first.steps)
        while self._checkpoints[-1].steps > target:
            self._checkpoints.pop()
        past = self._checkpoints[-1].copy()
        if target - past.steps > 2 * _SPACING:  # so that the next step back is instant
            past.advance(target - _SPACING - past.steps)
            self.offer(past.copy())
        past.advance(target - past.steps)
        return past

    def _begin_at(self, run: Run) -> None:
        self._checkpoints.clear()
        self._checkpoints.append(run.copy())
        self._has_moved = False
