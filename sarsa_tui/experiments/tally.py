"""Means over seeds with their errors, in the same memory for any number of seeds."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sarsa_tui.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Mean:
    """Of a number or of an array. A figure that one seed lacks is nan."""

    seeds: int
    value: Floats
    squares: Floats  # of the deviations from the value

    @classmethod
    def of(cls, rows: Floats) -> Self:
        value = rows.mean(axis=0)
        return cls(len(rows), value, ((rows - value) ** 2).sum(axis=0))

    def __add__(self, other: Self) -> Self:
        seeds, apart = self.seeds + other.seeds, other.value - self.value
        squares = self.squares + other.squares + apart**2 * (self.seeds * other.seeds / seeds)
        return type(self)(seeds, self.value + apart * (other.seeds / seeds), squares)

    @property
    def error(self) -> Floats:
        """The standard error; nan for one seed."""
        return np.sqrt(self.squares / (self.seeds * (self.seeds - 1) or np.nan))


Tally = dict[str, Mean]


def merged(first: Tally | None, second: Tally) -> Tally:
    return {name: first[name] + mean for name, mean in second.items()} if first else second


def weighted_rms(values: Floats, weights: Floats | Ints) -> Floats:
    """Along the last axis. A pair without weight may lack a value."""
    total = np.where(weights > 0, weights * values**2, 0).sum(axis=-1)
    return np.sqrt(total / weights.sum(axis=-1))
