"""The planning files of IIT Bombay's course CS747: one keyword and its values on each line."""

import re
from array import array
from dataclasses import replace

import numpy as np

from sarsa_tui.arrays import Bools
from sarsa_tui.errors import InputError, at, suggestion
from sarsa_tui.kinds import Number, parse
from sarsa_tui.worlds.assume import world_with_defaults
from sarsa_tui.worlds.build import Transitions, check_count, check_size
from sarsa_tui.worlds.formats.text import (
    Likeness,
    lines,
    number,
    numerals,
    quoted,
    whole_number,
)
from sarsa_tui.worlds.world import About, World

_KEYWORDS = ("numstates", "numactions", "start", "end", "transition", "mdptype", "discount")
_DIALECT = {"states": "numstates", "actions": "numactions", "tran": "transition"}
_DIALECT |= {"gamma": "discount", "episodic": "mdptype", "continuing": "mdptype"}

_Header = dict[str, tuple[str, list[str]]]  # keyword: its place and its values


def likeness(head: str) -> Likeness:
    found = re.search(r"(?mi)^[ \t]*+((num)?states|tran(sition)?)[ \t]++\d", head)
    return Likeness.SURE if found else Likeness.NONE


def read(text: str, about: About) -> World:
    check_size(0, text.count("tran"))
    header, table = _scan(text)
    n_states, n_actions = (_count(header, what) for what in ("states", "actions"))
    ids, line = table[:, :3], table[:, 5]
    wrong = (ids < 0) | (ids >= (n_states, n_actions, n_states)) | (ids != ids.round())
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        what, count = ("action", n_actions) if column == 1 else ("state", n_states)
        cause = f"there is no {what} {ids[row, column]:g}; they run from 0 to {count - 1}"
        raise InputError(f"line {line[row]:.0f}: {cause}")
    state, action, following = ids.astype(int).T
    rows = Transitions(
        numerals(n_states), numerals(n_actions), state, action, following, table[:, 4], table[:, 3],
        place=lambda row: f"line {line[row]:.0f}",
    )  # fmt: skip

    start, terminal = (_states(header, keyword, n_states) for keyword in ("start", "end"))
    gamma = None
    if "discount" in header:
        place, words = header["discount"]
        with at(place):
            gamma = parse("the discount", Number(0, 1), " ".join(words))
    elif "mdptype" not in header and len(np.union1d(state, np.flatnonzero(terminal))) < n_states:
        raise InputError(
            "it seems cut short: some states have no transitions, and no discount follows"
        )
    return world_with_defaults(
        rows,
        replace(about, format="CS747"),
        gamma=gamma,
        start=start / start.sum() if start.any() else None,
        terminal=terminal,
    )


def _scan(text: str) -> tuple[_Header, np.ndarray]:
    """The header, and a row for each transition: s, a, s′, reward, probability, line."""
    header: _Header = {}
    table = array("d")
    for index, line in enumerate(lines(text), 1):
        first, *words = line.partition("#")[0].split() or [""]
        keyword = _DIALECT.get(first.lower(), first.lower())
        try:
            if keyword == "transition":
                if len(words) != 5:
                    raise InputError("expected state, action, next state, reward and probability")
                table.extend((*map(number, words), index))
            elif keyword in header:
                raise InputError(f"'{first}' is given twice")
            elif keyword in _KEYWORDS:
                header[keyword] = f"line {index}", words
            elif keyword:
                raise InputError(f"unknown word {quoted(first)}{suggestion(first, _KEYWORDS)}")
        except InputError as error:
            raise InputError(f"line {index}: {error}") from None
        if keyword in ("numstates", "numactions"):
            _count(header, keyword.removeprefix("num"))  # a vast file is refused before it is read
    return header, np.frombuffer(table).reshape(-1, 6)


def _count(header: _Header, what: str) -> int:
    if f"num{what}" not in header:
        raise InputError(f"num{what.title()} is missing")
    place, words = header[f"num{what}"]
    with at(place):
        return check_count(whole_number(" ".join(words)), what)


def _states(header: _Header, keyword: str, n_states: int) -> Bools:
    place, words = header.get(keyword, ("", []))
    listed = np.zeros(n_states, bool)
    with at(place):
        for state in map(whole_number, [] if words == ["-1"] else words):
            if state >= n_states:
                raise InputError(f"there is no state {state}; they run from 0 to {n_states - 1}")
            listed[state] = True
    return listed
