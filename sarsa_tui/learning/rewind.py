"""Stepping back: return to a checkpoint, and replay. The seed makes the replay exact."""

from collections import deque

from sarsa_tui.learning.run import Run

_SPACING = 10_000


class Timeline:
    """A few checkpoints of one run: enough for 10,000 steps, or back to the window's opening."""

    def __init__(self) -> None:
        self._checkpoints: deque[Run] = deque(maxlen=3)

    def restart(self, run: Run) -> None:
        """What came before cannot be replayed, because it was not steps alone that led here."""
        self._checkpoints.clear()
        self._checkpoints.append(run.copy())

    def follow(self, run: Run) -> None:
        if run.epoch != self._checkpoints[-1].epoch:
            self.restart(run)

    def offer(self, frozen: Run) -> None:
        """A copy that nobody will step."""
        if frozen.steps >= self._checkpoints[-1].steps + _SPACING:
            self._checkpoints.append(frozen)

    def back(self, run: Run, steps: int) -> Run:
        """The run as it was this many steps ago, or as long ago as the checkpoints reach."""
        target = max(run.steps - steps, self._checkpoints[0].steps)
        while self._checkpoints[-1].steps > target:
            self._checkpoints.pop()
        past = self._checkpoints[-1].copy()
        if target - past.steps > 2 * _SPACING:  # so that the next step back is instant
            past.advance(target - _SPACING - past.steps)
            self.offer(past.copy())
        past.advance(target - past.steps)
        return past
