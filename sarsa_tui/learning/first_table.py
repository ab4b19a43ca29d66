"""The table that a run starts from."""

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.errors import InputError
from sarsa_tui.settings import LARGEST_VALUE, Settings
from sarsa_tui.worlds.world import World


def first_table(world: World, settings: Settings) -> Floats:
    if settings.q0 != "exact":
        return np.full(world.n_pairs, float(settings.q0))
    from sarsa_tui.theory.compute import compute_theory

    theory = compute_theory(world, settings, predictions=False)
    if not theory.solutions:
        raise InputError(f"cannot start from Q°. {theory.solution_note}")
    # Of several, the lowest: a higher one can hold the Bellman iteration yet repel the learner.
    return np.nan_to_num(theory.solutions[-1].q)


def given_table(world: World, q: Floats) -> Floats:
    table = np.array(q, float)
    if table.shape != (world.n_pairs,) or not (np.abs(table) <= LARGEST_VALUE * 1e20).all():
        raise InputError(f"q must be {world.n_pairs:,} finite numbers, one for each pair")
    return table
