"""A second file that holds a table's rewards: one for each state, each pair or each outcome."""

from dataclasses import replace

import numpy as np

from sarsa_tui.arrays import Floats, Ints, first_true
from sarsa_tui.errors import InputError, suggestion
from sarsa_tui.worlds.build import Transitions
from sarsa_tui.worlds.formats.columns import HEADINGS, Layout, find_header, headerless
from sarsa_tui.worlds.formats.rows import BLANK, Rows, first_repeat
from sarsa_tui.worlds.formats.text import first_few, quoted, text_file
from sarsa_tui.worlds.moves import EXIT
from sarsa_tui.worlds.world import About

_KEYS = ("state", "action", "next_state")
_HEADERLESS = {count + 1: (*_KEYS[:count], "reward") for count in (1, 2, 3)}
_WANTED = "each row should hold a state, perhaps an action and a next state, and then the reward"


def with_rewards(rows: Transitions, about: About, path: str) -> tuple[Transitions, About]:
    with text_file(path) as text:
        table = Rows(text, _layout(text), ["reward"])
        listed, rewards = _listed(table, rows), table.numbers("reward")
        sizes = [len(rows.action_names if it == "action" else rows.state_names) for it in listed]
        keys = np.ravel_multi_index(tuple(listed.values()), sizes)
        if (row := first_repeat(keys)) is not None:
            table.refuse(row, "this reward is given twice")
        order = np.argsort(keys)
        wanted = np.ravel_multi_index(tuple(getattr(rows, field) for field in listed), sizes)
        nearest = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
        is_listed = keys[nearest] == wanted
    rows = replace(rows, reward=np.where(is_listed, rewards[nearest], 0.0))
    if not is_listed.all():
        about = about.assuming(f"Transitions without a reward pay 0 ({np.sum(~is_listed):,}).")
    if list(listed) != ["state"]:
        return rows, about
    about = about.assuming("A state's reward is paid on leaving it.")
    is_exit = ~np.isin(listed["state"], rows.state) & (rewards != 0)
    if not is_exit.any():
        return rows, about
    exits = listed["state"][is_exit]
    names = first_few([rows.state_names[state] for state in exits])
    about = about.assuming(f"The action '{EXIT}' pays the reward and ends the episode in {names}.")
    return _with_exits(rows, exits, rewards[is_exit]), about


def _layout(text: str) -> Layout:
    layout = find_header(text, {field: HEADINGS[field] for field in (*_KEYS, "reward")})
    if "reward" not in layout.columns or len(layout.columns) < 2:
        if found := headerless(text, _HEADERLESS):
            return found
        if not layout.columns:
            raise InputError(f"this is not a table of rewards: {_WANTED}")
    layout.require(("reward",) if "next_state" in layout.columns else ("state", "reward"), _WANTED)
    return layout


def _listed(table: Rows, rows: Transitions) -> dict[str, Ints]:
    """The file's columns of names, as indices into those of the transitions."""
    listed = {}
    for field in filter(table.__contains__, _KEYS):
        known = rows.action_names if field == "action" else rows.state_names
        index = {name: place for place, name in enumerate(known)}
        names, (column,) = table.labels(field)
        table.refuse_any(column == BLANK, f"no {field.replace('_', ' ')}")
        listed[field] = np.array([index.get(name, -1) for name in names])[column]
        if (row := first_true(listed[field] < 0)) is not None:
            name = names[column[row]]
            hint = suggestion(name, known)
            table.refuse(row, f"the transitions have no {quoted(name)}{hint}")
    return listed


def _with_exits(rows: Transitions, exits: Ints, rewards: Floats) -> Transitions:
    """A state with no way out is never left, so it needs an action to be paid."""
    actions, ones = list(dict.fromkeys([*rows.action_names, EXIT])), np.ones(len(exits), int)
    ends = np.zeros(len(rows.state), bool) if rows.ends is None else rows.ends
    return replace(
        rows,
        action_names=actions,
        state=np.append(rows.state, exits),
        action=np.append(rows.action, ones * actions.index(EXIT)),
        next_state=np.append(rows.next_state, exits),
        probability=np.append(rows.probability, ones),
        reward=np.append(rows.reward, rewards),
        ends=np.append(ends, ones > 0),
    )
