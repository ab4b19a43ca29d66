"""CSV and TSV tables with one row for each outcome."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from typing import Any

import numpy as np

from sarsa_tui.arrays import Ints
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.assume import complete_world, some
from sarsa_tui.worlds.build import Transitions, check_size
from sarsa_tui.worlds.formats.columns import Layout, find_layout, is_comment, plain_heading
from sarsa_tui.worlds.formats.notation import Notation
from sarsa_tui.worlds.formats.text import Likeness, at, lines, quoted
from sarsa_tui.worlds.world import About, World

_BATCH = 500  # rows handled at once: enough to leave the loops to C, few enough to stay in cache
_NUMERIC = ("probability", "reward", "cost")
_TRUTH = dict.fromkeys(("1", "true", "yes", "t"), True)
_TRUTH |= dict.fromkeys(("0", "false", "no", "f", ""), False)


def likeness(head: str) -> Likeness:
    with suppress(InputError):
        find_layout(head)
        return Likeness.SURE
    top = head.split("\n")[:20]
    delimited = sum(bool(re.search("[,;\t]", line)) for line in top)
    return Likeness.SOME if 2 * delimited >= len(top) else Likeness.NONE


def read(text: str, about: About) -> World:
    layout = find_layout(text)
    with at(f"line {layout.skipped_lines}"):
        about = _described(layout, about)
    table = _Table(text, layout)
    if "model" in layout.columns and len(table.labels("model")[0]) > 1:
        raise InputError("the column idoutcome holds several models; keep the rows of one")
    rows = table.transitions()
    return complete_world(rows, about) if layout.has_header else _either_order(rows, about)


def _described(layout: Layout, about: About) -> About:
    columns, headings = layout.columns, layout.headings
    for field in ("state", "action", "next state", "cost" if "cost" in columns else "reward"):
        if field not in columns:
            raise InputError(f"no column is called '{field}'; there are {some(headings)}")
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
        about = about.assuming("Costs are read as negative rewards.")
    if "ends" in columns:
        about = about.assuming(f"The column '{headings[columns['ends']]}' ends episodes.")
    ignored = [
        name for index, name in enumerate(headings) if name and index not in columns.values()
    ]
    return about.assuming(f"Columns left out: {some(ignored)}.") if ignored else about


def _either_order(rows: Transitions, about: About) -> World:
    """Without a header, the probabilities are in the column that sums to 1."""
    swapped = replace(rows, probability=rows.reward, reward=rows.probability)
    worlds, errors = [], []
    for option, order in ((rows, "probability, reward"), (swapped, "reward, probability")):
        said = f"No header: the columns are state, action, next state, {order}."
        try:
            worlds.append(complete_world(option, about.assuming(said)))
        except InputError as error:
            errors.append(error)
    if not worlds:
        raise InputError(f"{errors[0]} (the table has no header; column 5 does not fit either)")
    if len(worlds) == 2 and (rows.probability != rows.reward).any():
        raise InputError("column 4 or 5 could be the probability; add a header that names them")
    return worlds[0]


class _Table:
    """The columns as arrays. Cells that are names are numbered as they are first seen."""

    def __init__(self, text: str, layout: Layout) -> None:
        self.text, self.layout = text, layout
        self.notation = Notation(layout.delimiter)
        self.codes: dict[str, dict[str, int]] = {
            field: defaultdict(count().__next__) for field in layout.columns
        }
        self.codes["next state"] = self.codes["state"]
        self.n_rows = 0
        batches, reader = [], self._reader()
        try:
            while batch := list(islice(filter(any, reader), _BATCH)):
                batches.append(self._converted(batch))
                check_size(len(self.codes["state"]) // 4, self.n_rows)  # spellings may yet merge
        except csv.Error as error:
            line = layout.skipped_lines + reader.line_num
            raise InputError(f"line {line}: a quotation mark is out of place ({error})") from None
        if not self.n_rows:
            raise InputError("the table has no rows")
        filled = [batch for batch in batches if batch]
        self.columns = {
            field: np.concatenate([batch[field] for batch in filled]) for field in layout.columns
        }

    def _reader(self) -> Any:
        body = islice(lines(self.text), self.layout.skipped_lines, None)
        return csv.reader(body, delimiter=self.layout.delimiter, skipinitialspace=True, strict=True)

    def _is_data(self, row: list[str]) -> bool:
        cells = [cell.strip() for cell in row]
        return any(cells) and cells != self.layout.headings and not is_comment(cells)

    def place(self, row: int) -> str:
        """Found by reading again, which spares every sound file the counting."""
        reader = self._reader()
        next(islice(filter(self._is_data, reader), row, None), None)
        return f"line {self.layout.skipped_lines + reader.line_num}"

    def _converted(self, batch: list[list[str]]) -> dict[str, Any]:
        with suppress(ValueError):
            cells = list(zip(*batch, strict=True))
            if len(cells) == len(self.layout.headings) and "#" not in "".join(cells[0]):
                return self._arrays(cells)
        rows = list(self._tidied(batch))
        return self._arrays(list(zip(*rows, strict=True))) if rows else {}

    def _tidied(self, batch: list[list[str]]) -> Iterator[list[str]]:
        """The rows that hold data, all equally long. Refuses the first faulty one."""
        columns, width = self.layout.columns, len(self.layout.headings)
        needed = max(columns.values()) + 1
        for index, row in enumerate(filter(self._is_data, batch), self.n_rows):
            try:
                if len(row) < needed or "".join(row[width:]).strip():
                    raise InputError(f"expected {width} cells, not {len(row)}")
                for field in columns.keys() & _NUMERIC:
                    self.notation.learn((), [row[columns[field]]])
                    self.notation.value(row[columns[field]])
            except InputError as error:
                raise InputError(f"{self.place(index)}: {error}") from None
            yield row[:needed]

    def _arrays(self, cells: Sequence[Sequence[str]]) -> dict[str, Any]:
        named = {field: cells[index] for field, index in self.layout.columns.items()}
        self.notation.learn(named.get("probability", ()), named.get("reward") or named["cost"])
        arrays = {field: self.notation.column(named[field]) for field in _NUMERIC if field in named}
        for field, column in named.items():
            if field not in _NUMERIC:
                arrays[field] = np.fromiter(map(self.codes[field].__getitem__, column), np.int32)
        self.n_rows += len(cells[0])
        return arrays

    def labels(self, *fields: str) -> tuple[list[str], list[Ints]]:
        """The names in some columns, and each column as indices into them."""
        spellings = [_tidy_name(cell) for cell in self.codes[fields[0]]]
        if all(re.fullmatch(r"-?\d{1,18}([.,]0+)?", name) for name in spellings):
            whole = [name if name.isdecimal() else re.sub("[.,].*", "", name) for name in spellings]
            # pandas writes 3.0 for 3, but the cell "3,0" of a grid is a name.
            spellings = whole if "," not in "".join(spellings) else spellings
        names = list(dict.fromkeys(spellings))
        with suppress(ValueError):
            names = sorted(names, key=int)
        index = dict(zip(names, count(), strict=False))
        renumbered = np.array([index[name] for name in spellings])
        columns = [renumbered[self.columns[field]] for field in fields]
        for field, column in zip(fields, columns, strict=True):
            if "" in index and field != "ends" and (column == index[""]).any():
                raise InputError(f"{self.place(int(np.argmax(column == index[''])))}: no {field}")
        return names, columns

    def transitions(self) -> Transitions:
        states, (state, following) = self.labels("state", "next state")
        actions, (action,) = self.labels("action")
        self._check_dead_ends(states, state, following)
        columns = self.columns
        return Transitions(
            states, actions, state, action, following,
            columns.get("probability", np.ones(self.n_rows)),
            columns["reward"] if "reward" in columns else 0.0 - columns["cost"],
            ends=self._ends() if "ends" in columns else None,
            place=self.place,
        )  # fmt: skip

    def _check_dead_ends(self, names: list[str], state: Ints, following: Ints) -> None:
        """A state in other capitals would pass for a terminal one."""
        acts = np.bincount(state, minlength=len(names)) > 0
        dead_ends = {names[end].casefold(): end for end in np.flatnonzero(~acts)}
        for live in np.flatnonzero(acts).tolist() if dead_ends else ():
            if (end := dead_ends.get(names[live].casefold())) is not None:
                cause = f"state {quoted(names[end])} has no rows; did you mean '{names[live]}'?"
                raise InputError(f"{self.place(int(np.argmax(following == end)))}: {cause}")

    def _ends(self) -> Any:
        words, (column,) = self.labels("ends")
        for index, word in enumerate(words):
            if word.lower() not in _TRUTH:
                place = self.place(int(np.argmax(column == index)))
                raise InputError(f"{place}: {quoted(word)} is neither true nor false")
        return np.array([_TRUTH[word.lower()] for word in words])[column]


def _tidy_name(cell: str) -> str:
    name = cell.strip()
    if name != cell:  # the csv module leaves the quotes on a cell that is padded with tabs
        name = name.strip('"')
    return unicodedata.normalize("NFC", name)
