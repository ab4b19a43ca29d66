"""Where a table of transitions begins, how it is delimited and what its columns mean."""

import csv
import re
from dataclasses import dataclass
from itertools import islice

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.formats.text import lines

# In lower case, without spaces or underscores. Of two columns, the earlier name here wins.
_NAMES = {
    "state": "state idstatefrom fromstate statefrom currentstate from source s",
    "action": "action idaction a",
    "next state": "nextstate idstateto tostate stateto statenext newstate next to target "
    "state' s' sprime snext nexts s2",
    "probability": "probability transitionprobability prob proba pr p t",
    "reward": "reward rewards r",
    "cost": "cost",
    "ends": "ends terminated done terminal isterminal",
    "model": "idoutcome",
}
_DELIMITERS = ",;\t| "
_TITLE_LINES = 100
_NUMBER = re.compile(r"\s*+[-+−]?[.,]?\d[-+\d.,/eE]*+ ?%?\s*+")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    skipped_lines: int
    columns: dict[str, int]
    headings: list[str]  # blank in a table without a header

    @property
    def has_header(self) -> bool:
        return any(self.headings)


def find_layout(text: str) -> Layout:
    top = [line[:10_000] for line in islice(lines(text), _TITLE_LINES)]
    splits = {mark: [_cells(line, mark) for line in top] for mark in _DELIMITERS}
    headers = [
        Layout(mark, index + 1, _columns(cells), cells)
        for mark, rows in splits.items()
        for index, cells in enumerate(rows)
        if mark != " " or (len(cells) < 8 and not re.search("[#=:]", top[index]))
    ]
    best = max(headers, key=lambda layout: len(layout.columns))
    if len(best.columns) >= 3:
        return best
    for mark in _DELIMITERS[:3]:
        rows = [cells for cells in splits[mark] if any(cells) and not is_comment(cells)]
        if rows and all(map(_is_transition, rows[:5])):
            columns = dict(zip(_NAMES, range(5), strict=False))
            return Layout(mark, 0, columns, [""] * 5)
    raise InputError(
        "not a table of transitions: it needs a header with the columns "
        "state, action, next_state, probability and reward"
    )


def has_rows(text: str, layout: Layout) -> bool:
    below = islice(lines(text), layout.skipped_lines, layout.skipped_lines + 10)
    rows = [_cells(line[:10_000], layout.delimiter) for line in below]
    return any(
        len(cells) >= len(layout.columns) and any(map(_NUMBER.fullmatch, cells)) for cells in rows
    )


def is_comment(cells: list[str]) -> bool:
    """Whether a row is a remark, and not a transition from a state such as '#1'."""
    return cells[0].startswith("#") and (cells[0][1:2] in " #" or not any(cells[1:]))


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _columns(headings: list[str]) -> dict[str, int]:
    words = [plain_heading(heading) for heading in headings]
    columns = {}
    for field, names in _NAMES.items():
        if found := [name for name in names.split() if name in words]:
            columns[field] = words.index(found[0])
    return columns


def plain_heading(heading: str) -> str:
    """'Next State' is 'nextstate', and 'P(s′|s,a)' is 'p'."""
    return re.sub(r"[(\[].*|[^\w']|_", "", re.sub("[′’]", "'", heading.lower()))


def _is_transition(cells: list[str]) -> bool:
    has_numbers = len(cells) == 5 and all(map(_NUMBER.fullmatch, cells[3:]))
    return has_numbers and not {"_", ".", "#"} & set(cells)  # those make it a grid
