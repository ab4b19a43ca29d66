"""Means over seeds with their errors, in the same memory for any number of seeds."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sarsa_tui.arrays import Floats


@dataclass(frozen=True, eq=False)
class Mean:
    """Of a number or of an array. A figure that one seed lacks is nan."""

    seeds: int
    value: Floats
    squares: Floats  # of the deviations from the value

    @classmethod
    def of(cls, rows: Any) -> Self:
        """From a row for each seed."""
        value = np.mean(rows, axis=0)
        deviations = rows - value
        return cls(len(rows), value, np.einsum("i...,i...", deviations, deviations))

    def __add__(self, other: Self) -> Self:
        seeds, apart = self.seeds + other.seeds, other.value - self.value
        squares = self.squares + other.squares + apart**2 * (self.seeds * other.seeds / seeds)
        return type(self)(seeds, self.value + apart * (other.seeds / seeds), squares)

    def __float__(self) -> float:
        return float(self.value)

    @property
    def error(self) -> Floats:
        """The standard error; nan for one seed."""
        return np.sqrt(self.squares / (self.seeds * (self.seeds - 1) or np.nan))


# A Mean for each figure. Two entries hold sums, which add up too: "curve" (see curves.mean_curve)
# and "flips" (the limit's Readings).
Means = dict[str, Any]


def merged(first: Means, second: Means) -> Means:
    return first | {name: first[name] + it if name in first else it for name, it in second.items()}
