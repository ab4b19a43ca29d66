"""What flips cost. A visit to (s,a) loses V°(s) − Q°(s,a) against the settled policy π(Q°).

Exploring averages to zero in that sum, which leaves the cost of ranking the actions wrongly.
Costs are per episode, or per step in a world without episodes.
"""

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.learning.run import Run
from sarsa_tui.theory.results import Solution


def flip_costs(run: Run, visits: Ints, solution: Solution | None) -> Floats:
    """For each state, from the window's visits of each pair."""
    world, settings = run.world, run.settings_now
    if solution is None:
        return np.full(world.n_states, np.nan)
    if settings.behaviour.is_smooth:
        return world.state_sum(_total(visits, _losses(run, solution))) / _units(run)
    # Averaged over the policy at each visit, the loss depends on the greedy action alone. That
    # leaves out the noise of exploring, so a state that never flips costs exactly nothing.
    below_best = world.to_pairs(world.state_max(solution.q)) - solution.q
    losses = np.where(solution.best, 0, below_best)
    exploiting = 1 - settings.behaviour.uniform_share(world, settings)
    greedy_visits = run.window.greedy_visits(world, run.q)
    return exploiting * world.state_sum(_total(greedy_visits, losses)) / _units(run)


def cost_noise(run: Run, visits: Ints, solution: Solution) -> float:
    """The standard deviation that a smooth policy's own draws add to the total cost."""
    if not run.settings.behaviour.is_smooth:
        return 0.0
    return float(np.sqrt(_total(visits, _losses(run, solution) ** 2).sum()) / _units(run))


def _losses(run: Run, solution: Solution) -> Floats:
    """V° − Q°, for each pair."""
    world, settings, q = run.world, run.settings_now, solution.q
    chances = settings.behaviour.probabilities(world, settings, np.nan_to_num(q))
    return world.to_pairs(world.state_sum(chances * q)) - q


def _total(counts: Floats | Ints, amounts: Floats) -> Floats:
    """counts·amounts, and 0 for a pair without counts, whose amount may be nan."""
    return np.multiply(counts, amounts, out=np.zeros(len(counts)), where=counts > 0)


def _units(run: Run) -> float:
    """The window's episodes, or its steps in a world without episodes; nan if there are none."""
    first = run.window.blocks[0]
    units = run.episodes - first.episodes_before if run.has_episodes else run.steps - first.start
    return units or np.nan
