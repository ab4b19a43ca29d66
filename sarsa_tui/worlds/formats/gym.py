"""Gymnasium environments that publish their table of transitions, as the toy-text ones do."""

from collections import Counter
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.assume import (
    with_cut_if_trapped,
    with_discount,
    with_suitable_eta,
    world_with_defaults,
)
from sarsa_tui.worlds.build import Transitions, check_size
from sarsa_tui.worlds.formats.dialects import FROZEN_LAKE
from sarsa_tui.worlds.formats.text import numerals
from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile, grid_world
from sarsa_tui.worlds.reach import can_end
from sarsa_tui.worlds.world import About, World

_ACTIONS = {
    "FrozenLakeEnv": ["left", "down", "right", "up"],
    "CliffWalkingEnv": ["up", "right", "down", "left"],
    "TaxiEnv": ["south", "north", "east", "west", "pickup", "dropoff"],
}
_CLIFF = Grid(
    ("." * 12,) * 3 + ("S" + "C" * 10 + "G",),
    PLAIN_TILES | {"C": Tile(reward=-99.0, cliff=True), "G": Tile(terminal=True)},
    step_reward=-1.0,
)


def read(wanted: str, about: About) -> World:
    """Only registered toy-text environments: `make` would import whatever an ID names."""
    try:
        import gymnasium
    except ImportError:
        raise InputError("this needs Gymnasium: pip install 'sarsa-tui[gym]'") from None
    specs = {
        name.lower(): spec
        for _, spec in sorted(gymnasium.registry.items())
        if str(spec.entry_point).startswith("gymnasium.envs.toy_text.")
        for name in (spec.name, spec.id)
    }
    if wanted.lower() not in specs:
        known = ", ".join(sorted({spec.id for spec in specs.values()}))
        near = get_close_matches(wanted.lower(), specs, n=1)
        hint = f"did you mean '{specs[near[0]].id}'?" if near else f"there are {known}"
        raise InputError(f"Gymnasium has no such toy-text environment; {hint}")
    spec = specs[wanted.lower()]
    return environment_world(gymnasium.make(spec), replace(about, title=spec.id))


def environment_world(environment: Any, about: About) -> World:
    env = environment.unwrapped
    if not hasattr(env, "P") or getattr(env, "fickle_passenger", False):
        raise InputError("this environment does not give its transitions as a table, P")
    about = replace(about, format="Gymnasium")
    about = about.assuming("Wrappers, such as a time limit, are not part of the model.")
    try:
        rows = _transitions(env)
        start = getattr(env, "initial_state_distrib", None)
        start = None if start is None else np.asarray(start, float).reshape(len(rows.state_names))
    except InputError:
        raise
    except (TypeError, ValueError, LookupError, OverflowError):
        cause = (
            "P[s][a] must list (probability, next state, reward, terminated), with states from 0"
        )
        raise InputError(cause) from None

    gamma = FROZEN_LAKE.gamma if type(env).__name__ == "FrozenLakeEnv" else 0.9
    world = world_with_defaults(rows, about, gamma=gamma, start=start)
    if (world.reward[~world.ends] < 0).all() and can_end(world).all():
        gamma = 1.0  # every step costs, so every value is finite
    if drawn := _as_grid(env, world, with_discount(about, None, gamma)):
        return with_cut_if_trapped(with_suitable_eta(drawn))
    return replace(world, about=with_discount(world.about, None, gamma))


def _transitions(env: Any) -> Transitions:
    check_size(len(env.P))
    table = [
        (state, action, following, probability, reward, ends)
        for state, actions in entries(env.P)
        for action, outcomes in entries(actions)
        for probability, following, reward, ends in outcomes
    ]
    columns = np.array(table, float).reshape(-1, 6).T
    if not ((columns[:3] >= 0) & (columns[:3] < [[len(env.P)], [10**6], [len(env.P)]])).all():
        raise IndexError
    state, action, following = columns[:3].astype(int)
    n_actions = action.max(initial=0) + 1
    names = _ACTIONS.get(type(env).__name__, [])
    return Transitions(
        numerals(len(env.P)), names if len(names) == n_actions else numerals(n_actions),
        state, action, following, columns[3], columns[4], ends=columns[5] != 0,
        place=lambda _: "P",
    )  # fmt: skip


def entries(table: Any) -> Any:
    """The keys and values of a dict, or the indices and items of a list."""
    return table.items() if hasattr(table, "items") else enumerate(table)


def _as_grid(env: Any, table: World, about: About) -> World | None:
    """The environment as a grid, if one behaves exactly as its table does."""
    kind = type(env).__name__
    if kind not in ("FrozenLakeEnv", "CliffWalkingEnv"):
        return None
    outcomes = env.P[int(table.state_names[0])][0]
    slip = 2 * outcomes[0][0] if len(outcomes) == 3 else 0.0
    try:
        grid = _CLIFF if kind == "CliffWalkingEnv" else FROZEN_LAKE.grid(env.desc.astype(str))
        world = grid_world(replace(grid, slip=round(slip, 15)), about)
        assert world.cells is not None
        ids = [str(cell) for cell in world.cells @ (grid.shape[1], 1)]
        for pair, state in enumerate(world.pair_state):
            ours = _outcomes(world, pair, ids)
            theirs = _outcomes(table, table.pair(ids[state], world.action_name(pair)))
            if any(abs(ours[key] - theirs[key]) > 1e-12 for key in ours | theirs):
                return None
        starts = [table.start[table.state(name)] for name in ids[: world.n_states]]
    except (InputError, KeyError):
        return None
    return world if np.allclose(starts, world.start) else None


def _outcomes(world: World, pair: int, names: list[str] | None = None) -> Counter[Any]:
    chances: Counter[Any] = Counter()
    for outcome in range(world.first_outcome[pair], world.first_outcome[pair + 1]):
        following = (names or world.state_names)[world.next_state[outcome]]
        chances[following, world.reward[outcome], world.ends[outcome]] += world.probability[outcome]
    return chances
