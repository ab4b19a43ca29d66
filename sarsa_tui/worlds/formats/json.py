"""JSON: the keys of a world file, Gymnasium's nested table, or arrays P and R."""

import json
import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.kinds import Number, parse
from sarsa_tui.worlds.assume import world_with_defaults
from sarsa_tui.worlds.build import Transitions, check_size
from sarsa_tui.worlds.formats import toml
from sarsa_tui.worlds.formats.arrays import array_world
from sarsa_tui.worlds.formats.gym import entries
from sarsa_tui.worlds.formats.text import Likeness, first_few, quoted
from sarsa_tui.worlds.world import About, World

_NESTED = "[probability, next state, reward, terminated]"


def likeness(head: str) -> Likeness:
    found = re.match(r'\s*+(\[\s*+)*+(\{\s*+("[^"\n]*"\s*:|\})|(?<=\[)[\d.]+,)', head)
    if found or re.match(r"\s*+(\[\s*+){3}", head):
        return Likeness.SURE
    return Likeness.SOME if re.search(r'\{\s*+"[^"\n]*"\s*+:', head) else Likeness.NONE


def read(text: str, about: About, axes: str | None = None) -> World:
    try:
        file = json.loads(text, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    about = replace(about, format="JSON")
    if isinstance(file, list) and file and isinstance(file[0], dict) and "state" in file[0]:
        file = {"transitions": file}
    keys = _renamed(file) if isinstance(file, dict) else {}
    if {"P", "R"} <= keys.keys():
        about = _noting_others(keys, ("P", "R", "gamma", "start"), about)
        return array_world(keys["P"], keys["R"], about, keys.get("gamma"), keys.get("start"), axes)
    if axes:
        raise InputError("axes can be set only for arrays P and R")
    if isinstance(keys.get("transitions"), list) or "map" in keys:
        if "transitions" in keys:
            keys["transitions"] = [_renamed(row) for row in keys["transitions"]]
        return toml.world_of(keys, about, text)
    if not _is_nested_table(file) and _is_nested_table(keys.get("P", keys.get("transitions"))):
        name = "P" if "P" in keys else "transitions"
        about = _noting_others(keys, (name, "gamma"), about)
        return _nested_world(keys[name], about, keys.get("gamma"))
    if _is_nested_table(file):
        return _nested_world(file, about, None)
    found = f" (its keys are {first_few(list(keys))})" if keys else ""
    raise InputError(
        f"this JSON has no known shape{found}: "
        "it needs 'transitions', a list of {state, action, next, probability, reward}, "
        f"or a table in which [state][action] lists {_NESTED}"
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The json module would keep the last value without a word."""
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quoted(key)} is given twice in one object")
    return table


def _renamed(table: Any) -> Any:
    """JSON models come from other people's programs, so the usual synonyms are accepted."""
    if not isinstance(table, dict) or table.keys().isdisjoint(toml.SYNONYMS):
        return table
    return _without_repeats([(toml.SYNONYMS.get(key) or key, it) for key, it in table.items()])


def _noting_others(keys: dict[str, Any], used: tuple[str, ...], about: About) -> About:
    others = [key for key in keys if key not in used]
    return about.assuming(f"Keys left out: {first_few(others)}.") if others else about


def _is_nested_table(table: Any) -> bool:
    """Whether some state and action lead to a list of outcomes, each a list of four."""
    return any(
        isinstance(outcome, list) and len(outcome) == 4
        for _, actions in _entries_if_any(table)
        for _, outcomes in _entries_if_any(actions)
        for outcome in (outcomes[:1] if isinstance(outcomes, list) else ())
        if not isinstance(outcome, list) or not any(isinstance(it, list) for it in outcome)
    )


def _entries_if_any(table: Any) -> Any:
    return entries(table) if isinstance(table, dict | list) else ()


def _nested_world(table: Any, about: About, gamma: Any) -> World:
    states = {str(state): index for index, (state, _) in enumerate(entries(table))}
    actions: dict[str, int] = {}
    rows = []
    for state, choices in entries(table):
        try:
            for action, outcomes in entries(choices):
                pair = states[str(state)], actions.setdefault(str(action), len(actions))
                for chance, following, reward, ends in outcomes:
                    if isinstance(following, float) and following.is_integer():
                        following = int(following)
                    if type(following) not in (str, int) or ends not in (0, 1):
                        raise ValueError
                    target = states.setdefault(str(following), len(states))
                    rows.append((*pair, target, float(chance), float(reward), ends))
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"state {quoted(state)}: each outcome must be {_NESTED}") from None
        check_size(len(states), len(rows))
    state, action, following, chance, reward, ends = np.array(rows, float).T
    transitions = Transitions(
        list(states), list(actions), state.astype(int), action.astype(int), following.astype(int),
        chance, reward, ends=ends != 0, place=lambda _: "the table",
    )  # fmt: skip
    gamma = None if gamma is None else parse("the discount", Number(0, 1), gamma)
    return world_with_defaults(transitions, about, gamma=gamma)
