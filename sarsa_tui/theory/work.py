"""Counting work, so that a computation can keep to a budget, show progress and be cancelled.

Work is reckoned from the sizes of arrays and never from a clock, so the same job always stops at
the same place. A unit is about a nanosecond on a laptop.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from sarsa_tui.progress import Progress


class Stopped(Exception):
    """The budget is used up, or the job was cancelled."""


@dataclass
class Work:
    budget: float = math.inf
    progress: Progress | None = None
    cancelled: Callable[[], bool] | None = None
    spent: float = 0
    needed: float = 0  # the least budget that would have got this far

    def require(self, amount: float) -> None:
        """Stops now if this much more cannot be afforded."""
        self.needed = max(self.needed, self.spent + amount)
        if self.needed > self.budget or (self.cancelled and self.cancelled()):
            raise Stopped

    def spend(self, amount: float) -> None:
        self.require(amount)
        self.spent += amount

    def report(self, done: int, expected: int, unit: str) -> None:
        """Shows progress. `expected` is a guess, so it is raised when `done` comes near it."""
        if self.progress:
            self.progress(done, max(expected, done + done // 10 + 1), unit)
