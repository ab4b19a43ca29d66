"""Defaults for what a file leaves unsaid, under which SARSA learns the whole model."""

from dataclasses import replace

import numpy as np

from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.settings import DECLARATIONS, Settings
from sarsa_tui.worlds import reach
from sarsa_tui.worlds.build import Transitions, build_world
from sarsa_tui.worlds.formats.text import first_few
from sarsa_tui.worlds.world import About, Assumption, World

EPISODE_LENGTH = 100
NO_START = Assumption("No start is given: episodes start anywhere.", "start")
COSTS = Assumption("Costs are read as negative rewards.")
_ENDLESS = Assumption("Endless rewards have no finite sum at γ = 1: choose a lower γ.", "gamma")
_ANYWHERE = Assumption("Episodes start anywhere, so that every state is learnt.", "start")


def world_with_defaults(
    rows: Transitions,
    about: About,
    *,
    gamma: float | None = None,
    start: Floats | None = None,
    terminal: Bools | None = None,
) -> World:
    """The world of a file that holds no learning settings, with settings that suit it."""
    world = with_suitable_eta(world_with_notes(rows, with_discount(about, gamma), start, terminal))
    if not reach.can_end(world).all():
        if gamma == 1:
            world = assuming(world, _ENDLESS)
        cause = "It can go on for ever" if world.has_episodes else "It never ends"
    elif start is None and reach.has_paying_loop(world):
        cause = "Rewards may hold the agent in one corner"
    else:
        return world
    world = _with_cut(world, cause, EPISODE_LENGTH)
    return assuming(world, *([] if start is None else [_ANYWHERE]), start="anywhere")


def world_with_notes(
    rows: Transitions, about: About, start: Floats | None, terminal: Bools | None
) -> World:
    """`build_world`, with an assumption recorded for each thing that it decided."""
    world = build_world(rows, about, start, terminal)
    declared = [] if terminal is None else np.flatnonzero(terminal).tolist()
    known = {rows.state_names[state] for state in declared}
    if found := [name for name in world.state_names[world.n_states :] if name not in known]:
        world = assuming(world, f"Terminal, having no way out: {first_few(found)}.")
    if terminal is not None and (terminal[rows.state] & (rows.reward != 0)).any():
        world = assuming(world, "Transitions out of terminal states are ignored.")
    return assuming(world, NO_START) if start is None else world


def with_discount(about: About, gamma: float | None, default: float | None = None) -> About:
    """The file's discount or, if it gives none, a default and the assumption that says so."""
    if gamma is not None:
        return about.assuming(gamma=gamma)
    gamma = about.settings.gamma if default is None else default
    return about.assuming(Assumption(f"No discount is given: γ = {gamma:g}.", "gamma"), gamma=gamma)


def with_suitable_eta(world: World) -> World:
    """Chance in the outcomes shifts the mean of Q by an amount of order η: suggest a small one."""
    return assuming(world, eta=0.01) if len(world.reward) > world.n_pairs else world


def with_cut_if_trapped(world: World) -> World:
    """Limits the length of episodes if the agent could get into states that it cannot leave."""
    starts = world.start_for(world.about.settings) > 0
    if world.has_episodes:
        is_free = reach.can_end(world)
    else:
        home = np.arange(world.n_states) == starts.argmax()
        is_free = reach.reachable(world, home) & reach.can_reach(world, home)
    if is_free.all() or is_free[reach.reachable(world, starts)].all():
        return world
    steps = EPISODE_LENGTH if starts.all() else max(EPISODE_LENGTH, 10 * world.n_states)
    return _with_cut(world, "The agent could be trapped for ever", steps)


def _with_cut(world: World, cause: str, steps: int) -> World:
    cut = Assumption(f"{cause}: episodes are cut at {steps} steps.", "max_steps")
    return assuming(world, cut, max_steps=steps)


def with_unreachable_goal_noted(world: World, start: str | None = None) -> World:
    """`start` is the user's own value of that setting; without it, the file's start is meant."""
    overruled_by = "" if start else "start"
    suggested = world.about.settings.start
    start = start or ("world" if suggested == "anywhere" else suggested)
    starts = world.start_for(Settings(start=start)) > 0
    visited = reach.reachable(world, starts)
    taken = visited[reach.outcome_state(world)]
    is_seen = np.zeros(len(world.state_names), bool)
    is_seen[: world.n_states] = visited
    is_seen[world.next_state[taken & world.ends]] = True
    goals = _goals(world)
    missed = [world.state_names[goal] for goal in goals[~is_seen[goals]].tolist()]
    if missed and not world.grid:
        end = f"the terminal state{'s' if len(missed) > 1 else ''} {first_few(missed)}"
    elif missed and len(missed) == len(goals):
        end = f"the goal at {first_few(missed, ' or ')}"
    elif world.has_episodes and not world.ends[taken].any():
        end = "the end of an episode"
    else:
        return world
    source = "the start" if start == "world" else start
    return assuming(world, Assumption(f"No way leads from {source} to {end}.", overruled_by))


def _goals(world: World) -> np.ndarray:
    """The terminal states or, in a grid, those terminal cells and exits that pay the most."""
    if world.grid is None or world.cells is None:
        return np.arange(world.n_states, len(world.state_names))
    symbols = np.array(["".join(world.grid.rows)]).view(np.uint32)
    symbols = symbols[world.cells @ (world.grid.shape[1], 1)]
    tiles = world.grid.tiles_in_use()
    ends = {symbol: tile.reward for symbol, tile in tiles.items() if tile.terminal or tile.exit}
    most = max(ends.values(), default=0)
    return np.flatnonzero(np.isin(symbols, [ord(it) for it in ends if ends[it] == most]))


def still_assumed(world: World, settings: Settings) -> list[str]:
    """The assumptions as sentences, without those that the user's own settings overrule."""
    suggested = world.about.settings
    changed = {name for name in DECLARATIONS if getattr(settings, name) != getattr(suggested, name)}
    return [it.text for it in world.about.assumptions if it.overruled_by not in changed]


def assuming(world: World, *assumptions: Assumption | str, **settings: object) -> World:
    return replace(world, about=world.about.assuming(*assumptions, **settings))
