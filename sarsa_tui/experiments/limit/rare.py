"""Rare, large outcomes, which make a state flip more at a small η than at a large one.

One such outcome throws a value across the gap, and the smaller η is, the longer the way back.
So a stable rung vouches for smaller η only if one update can no longer cross the gap.
"""

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.worlds.world import World

_RARE = 0.01  # a commoner outcome that crosses the gap flips the state enough to be seen at any η
_NEGLIGIBLE = 1e-4  # of the gap: an outcome's part in its action's value
_STEPS_AHEAD = 30


def largest_vouching_eta(world: World, gamma: float, q: Floats, gap: Floats) -> Floats:
    """For each state, the η up to which no rare outcome, there or further on, crosses its gap."""
    is_rare = world.probability < _RARE
    if not is_rare.any():
        return np.full(world.n_states, np.inf)

    def next_of(per_state: Floats) -> Floats:
        return np.where(world.ends, 0, per_state.take(world.next_state, mode="clip"))

    errors = np.abs(world.reward + gamma * next_of(world.state_max(q)) - q[world.outcome_pair])
    own_gap = np.nan_to_num(gap)[world.pair_state[world.outcome_pair]]
    errors[~is_rare | (world.probability * errors < _NEGLIGIBLE * own_gap)] = 0
    jump = world.state_max(np.maximum.reduceat(errors, world.first_outcome[:-1]))
    for _ in range(_STEPS_AHEAD):
        jump = np.maximum(jump, gamma * world.state_max(world.over_outcomes(next_of(jump))))
    return np.divide(gap, jump, out=np.full(world.n_states, np.inf), where=(jump > 0) & (gap > 0))
