"""CSV and TSV tables with one row for each outcome."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from sarsa_tui.arrays import Ints
from sarsa_tui.errors import InputError, at
from sarsa_tui.worlds.assume import COSTS, first_few, world_with_defaults
from sarsa_tui.worlds.build import Transitions
from sarsa_tui.worlds.formats.columns import (
    Layout,
    find_layout,
    has_rows,
    plain_heading,
)
from sarsa_tui.worlds.formats.rows import Rows
from sarsa_tui.worlds.formats.text import Likeness, quoted
from sarsa_tui.worlds.world import About, World

_TRUTH = dict.fromkeys(("1", "true", "yes", "t"), True)
_TRUTH |= dict.fromkeys(("0", "false", "no", "f", ""), False)


def likeness(head: str) -> Likeness:
    with suppress(InputError):
        # Comments in other formats name the same columns, but no row of cells follows them.
        return Likeness.SURE if has_rows(head, find_layout(head)) else Likeness.SOME
    top = head.split("\n")[:20]
    delimited = sum(bool(re.search("[,;\t]", line)) for line in top)
    return Likeness.SOME if 2 * delimited >= len(top) else Likeness.NONE


def read(text: str, about: About) -> World:
    layout = find_layout(text)
    with at(f"line {layout.skipped_lines}"):
        about = _described(layout, about)
    table = Rows(text, layout)
    if "model" in layout.columns and len(table.labels("model")[0]) > 1:
        raise InputError("the column idoutcome holds several models; keep the rows of one")
    rows = _transitions(table)
    return world_with_defaults(rows, about) if layout.has_header else _either_order(rows, about)


def _described(layout: Layout, about: About) -> About:
    columns, headings = layout.columns, layout.headings
    for field in ("state", "action", "next state", "cost" if "cost" in columns else "reward"):
        if field not in columns:
            raise InputError(f"no column is called '{field}'; there are {first_few(headings)}")
    if "cost" in columns and "reward" in columns:
        raise InputError("there is both a reward and a cost column; keep one")
    words = list(map(plain_heading, headings))
    for index in columns.values():
        if words[index] and words.count(words[index]) > 1:
            raise InputError(f"two columns are called {quoted(headings[index])}")

    about = replace(about, format="TSV table" if layout.delimiter == "\t" else "CSV table")
    if "probability" not in columns:
        about = about.assuming("No column gives probabilities: each is 1.")
    if "cost" in columns:
        about = about.assuming(COSTS)
    if "ends" in columns:
        about = about.assuming(f"The column '{headings[columns['ends']]}' ends episodes.")
    ignored = [
        name for index, name in enumerate(headings) if name and index not in columns.values()
    ]
    return about.assuming(f"Columns left out: {first_few(ignored)}.") if ignored else about


def _either_order(rows: Transitions, about: About) -> World:
    """Without a header, the probabilities are in the column that sums to 1."""
    swapped = replace(rows, probability=rows.reward, reward=rows.probability)
    worlds, errors = [], []
    for option, order in ((rows, "probability, reward"), (swapped, "reward, probability")):
        said = f"No header: the columns are state, action, next state, {order}."
        try:
            worlds.append(world_with_defaults(option, about.assuming(said)))
        except InputError as error:
            errors.append(error)
    if not worlds:
        raise InputError(f"{errors[0]} (the table has no header; column 5 does not fit either)")
    if len(worlds) == 2 and (rows.probability != rows.reward).any():
        raise InputError("column 4 or 5 could be the probability; add a header that names them")
    return worlds[0]


def _transitions(table: Rows) -> Transitions:
    states, (state, following) = table.labels("state", "next state")
    actions, (action,) = table.labels("action")
    _check_dead_ends(table, states, state, following)
    columns = table.columns
    return Transitions(
        states, actions, state, action, following,
        columns.get("probability", np.ones(table.n_rows)),
        columns["reward"] if "reward" in columns else 0.0 - columns["cost"],
        ends=_ends(table) if "ends" in columns else None,
        place=table.place,
    )  # fmt: skip


def _check_dead_ends(table: Rows, names: list[str], state: Ints, following: Ints) -> None:
    """A state in other capitals would pass for a terminal one."""
    acts = np.bincount(state, minlength=len(names)) > 0
    dead_ends = {names[end].casefold(): end for end in np.flatnonzero(~acts)}
    for live in np.flatnonzero(acts).tolist() if dead_ends else ():
        if (end := dead_ends.get(names[live].casefold())) is not None:
            cause = f"state {quoted(names[end])} has no rows; did you mean '{names[live]}'?"
            raise InputError(f"{table.place(int(np.argmax(following == end)))}: {cause}")


def _ends(table: Rows) -> Any:
    words, (column,) = table.labels("ends")
    for index, word in enumerate(words):
        if word.lower() not in _TRUTH:
            place = table.place(int(np.argmax(column == index)))
            raise InputError(f"{place}: {quoted(word)} is neither true nor false")
    return np.array([_TRUTH[word.lower()] for word in words])[column]
