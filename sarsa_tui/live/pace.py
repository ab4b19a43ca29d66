"""How fast to step."""

import math

SPEEDS = (1, 3, 10, 30, 100, 1e3, 1e4, 1e5, 1e6, 1e7, math.inf)
WATCHABLE = 100  # steps a second


class Pace:
    """Starts slowly and speeds up by itself, until the user chooses a speed."""

    def __init__(self) -> None:
        self.chosen: float | None = None
        self.start(0.0)

    def start(self, now: float) -> None:
        self._began = self._paid_until = now
        self._owed = 1.0

    def speed(self, now: float) -> float:
        if self.chosen is not None:
            return self.chosen
        decades = max(now - self._began - 1.2, 0) / 0.6
        return 6 * 10**decades if decades < 7 else math.inf

    def shift(self, rungs: int, now: float | None) -> None:
        """`now` is None while paused."""
        speed = self.chosen or self.speed(self._began if now is None else now)
        faster = [rung for rung in SPEEDS if rung > speed] or [math.inf]
        slower = [rung for rung in SPEEDS if rung < speed] or [SPEEDS[0]]
        self.chosen = faster[0] if rungs > 0 else slower[-1]

    def steps_due(self, now: float, most: int) -> int:
        earned = min(self.speed(now), 1e12) * (now - self._paid_until)
        self._owed, self._paid_until = min(self._owed + earned, most), now
        steps = int(self._owed)
        self._owed -= steps
        return steps
