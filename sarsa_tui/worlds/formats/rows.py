"""The rows of a table, read into arrays."""

import csv
import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from typing import Any

import numpy as np

from sarsa_tui.arrays import Ints
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.build import check_size
from sarsa_tui.worlds.formats.columns import (
    Layout,
    is_comment,
)
from sarsa_tui.worlds.formats.notation import Notation
from sarsa_tui.worlds.formats.text import blocks, lines

_BATCH = 500  # rows handled at once: enough to leave the loops to C, few enough to stay in cache
_NUMERIC = ("probability", "reward", "cost")
_WHOLE = re.compile(r"-?\d+(\.0+)?")

_Cells = Sequence[Sequence[str]]  # by column


class Rows:
    """The columns as arrays. Cells that are names are numbered as they are first seen."""

    def __init__(self, text: str, layout: Layout) -> None:
        self.text, self.layout = text, layout
        self.notation = Notation(layout.delimiter)
        self.codes: dict[str, dict[str, int]] = {
            field: defaultdict(count().__next__) for field in layout.columns
        }
        self.codes["next state"] = self.codes["state"]
        self.n_rows = 0
        marks = text.count(layout.delimiter) // (len(layout.headings) - 1)
        check_size(0, min(marks, text.count("\n") - layout.skipped_lines))  # before the slow part
        batches = []
        for cells, rows in self._batches():
            batches.append(self._converted(cells, rows))
            check_size(len(self.codes["state"]) // 4, self.n_rows)  # spellings may yet merge
        if not self.n_rows:
            raise InputError("the table has no rows")
        filled = [batch for batch in batches if batch]
        self.columns = {
            field: np.concatenate([batch[field] for batch in filled]) for field in layout.columns
        }

    def _batches(self) -> Iterator[tuple[_Cells, Iterable[list[str]]]]:
        """Some rows at a time: by column if all are equally long, and by row."""
        text, mark, width = self.text, self.layout.delimiter, len(self.layout.headings)
        start = sum(map(len, islice(lines(text), self.layout.skipped_lines)))
        if mark != " " and text.find('"', start) < 0:  # then splitting is thrice as fast
            for block in blocks(text, start):
                yield _split(block, mark, width), (line.split(mark) for line in lines(block))
            return
        reader = self._reader()
        try:
            while rows := list(islice(reader, _BATCH)):
                is_even = set(map(len, rows)) == {width}
                yield list(zip(*rows, strict=True)) if is_even else [], rows
        except csv.Error as error:
            line = self.layout.skipped_lines + reader.line_num
            raise InputError(f"line {line}: a quotation mark is out of place ({error})") from None

    def _reader(self) -> Any:
        body = islice(lines(self.text), self.layout.skipped_lines, None)
        return csv.reader(body, delimiter=self.layout.delimiter, skipinitialspace=True, strict=True)

    def _is_data(self, row: list[str]) -> bool:
        cells = [cell.strip() for cell in row]
        return any(cells) and cells != self.layout.headings and not is_comment(cells)

    def place(self, row: int) -> str:
        """Found by reading again, which spares every sound file the counting."""
        reader = self._reader()
        with suppress(csv.Error):
            next(islice(filter(self._is_data, reader), row, None), None)
        return f"line {self.layout.skipped_lines + reader.line_num}"

    def _converted(self, cells: _Cells, batch: Iterable[list[str]]) -> dict[str, Any]:
        if cells and "#" not in "".join(cells[0]):
            with suppress(InputError):
                return self._arrays(cells)
        rows = list(self._tidied(batch))
        return self._arrays(list(zip(*rows, strict=True))) if rows else {}

    def _tidied(self, batch: Iterable[list[str]]) -> Iterator[list[str]]:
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

    def _arrays(self, cells: _Cells) -> dict[str, Any]:
        named = {field: cells[index] for field, index in self.layout.columns.items()}
        self.notation.learn(named.get("probability", ()), named.get("reward") or named["cost"])
        arrays: dict[str, Any] = {
            field: self.notation.column(named[field]) for field in _NUMERIC if field in named
        }
        for field, column in named.items():
            if field not in _NUMERIC:
                arrays[field] = array("I", list(map(self.codes[field].__getitem__, column)))
        self.n_rows += len(cells[0])
        return arrays

    def labels(self, *fields: str) -> tuple[list[str], list[Ints]]:
        """The names in some columns, and each column as indices into them."""
        spellings = [_tidy_name(cell) for cell in self.codes[fields[0]]]
        if "." in "".join(spellings) and all(map(_WHOLE.fullmatch, spellings)):
            spellings = [name.partition(".")[0] for name in spellings]  # pandas writes 3 as 3.0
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


def _tidy_name(cell: str) -> str:
    name = cell.strip()
    if name != cell:  # the csv module leaves the quotes on a cell that is padded with tabs
        name = name.strip('"')
    return unicodedata.normalize("NFC", name)


def _split(block: str, mark: str, width: int) -> _Cells:
    """The columns of some lines without quotes; none unless every line has `width` cells."""
    block = block.rstrip("\n") + "\n"
    *flat, _ = block.replace("\n", f"{mark}\n{mark}").split(mark)
    *columns, ends = (flat[index :: width + 1] for index in range(width + 1))
    return columns if ends == ["\n"] * block.count("\n") else []
