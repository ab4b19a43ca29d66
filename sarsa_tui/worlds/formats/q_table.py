"""A table of Q-values: long, with a row for each pair, or wide, with a column for each action."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.formats.columns import (
    DELIMITERS,
    HEADINGS,
    NUMBER,
    Layout,
    find_header,
    header_candidates,
    plain_heading,
    top_rows,
)
from sarsa_tui.worlds.formats.notation import NOTHING
from sarsa_tui.worlds.formats.rows import BLANK, Rows, tidy_names
from sarsa_tui.worlds.formats.text import quoted, text_file

_LONG = {"state": HEADINGS["state"], "action": HEADINGS["action"], "q": "q qvalue value qsa"}
_CORNERS = ("", "q", "qtable", "sa", "stateaction", "states", *HEADINGS["state"].split())
_WANTED = "a Q-table has the columns state, action and q, or state and one for each action"


@dataclass(frozen=True)
class QTable:
    """An entry for each value. States and actions are indices into the names."""

    state_names: list[str]
    action_names: list[str]
    state: Ints
    action: Ints
    q: Floats
    place: Callable[[int], str]  # an entry's line in the file, for a message


def read_q_table(path: str | Path) -> QTable:
    with text_file(path) as text:
        header = find_header(text, _LONG)
        names_both = {"state", "action"} <= set(map(plain_heading, header.headings))
        values = _long(text, header) if len(header.columns) == 3 or names_both else _wide(text)
        pairs = values.state * len(values.action_names) + values.action
        order = np.argsort(pairs, kind="stable")
        for entry in order[1:][np.diff(pairs[order]) == 0][:1]:
            state = quoted(values.state_names[values.state[entry]])
            action = quoted(values.action_names[values.action[entry]])
            raise InputError(f"{values.place(entry)}: state {state} has two values for {action}")
        return values


def _long(text: str, layout: Layout) -> QTable:
    layout.require(tuple(_LONG), _WANTED)
    table = Rows(text, layout, ["q"])
    (states, (state,)), (actions, (action,)) = table.labels("state"), table.labels("action")
    table.refuse_any(state == BLANK, "no state")
    table.refuse_any(action == BLANK, "no action")
    return QTable(states, actions, state, action, table.numbers("q"), table.place)


def _wide(text: str) -> QTable:
    layout = _wide_layout(text)
    fields = list(layout.columns)[1:]
    table = Rows(text, layout, fields)
    row_names, (labels,) = table.labels("state")
    table.refuse_any(labels == BLANK, "the first cell is blank")
    values = np.column_stack([table.numbers(field, may_be_blank=True) for field in fields])
    row, column = np.nonzero(~np.isnan(values))
    headings = tidy_names(layout.headings[layout.columns[field]] for field in fields)
    column_names = list(dict.fromkeys(headings))
    codes = labels[row], np.array(list(map(column_names.index, headings)))[column]

    def place(entry: int) -> str:
        return table.place(int(row[entry]))

    if plain_heading(layout.headings[0]) in ("action", "actions"):  # a column for each state
        return QTable(column_names, row_names, codes[1], codes[0], values[row, column], place)
    return QTable(row_names, column_names, codes[0], codes[1], values[row, column], place)


def _wide_layout(text: str) -> Layout:
    """The header is the line above the first row of values."""
    for mark in DELIMITERS:
        rows = top_rows(text, mark)
        headers = [it for it in header_candidates(text, mark) if it[0] in rows]
        for (line, headings), (below, _) in pairwise(headers):
            corner, cells = plain_heading(headings[0]), rows[below]
            if len(cells) == len(headings) + 1 and corner not in _CORNERS:
                headings = ["", *headings]  # only the actions have a heading
            values = cells[-(len(headings) - 1) :]
            is_header = any(headings[1:]) and not NUMBER.fullmatch(headings[0])
            is_header &= corner in _CORNERS or not all(map(_is_value, headings[1:]))
            if is_header and len(cells) >= len(headings) and all(map(_is_value, values)):
                columns = {f"column {index}": index for index, it in enumerate(headings) if it}
                columns.pop("column 0", None)
                return Layout(mark, line, {"state": 0} | columns, headings)
    raise InputError(f"no header stands above rows of numbers; {_WANTED}")


def _is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) or cell.lower() in NOTHING
