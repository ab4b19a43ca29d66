"""To be deleted: ask `settings.behaviour` and `theory.bellman`."""

from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.settings import Settings
from sarsa_tui.theory.bellman import TIE_TOLERANCE, backup, state_values, values_after  # noqa: F401
from sarsa_tui.worlds.world import World


def is_top(world: World, q: Floats) -> Bools:
    return q >= world.to_pairs(world.state_max(q))


def greedy(world: World, q: Floats) -> Floats:
    return policy(world, Settings(epsilon=0), q)


def uniform_share(world: World, settings: Settings) -> Floats:
    return Settings().behaviour.uniform_share(world, settings)


def policy(world: World, settings: Settings, q: Floats) -> Floats:
    return settings.behaviour.probabilities(world, settings, q)


def target_policy(world: World, settings: Settings, q: Floats) -> Floats:
    return policy(world, settings.target, q)


def is_smooth(settings: Settings) -> bool:
    return settings.target.behaviour.is_smooth
