"""The Bellman equation, as a function of a table. Stacks of tables work too.

Q(s,a) = Σ P(s′|s,a)·[R + γ·V(s′)],   V = Σ π·Q,   where π is the policy that the rule evaluates
"""

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

# Exact values this close, relative to their size, differ only by rounding.
TIE_TOLERANCE = 1e-9


def state_values(world: World, settings: Settings, q: Floats) -> Floats:
    target = settings.target
    return target.behaviour.values(world, target, q)


def values_after(world: World, values: Floats) -> Floats:
    """For each outcome, the value of the state it leads to: 0 if it ends the episode."""
    return np.where(world.ends, 0.0, values.take(world.next_state, axis=-1, mode="clip"))


def backup(world: World, settings: Settings, q: Floats) -> Floats:
    """The right side of the Bellman equation."""
    after = values_after(world, state_values(world, settings, q))
    return world.mean_reward + settings.gamma * world.over_outcomes(after)


def epsilon_decays(settings: Settings) -> bool:
    return "epsilon_decay" in settings.in_use and settings.epsilon_decay * settings.epsilon > 0
