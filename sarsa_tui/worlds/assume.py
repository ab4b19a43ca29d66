"""Defaults for what a file leaves unsaid, under which SARSA learns the whole model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.build import Transitions, build_world
from sarsa_tui.worlds.world import About, World

EPISODE_LENGTH = 100
NO_START = "No start is given: episodes start anywhere."


def complete_world(
    rows: Transitions,
    about: About,
    *,
    gamma: float | None = None,
    start: Floats | None = None,
    terminal: Bools | None = None,
) -> World:
    """The world of a file that knows nothing of learning, with settings that suit it."""
    world = calmed(described_world(rows, with_discount(about, gamma), start, terminal))
    if not can_end(world).all():
        if gamma == 1:
            world = assuming(
                world, "Endless rewards have no finite sum at γ = 1: choose a lower γ."
            )
        cause = "It can go on for ever" if world.has_episodes else "It never ends"
    elif start is None and (world.reward[~world.ends] > 0).any():
        cause = "Rewards may hold the agent in one corner"
    else:
        return world
    said = f"{cause}: episodes start anywhere and are cut at {EPISODE_LENGTH} steps."
    return assuming(world, said, start="anywhere", max_steps=EPISODE_LENGTH)


def described_world(
    rows: Transitions, about: About, start: Floats | None, terminal: Bools | None
) -> World:
    """`build_world`, with a word on each thing that it decided."""
    world = build_world(rows, about, start, terminal)
    declared = [] if terminal is None else np.flatnonzero(terminal).tolist()
    known = {rows.state_names[state] for state in declared}
    if found := [name for name in world.state_names[world.n_states :] if name not in known]:
        world = assuming(world, f"Terminal, having no way out: {some(found)}.")
    if terminal is not None and (terminal[rows.state] & (rows.reward != 0)).any():
        world = assuming(world, "Transitions out of terminal states are ignored.")
    return assuming(world, NO_START) if start is None else world


def with_discount(about: About, gamma: float | None) -> About:
    if gamma is None:
        return about.assuming(f"No discount is given: γ = {about.settings.gamma:g}.")
    return about.assuming(gamma=gamma)


def calmed(world: World) -> World:
    """Chance in the outcomes shifts the mean of Q by an amount of order η: suggest a small one."""
    return assuming(world, eta=0.01) if len(world.reward) > world.n_pairs else world


def freed_from_traps(world: World) -> World:
    """Cuts episodes, but only if the agent could be shut out of part of the world for good."""
    starts = world.start_for(world.about.settings) > 0
    leaves, enters = _moves(world)
    visited = _spread(starts, leaves, enters)
    if world.has_episodes:
        free = can_end(world)
    else:
        home = np.arange(world.n_states) == starts.argmax()
        free = _spread(home, leaves, enters) & _spread(home, enters, leaves)
    if free[visited].all():
        return world
    steps = EPISODE_LENGTH if starts.all() else max(EPISODE_LENGTH, 10 * world.n_states)
    said = f"The agent could be trapped for ever: episodes are cut at {steps} steps."
    return assuming(world, said, max_steps=steps)


def can_end(world: World) -> Bools:
    """For each state, whether any way leads from it to the end of an episode."""
    last = np.zeros(world.n_states, bool)
    last[world.pair_state[world.outcome_pair[world.ends]]] = True
    leaves, enters = _moves(world)
    return _spread(last, enters, leaves)


def still_assumed(world: World, settings: Settings) -> list[str]:
    """The assumptions, without those about what the user has supplied since."""
    suggested = world.about.settings
    supplied = (NO_START,) * (settings.start != suggested.start)
    supplied += ("No discount",) * (settings.gamma != suggested.gamma)
    return [said for said in world.about.assumptions if not said.startswith(supplied)]


def assuming(world: World, *sentences: str, **settings: object) -> World:
    return replace(world, about=world.about.assuming(*sentences, **settings))


def some(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return ", ".join(name[:40] for name in names[:5]) + more


def _moves(world: World) -> tuple[Ints, Ints]:
    return world.pair_state[world.outcome_pair[~world.ends]], world.next_state[~world.ends]


def _spread(seeds: Bools, tails: Ints, heads: Ints) -> Bools:
    """The states that arrows lead to from the seeds. Importing scipy would delay the app."""
    if seeds.all() or not seeds.any():
        return seeds
    arrows = np.sort(tails * len(seeds) + heads)
    first = np.searchsorted(arrows, np.arange(len(seeds) + 1) * len(seeds)).tolist()
    targets = (arrows % len(seeds)).data
    reached, queue = bytearray(seeds.tobytes()), np.flatnonzero(seeds).tolist()
    for state in queue:
        for target in targets[first[state] : first[state + 1]]:
            if not reached[target]:
                reached[target] = True
                queue.append(target)
    return np.frombuffer(reached, bool)
