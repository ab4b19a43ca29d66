"""The table that a run starts from: a number, Q°, a file, an array or a mapping."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sarsa_tui.arrays import Floats, first_true
from sarsa_tui.errors import InputError, at
from sarsa_tui.kinds import LARGEST_VALUE, Number, parse
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.formats.q_table import QTable, read_q_table
from sarsa_tui.worlds.formats.rows import first_repeat
from sarsa_tui.worlds.names import find_actions, find_pairs, find_states, refuse_pair
from sarsa_tui.worlds.world import World

_LARGEST = LARGEST_VALUE * 1e20  # a run can learn values above any reward


def first_table(world: World, settings: Settings) -> Floats:
    if isinstance(settings.q0, float):
        return np.full(world.n_pairs, settings.q0)
    if settings.q0 == "exact":
        return _exact(world, settings)
    entries = read_q_table(settings.q0)
    with at(settings.q0):
        return given_table(world, entries)


def given_table(world: World, q: Any) -> Floats:
    entries = named_entries(q)
    table = _from_entries(world, entries) if entries else _from_array(world, q)
    if not (np.abs(table) <= _LARGEST).all():
        raise InputError(f"the values of a Q-table must be finite, and below {_LARGEST:g}")
    return table


def named_entries(q: Any) -> QTable | None:
    """Of {(state, action): q}, {state: {action: q}} or a pandas table. An array has no names."""
    if isinstance(q, QTable):
        return q
    if {"state", "action", "q"} <= set(getattr(q, "columns", ())):
        q = q.set_index(["state", "action"])["q"]
    if hasattr(q, "columns"):
        q = {state: row.dropna().to_dict() for state, row in q.iterrows()}
    if not hasattr(q, "items"):
        return None
    states, actions, values = [], [], []
    for key, inner in q.items():
        if not isinstance(inner, Mapping):
            if not isinstance(key, tuple) or len(key) != 2:
                raise InputError("a mapping must be {(state, action): q} or {state: {action: q}}")
            key, inner = key[0], {key[1]: inner}
        for action, value in inner.items():
            states.append(str(key))
            actions.append(str(action))
            values.append(parse(f"Q({key} {action})", Number(-_LARGEST, _LARGEST), value))
    each = np.arange(len(values))
    return QTable(states, actions, each, each, np.array(values, float), lambda _: "q0")


def _exact(world: World, settings: Settings) -> Floats:
    from sarsa_tui.theory.compute import compute_theory

    theory = compute_theory(world, settings, predictions=False)
    if not theory.solutions:
        raise InputError(f"cannot start from Q°. {theory.solution_note}")
    # Of several, the lowest: a higher one can hold the Bellman iteration yet repel the learner.
    return np.nan_to_num(theory.solutions[-1].q)


def _from_entries(world: World, entries: QTable) -> Floats:
    """A pair that is left out starts at 0. A 0 for a wall or a terminal state does no harm."""
    state = find_states(world, entries.state_names)[entries.state]
    pair = find_pairs(world, state, find_actions(world, entries.action_names)[entries.action])
    if (entry := first_true((pair < 0) & (entries.q != 0))) is not None:
        typed_state = entries.state_names[entries.state[entry]]
        typed_action = entries.action_names[entries.action[entry]]
        with at(entries.place(entry)):
            refuse_pair(world, state[entry], typed_state, typed_action)
    known = np.flatnonzero(pair >= 0)
    if (repeat := first_repeat(pair[known])) is not None:
        name = world.pair_name(pair[known[repeat]])
        raise InputError(f"{entries.place(known[repeat])}: {name} has a value already")
    table = np.zeros(world.n_pairs)
    table[pair[known]] = entries.q[known]
    return table


def _from_array(world: World, q: Any) -> Floats:
    """The shapes are those of Run.q, q_table() and q_grid(), and Gymnasium's."""
    try:
        table = np.array(q, float)
    except (TypeError, ValueError):
        raise InputError("a Q-table must be an array of numbers, or a mapping") from None
    states, actions = world.pair_state, int(world.pair_action.max()) + 1
    places: dict[tuple[int, ...], Any] = {}
    if all(name.isdecimal() for name in world.state_names):  # terminal states have rows too
        numerals = np.array(list(map(int, world.state_names)))
        if numerals.max() == len(numerals) - 1:
            places[len(numerals), actions] = numerals[states], world.pair_action
    places[world.n_states, actions] = states, world.pair_action
    if world.grid and world.cells is not None:
        places[*world.grid.shape, actions] = (*world.cells[states].T, world.pair_action)
    places[world.n_pairs,] = slice(None)
    if table.shape not in places:
        shapes = " or ".join(map(str, places))
        raise InputError(f"a Q-table of this world has the shape {shapes}, not {table.shape}")
    return table[places[table.shape]]
