"""Sums over the states ahead of a pair, such as its lag: how long it takes to forget its past.

A value has a memory of about 1/η of its own updates. It also inherits the lag of the values that it
learns from. In units of the window, with the window's counts:

    lag(s,a) = memory/updates + γ·Σ P(s′|s,a)·π(a′|s′)·lag(s′,a′)
"""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from sarsa_tui.analysis.measure import Measured
from sarsa_tui.arrays import Floats
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_STEPS, _FEWEST_STEPS = 1000, 20  # that are followed ahead
_MOST_PRODUCTS = 10**7  # a large world is followed less far, so that its report stays quick
_LEFT_OVER = 0.05  # a sum stops once the discounted chance that the episode goes on is below this


def lags(world: World, settings: Settings, measured: Measured, memory: Floats) -> Floats:
    """For each pair, in windows. One without updates counts as having had half of one."""
    own = memory / np.maximum(measured.visits, 0.5)
    shares = target_shares(world, settings, measured)
    return own + sum_ahead(world, settings.gamma, shares, world.state_sum(shares * own))


def target_shares(world: World, settings: Settings, measured: Measured) -> Floats:
    """Each action's weight in the updates that lead to its state; 0 in a state without visits."""
    state_visits = world.to_pairs(measured.state_visits)
    if settings.rule.off_policy:
        return measured.greedy_share * (state_visits > 0)
    return measured.visits / np.maximum(state_visits, 1)


def sum_ahead(world: World, gamma: float, shares: Floats, amounts: Floats) -> Floats:
    """For each pair, the expected discounted sum of an amount over the states that follow it.

    `shares` is the policy. The sum is an estimate that costs only sparse products.
    """
    from scipy.sparse import csr_array

    visited = np.flatnonzero(world.state_sum(shares))
    policy = csr_array((shares, np.arange(world.n_pairs), world.first_pair))
    moves = _moves(world)
    flow = gamma * (policy[visited] @ moves)[:, visited]
    total, going_on = amounts[visited], np.ones(len(visited))
    term = total.copy()
    steps = min(max(_MOST_PRODUCTS // max(flow.nnz, 1), _FEWEST_STEPS), _MOST_STEPS)
    for _ in range(steps):
        going_on = flow @ going_on
        if going_on.max(initial=0) < _LEFT_OVER:
            break
        term = flow @ term
        total += term
    sums = np.zeros(world.n_states)
    # The remaining steps are taken to be like those that were followed, and finite in number.
    sums[visited] = total / np.maximum(1 - going_on, min(steps / _MOST_STEPS, 0.1))
    return gamma * (moves @ sums)


@lru_cache(maxsize=1)
def _moves(world: World) -> "csr_array":
    from sarsa_tui.theory.linear import transitions  # it imports scipy

    return transitions(world)
