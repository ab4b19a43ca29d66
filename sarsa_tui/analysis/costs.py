"""What flips cost. A visit to (s,a) loses V°(s) − Q°(s,a) against the settled policy π(Q°).

Exploring averages to zero in that sum, which leaves the cost of ranking the actions wrongly.
"""

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.learning import layout
from sarsa_tui.learning.run import Run
from sarsa_tui.theory.policy import policy
from sarsa_tui.theory.results import Solution


def flip_costs(run: Run, solution: Solution | None) -> Floats:
    """For each state, the window's loss per episode, or per step in a world without episodes."""
    world, settings, window = run.world, run.settings_now, run.window
    episodes = run.episodes - window.blocks[0].episodes_before
    units = episodes if run.has_episodes else run.steps - window.start
    if solution is None or not units:
        return np.full(world.n_states, np.nan)
    q = solution.q
    counts = sum(block.updates[:, layout.VISITS] for block in window.blocks)
    loss = world.to_pairs(world.state_sum(policy(world, settings, np.nan_to_num(q)) * q)) - q
    return world.state_sum(np.where(counts > 0, counts * loss, 0)) / units
