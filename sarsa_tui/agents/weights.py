"""For the policies whose π is in proportion to a weight for each pair."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy import uint64

from sarsa_tui.agents.bits import LOW_HALF, Bits, Index
from sarsa_tui.agents.policy import Sampler
from sarsa_tui.agents.ranking import Ranking, pairs_of
from sarsa_tui.agents.table import Table
from sarsa_tui.arrays import Floats
from sarsa_tui.compiling import inlined

if TYPE_CHECKING:
    from sarsa_tui.worlds.world import World


def below_top(world: World, q: Floats) -> Floats:
    """Each value less its state's highest, whose exp cannot overflow."""
    return q - world.to_pairs(world.state_max(q))


def normalised_exp(world: World, exponents: Floats) -> Floats:
    weights = np.exp(exponents)
    return weights / world.to_pairs(world.state_sum(weights))


def choose_by_weight(
    self: Sampler, table: Table, ranking: Ranking, age: float, bits: Bits
) -> Index:
    left = ((bits & LOW_HALF) + 0.5) / 2**32 * _total(ranking, table.weights)
    chosen = uint64(ranking.first)
    for pair in pairs_of(ranking):
        left -= table.weights[pair]
        chosen += uint64(left > 0)
    return chosen


def mixture_of_weights(
    self: Sampler, table: Table, ranking: Ranking, age: float
) -> tuple[float, float, float]:
    if ranking.count == 1:
        return 0.0, 1.0, 0.0
    return 0.0, 0.0, 1 / _total(ranking, table.weights)


@inlined
def _total(ranking: Ranking, weights: Floats) -> float:
    total = 0.0
    for pair in pairs_of(ranking):
        total += weights[pair]
    return total
