"""How many updates a value needs before it has shown how it fluctuates.

Usually that is 1/η, after which it has forgotten its past. But where a rare outcome makes up most
of the noise, a value looks calm until that outcome has come up. The kurtosis of the updates counts
this: it is 3 for Gaussian noise, and about 1/p for an outcome of chance p that outweighs the rest.
"""

from functools import lru_cache

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.settings import Settings
from sarsa_tui.theory.bellman import values_after
from sarsa_tui.theory.results import Solution
from sarsa_tui.worlds.world import World

# An outcome whose part in a value is under this share of the gap causes too few flips to matter.
_NEGLIGIBLE = 1e-3


def memories(world: World, settings: Settings, solution: Solution | None) -> Floats:
    """For each pair, in updates."""
    usual = np.full(world.n_pairs, 1 / settings.eta)
    if solution is None or world.probability.min() >= settings.eta:
        return usual
    return np.fmax(usual, _kurtosis(world, settings.gamma, solution))


@lru_cache(maxsize=2)
def _kurtosis(world: World, gamma: float, solution: Solution) -> Floats:
    """For each pair, that of its outcomes' errors at Q°; nan where nothing is random."""
    with np.errstate(all="ignore"):
        q = solution.q[world.outcome_pair]
        errors = world.reward + gamma * values_after(world, solution.value) - q
        scale = np.where(np.isfinite(solution.gap), solution.gap, np.abs(solution.value))
        least = _NEGLIGIBLE * world.to_pairs(scale)[world.outcome_pair]
        squares = np.where(world.probability * np.abs(errors) > least, errors**2, 0)
        noise = world.noise**2
        fourth = world.over_outcomes(squares**2 + 6 * squares * noise + 3 * noise**2)
        kurtosis = fourth / world.over_outcomes(squares + noise) ** 2
    return np.where(np.isfinite(kurtosis), kurtosis, np.nan)
