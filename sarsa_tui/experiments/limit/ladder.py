"""From runs at several η to a Limit. A sweep's row is such a ladder too."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.experiments.limit.bounds import state_bounds
from sarsa_tui.experiments.limit.rare import largest_vouching_eta
from sarsa_tui.experiments.limit.result import Limit
from sarsa_tui.experiments.limit.rungs import Readings
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Theory
from sarsa_tui.worlds.world import World


class Ladder(NamedTuple):
    """What is known of a world's limit before any run."""

    world: World
    settings: Settings
    start: Floats  # Q°, or zeros if there is none
    # For each state:
    has_rival: Bools
    gaps: Floats  # in Q°
    vouching: Floats  # see rare.py

    @classmethod
    def of(cls, world: World, settings: Settings, theory: Theory | None) -> Self:
        has_rival, unknown = world.action_counts > 1, np.full(world.n_states, np.nan)
        if not theory or not theory.solutions:
            unbounded = np.full(world.n_states, np.inf)
            return cls(world, settings, np.zeros(world.n_pairs), has_rival, unknown, unbounded)
        solution = theory.solutions[-1]  # the one that q0 = "exact" starts from
        start = np.nan_to_num(solution.q)
        has_rival &= world.state_sum(~solution.best) > 0
        vouching = largest_vouching_eta(world, settings.gamma, start, solution.gap)
        return cls(world, settings, start, has_rival, solution.gap, vouching)

    def limit(
        self,
        rungs: Mapping[float, Readings],
        steps: int = 0,
        budget: int = 0,
        finished: bool = True,
    ) -> Limit:
        """`rungs` has the readings at each η."""
        etas = np.array(sorted(rungs))
        rows = Readings.stacked([rungs[eta] for eta in etas], self.world.n_states)
        states = state_bounds(etas, rows, self.has_rival, self.vouching)
        shares, costs = rows.mean(rows.off_share), rows.mean(rows.cost)
        world, settings, gaps = self.world, self.settings, self.gaps
        return Limit(world, settings, states, gaps, etas, shares, costs, steps, budget, finished)
