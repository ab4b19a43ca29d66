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
    NUMERIC,
    Layout,
    find_header,
    header_candidates,
    plain_heading,
    top_rows,
)
from sarsa_tui.worlds.formats.rows import BLANK, Rows, first_repeat, tidy_names
from sarsa_tui.worlds.formats.text import quoted, text_file

_LONG = {"state": HEADINGS["state"], "action": HEADINGS["action"], "q": "q qvalue value qsa"}
# What a wide table may have in its top left cell.
_CORNERS = ["", *f"q qtable sa stateaction states action actions {HEADINGS['state']}".split()]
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
        named = _LONG.keys() & map(plain_heading, header.headings)
        values = _long(text, header) if len(header.columns) == 3 or len(named) > 1 else _wide(text)
        entry = first_repeat(values.state * len(values.action_names) + values.action)
        if entry is not None:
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

    corner = plain_heading(layout.headings[layout.columns["state"]])
    if corner in ("action", "actions"):  # a column for each state
        return QTable(column_names, row_names, codes[1], codes[0], values[row, column], place)
    return QTable(row_names, column_names, codes[0], codes[1], values[row, column], place)


def _wide_layout(text: str) -> Layout:
    """The header is the widest line that names the columns and stands above a row of values."""
    layouts = []
    for mark in DELIMITERS:
        rows = top_rows(text, mark)
        candidates = [it for it in header_candidates(text, mark) if it[0] in rows]
        for (line, headings), (below, _) in pairwise(candidates):
            cells, has_corner = rows[below], plain_heading(headings[0]) in _CORNERS
            if len(cells) == len(headings) + 1 and not has_corner:
                headings = ["", *headings]  # only the actions have a heading
            is_header = has_corner or not any(map(NUMERIC.fullmatch, headings))
            if is_header and len(cells) >= len(headings) and any(map(NUMERIC.fullmatch, cells[1:])):
                first = 0 if cells[0] else 1  # rows typed as | a | 1 | begin with a blank cell
                columns = {str(at): at for at, it in enumerate(headings) if at > first and it}
                layouts.append(Layout(mark, line, {"state": first} | columns, headings))
                break
    layout = max(layouts, key=lambda it: len(it.columns), default=None)
    if layout is None or len(layout.columns) < 2:
        raise InputError(f"no header stands above rows of numbers; {_WANTED}")
    return layout
