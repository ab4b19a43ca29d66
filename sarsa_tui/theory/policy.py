"""Policies and the Bellman equation, as functions of a table. Stacks of tables work too.

ε-greedy   π = (1 − ε)·greedy + ε/n, with ties sharing the greedy part
softmax    π ∝ exp(β·Q)
Bellman    Q(s,a) = Σ P(s′|s,a)·[R + γ·V(s′)],   V = Σ π·Q   (for Q-learning, V = max Q)
"""

import numpy as np

from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

# Exact values this close, relative to their size, differ only by rounding.
TIE_TOLERANCE = 1e-9


def is_top(world: World, q: Floats) -> Bools:
    return q >= world.to_pairs(world.state_max(q))


def greedy(world: World, q: Floats) -> Floats:
    top = is_top(world, q)
    return top / world.to_pairs(world.state_sum(top))


def uniform_share(world: World, settings: Settings) -> Floats:
    """For each state, the weight of the uniform policy in ε-greedy."""
    counts = world.action_counts
    if settings.explore == "others":
        return settings.epsilon * counts / np.maximum(counts - 1, 1)
    return np.full(world.n_states, settings.epsilon)


def policy(world: World, settings: Settings, q: Floats) -> Floats:
    """The chance that the agent takes each action."""
    if settings.softmax:
        weights = np.exp(settings.beta * (q - world.to_pairs(world.state_max(q))))
        return weights / world.to_pairs(world.state_sum(weights))
    share = uniform_share(world, settings)
    floor = world.to_pairs(share / world.action_counts)
    return np.maximum(floor + world.to_pairs(1 - share) * greedy(world, q), 0)


def target_policy(world: World, settings: Settings, q: Floats) -> Floats:
    """The policy whose values the update rule learns."""
    if settings.algorithm == "q-learning":
        return greedy(world, q)
    return policy(world, settings, q)


def is_smooth(settings: Settings) -> bool:
    """Whether V bends with Q. Under ε-greedy and Q-learning it is straight between flips."""
    return settings.softmax and settings.algorithm != "q-learning"


def state_values(world: World, settings: Settings, q: Floats) -> Floats:
    return world.state_sum(target_policy(world, settings, q) * q)


def values_after(world: World, values: Floats) -> Floats:
    """For each outcome, the value of the state it leads to: 0 if it ends the episode."""
    return np.where(world.ends, 0.0, values.take(world.next_state, axis=-1, mode="clip"))


def backup(world: World, settings: Settings, q: Floats) -> Floats:
    """The right side of the Bellman equation."""
    after = values_after(world, state_values(world, settings, q))
    return world.mean_reward + settings.gamma * world.over_outcomes(after)


def advantage(world: World, pi: Floats, q: Floats) -> Floats:
    """Q − V, taken from the top so that a huge β has no rounding error to multiply."""
    below = q - world.to_pairs(world.state_max(q))
    return below - world.to_pairs(world.state_sum(pi * below))


def value_slope(world: World, settings: Settings, q: Floats) -> Floats:
    """∂V/∂Q of softmax: π·(1 + β·(Q − V))."""
    pi = policy(world, settings, q)
    return pi * (1 + settings.beta * advantage(world, pi, q))
