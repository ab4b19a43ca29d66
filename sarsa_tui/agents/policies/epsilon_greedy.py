"""ε-greedy: with the chance ε any action, otherwise a greedy one. Ties are broken at random."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy import uint64

from sarsa_tui.agents.bits import GOLDEN, HALF_WIDTH, LOW_HALF, Bits, Index, below, scramble
from sarsa_tui.agents.policy import Policy
from sarsa_tui.agents.ranking import Ranking, nth_tied
from sarsa_tui.agents.table import Table
from sarsa_tui.arrays import Floats
from sarsa_tui.compiling import either, inlined, rarely

if TYPE_CHECKING:
    from sarsa_tui.settings import Settings
    from sarsa_tui.worlds.world import World


def uniform_share(world: World, settings: Settings) -> Floats:
    counts = world.action_counts
    if settings.explore == "others":
        return settings.epsilon * counts / np.maximum(counts - 1, 1)
    return np.full(world.n_states, settings.epsilon)


def probabilities(world: World, settings: Settings, q: Floats) -> Floats:
    is_top = q >= world.to_pairs(world.state_max(q))
    greedy = is_top / world.to_pairs(world.state_sum(is_top))
    share = uniform_share(world, settings)
    floor = world.to_pairs(share / world.action_counts)
    return np.maximum(floor + world.to_pairs(1 - share) * greedy, 0)


class EpsilonGreedy(NamedTuple):
    epsilon: float
    decay: float  # per step
    only_others: bool  # exploring never picks the greedy action

    def choose(self, table: Table, ranking: Ranking, age: float, bits: Bits) -> Index:
        bits &= LOW_HALF
        explores = bits < uint64(_epsilon(self, age) * 2**32)
        if rarely(ranking.ties > 1 - self.only_others):  # in a tie, and always if only_others
            return _choose_slowly(ranking, table.q, explores, self.only_others, scramble(bits))
        count = table.actions if table.actions else uint64(ranking.count)
        any_pair = uint64(ranking.first) + below((bits * GOLDEN) >> HALF_WIDTH, count)
        return either(explores, any_pair, uint64(ranking.greedy))

    def mixture(self, table: Table, ranking: Ranking, age: float) -> tuple[float, float, float]:
        if ranking.count == 1:
            return 0.0, 1.0, 0.0
        floor = _epsilon(self, age) / (ranking.count - 1.0 * self.only_others)
        return floor, (1 - floor * ranking.count) / ranking.ties, 0.0

    def reweigh(self, table: Table, state: Index, changed: Index) -> None:
        """It needs no weights."""


@inlined
def _epsilon(policy: EpsilonGreedy, age: float) -> float:
    return policy.epsilon / (1 + policy.decay * age)


@inlined
def _choose_slowly(
    ranking: Ranking, q: Floats, explores: Any, only_others: bool, bits: Bits
) -> Index:
    first, count = uint64(ranking.first), uint64(ranking.count)
    greedy = nth_tied(q, ranking.greedy, below(bits >> HALF_WIDTH, ranking.ties))
    if not explores:
        return greedy
    skipped = uint64(only_others)
    return first + (greedy - first + skipped + below(bits, count - skipped)) % count


def _sampler(world: World, settings: Settings) -> EpsilonGreedy:
    decay = 1 / (settings.epsilon_decay or np.inf)
    return EpsilonGreedy(settings.epsilon, decay, settings.explore == "others")


POLICY = Policy(
    "ε-greedy",
    ("epsilon", "explore", "epsilon_decay"),
    _sampler,
    probabilities,
    slope=probabilities,  # between two flips, π does not depend on Q
    explores=lambda settings: settings.epsilon > 0,
    uniform_share=uniform_share,
)
