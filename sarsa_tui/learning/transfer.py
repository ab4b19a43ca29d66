"""Carrying a run over to a changed world."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from sarsa_tui.arrays import Ints
from sarsa_tui.learning.run import Run
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.names import find_pairs
from sarsa_tui.worlds.world import World

MODEL_ARRAYS = (
    "start", "first_pair", "pair_action",
    "first_outcome", "next_state", "probability", "reward", "noise", "ends",
)  # fmt: skip


def carried_over(run: Run, world: World) -> Run:
    """Pairs whose names survive keep their Q. With the same model, the statistics stay too."""
    settings = replace(world.about.settings, **chosen_settings(run.world, run.settings))
    if settings == run.settings and is_same_model(run.world, world):
        twin = run.copy()
        twin.world = world
        return twin
    is_number = isinstance(settings.q0, float)
    # A file of first values may name states that the new world lacks, so it is not read again.
    if not run.steps and not run.by_hand and (is_number or settings.q0 == "exact"):
        return Run(world, settings)
    old = _old_pairs(run.world, world)
    first = settings.q0 if is_number else 0.0
    return Run(world, settings, q=np.where(old >= 0, run.q[old], first))


def chosen_settings(world: World, settings: Settings) -> dict[str, Any]:
    """Those that differ from what the world suggests."""
    suggested = asdict(world.about.settings)
    return {name: value for name, value in asdict(settings).items() if value != suggested[name]}


def is_same_model(one: World, other: World) -> bool:
    return (one.state_names, one.action_names) == (other.state_names, other.action_names) and all(
        np.array_equal(getattr(one, name), getattr(other, name)) for name in MODEL_ARRAYS
    )


def _old_pairs(old: World, new: World) -> Ints:
    """For each pair of the new world, the one with the same names in the old, or −1."""
    actions = {name: index for index, name in enumerate(old.action_names)}
    state = np.array([old.state_index.get(name, -1) for name in new.state_names])[new.pair_state]
    action = np.array([actions.get(name, -1) for name in new.action_names])[new.pair_action]
    return find_pairs(old, state, action)
