"""Which of a state's actions is greedy. It is kept up to date, so that acting needs no search."""

import math
from typing import Any

import numpy as np
from numpy import uint64

from sarsa_tui.agents.bits import ONE, Index
from sarsa_tui.arrays import Floats
from sarsa_tui.compiling import either, inlined

# One record for each state. Indices are unsigned, because numba checks every signed one for
# counting from the end. It takes 32 bytes, since the loop finds such a record with a mere shift.
RANKING = np.dtype(
    [
        ("first", "u8"),  # the state's first pair
        ("greedy", "u8"),  # the first pair with the top value
        ("count", "u4"),  # of the state's pairs
        ("ties", "u4"),  # how many share the top value; 0 until the state has been ranked
        ("ceiling", "f8"),  # no other value is higher; inf in a tie
    ],
    align=True,
)
Ranking = Any  # one such record


@inlined
def pairs_of(ranking: Ranking) -> range:
    return range(uint64(ranking.first), uint64(ranking.first) + uint64(ranking.count))


@inlined
def rank(ranking: Ranking, q: Floats) -> None:
    greedy, top, second, ties = uint64(ranking.first), -math.inf, -math.inf, 0
    for pair in pairs_of(ranking):
        greedy = uint64(pair) if q[pair] > top else greedy
        ties = 1 if q[pair] > top else ties + (q[pair] == top)
        top, second = max(top, q[pair]), max(second, min(top, q[pair]))
    ranking.greedy, ranking.ties = greedy, ties
    ranking.ceiling = second if ties == 1 else math.inf


@inlined
def still_holds(ranking: Ranking, q: Floats, changed: Index) -> bool:
    """Takes note of a changed value. If False, the state has to be ranked again."""
    ranking.ceiling = max(ranking.ceiling, either(changed == ranking.greedy, -math.inf, q[changed]))
    return q[ranking.greedy] > ranking.ceiling


@inlined
def nth_tied(q: Floats, first_tied: Index, n: Index) -> Index:
    """Counting from 0, among the pairs that have the same value as `first_tied`."""
    pair = uint64(first_tied)
    for _ in range(n):
        pair += ONE
        while q[pair] != q[first_tied]:
            pair += ONE
    return pair
