"""The policy, one state at a time: keep its ranking up to date, and choose an action from it."""

import math
from typing import Any

import numpy as np
from numpy import uint64

from sarsa_tui.arrays import Floats
from sarsa_tui.learning.compiling import either, inlined, inner
from sarsa_tui.learning.draws import GOLDEN, HALF_WIDTH, LOW_HALF, ONE, Bits, below, scramble
from sarsa_tui.learning.layout import Rule

Ranking = Any  # one RANKING record


@inlined
def pairs_of(ranking: Ranking) -> range:
    return range(uint64(ranking.first), uint64(ranking.first) + uint64(ranking.count))


@inlined
def rank(ranking: Ranking, q: Floats) -> None:
    """Find the greedy pair. It stays greedy, with no new search, while it is above the ceiling."""
    greedy, top, second, ties = uint64(ranking.first), -math.inf, -math.inf, 0
    for pair in pairs_of(ranking):
        greedy = uint64(pair) if q[pair] > top else greedy
        ties = 1 if q[pair] > top else ties + (q[pair] == top)
        top, second = max(top, q[pair]), max(second, min(top, q[pair]))
    ranking.greedy, ranking.ties = greedy, ties
    ranking.ceiling = second if ties == 1 else math.inf


@inlined
def reweigh(ranking: Ranking, q: Floats, weights: Floats, beta: float, changed: Bits) -> None:
    """Softmax weights count from a level near the top, so they cannot overflow.

    The level moves in coarse steps, so an update seldom costs more than one exp.
    """
    level = np.floor(beta * q[ranking.greedy] / 64 + 0.5) * 64
    if level == ranking.level:
        weights[changed] = math.exp(beta * q[changed] - level)
    else:
        ranking.level = level
        for pair in pairs_of(ranking):
            weights[pair] = math.exp(beta * q[pair] - level)


@inlined
def total(ranking: Ranking, values: Floats) -> float:
    result = 0.0
    for pair in pairs_of(ranking):
        result += values[pair]
    return result


@inlined
def choose(
    rule: Rule,
    epsilon: float,
    ranking: Ranking,
    count: Bits,
    q: Floats,
    weights: Floats,
    bits: Bits,
) -> Bits:
    """Draw a pair from the policy, with the low half of the bits."""
    bits &= LOW_HALF
    if rule.softmax:
        left, chosen = (bits + 0.5) / 2**32 * total(ranking, weights), uint64(ranking.first)
        for pair in pairs_of(ranking):
            left -= weights[pair]
            chosen += uint64(left > 0)
        return chosen
    explores = bits < uint64(epsilon * 2**32)
    if ranking.ties > 1 or rule.explore_others:
        return _choose_in_general(ranking, q, explores, rule.explore_others, scramble(bits))
    any_pair = uint64(ranking.first) + below((bits * GOLDEN) >> HALF_WIDTH, count)
    return either(explores, any_pair, uint64(ranking.greedy))


@inner
def _choose_in_general(
    ranking: Ranking, q: Floats, explores: bool, only_others: bool, bits: Bits
) -> Bits:
    first, count, greedy = uint64(ranking.first), uint64(ranking.count), uint64(ranking.greedy)
    for _ in range(below(bits >> HALF_WIDTH, ranking.ties)):
        greedy += ONE
        while q[greedy] != q[ranking.greedy]:
            greedy += ONE
    if not explores:
        return greedy
    skipped = uint64(only_others)
    return first + (greedy - first + skipped + below(bits, count - skipped)) % count


@inlined
def target_weights(rule: Rule, epsilon: float, ranking: Ranking, weights: Floats) -> Any:
    """The policy whose values are learnt, as π = floor + bonus·[is greedy] + scale·weight."""
    if rule.q_learning or ranking.count == 1:
        return 0.0, 1 / ranking.ties, 0.0
    if rule.softmax:
        return 0.0, 0.0, 1 / total(ranking, weights)
    floor = epsilon / (ranking.count - 1.0 * rule.explore_others)
    return floor, (1 - floor * ranking.count) / ranking.ties, 0.0


@inlined
def expected_value(
    rule: Rule, epsilon: float, ranking: Ranking, q: Floats, weights: Floats
) -> float:
    floor, bonus, scale = target_weights(rule, epsilon, ranking, weights)
    value = bonus * ranking.ties * q[ranking.greedy]
    for pair in pairs_of(ranking):
        value += (floor + scale * weights[pair]) * q[pair]
    return value
