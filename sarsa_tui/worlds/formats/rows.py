"""The rows of a table, read into arrays."""

import csv
import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import count, islice
from typing import Any, NoReturn

import numpy as np

from sarsa_tui.arrays import Bools, Floats, Ints, first_true
from sarsa_tui.errors import InputError
from sarsa_tui.kinds import LARGEST_VALUE
from sarsa_tui.worlds.build import check_size
from sarsa_tui.worlds.formats.columns import NUMERIC, Layout, is_comment, is_empty
from sarsa_tui.worlds.formats.notation import Notation
from sarsa_tui.worlds.formats.quoting import with_brackets_quoted, with_pairs_quoted
from sarsa_tui.worlds.formats.text import lines, quoted

BLANK = -1  # the code of a cell without a name
_BATCH = 500  # rows handled at once: enough to leave the loops to C, few enough to stay in cache
_SAME_NAMES = {"next_state": "state", "next_action": "action"}
_FRACTIONS = ("probability", "eta")  # below 1, so that a mark in them cannot group thousands
_WHOLE = re.compile(r"-?\d+(\.0+)?|-?\d\.\d+e\+\d\d")  # as pandas and numpy.savetxt write 3
_ESCAPED = re.compile(r"^'(?=\s*[=+\-@])")  # how an export keeps a name from being a formula
_TRUTH = dict.fromkeys(("1", "1.0", "true", "yes", "t", "y"), True)
_TRUTH |= dict.fromkeys(("0", "0.0", "false", "no", "f", "n"), False)

_Cells = Sequence[Sequence[str]]  # by column


class Rows:
    """The rows below a header, as an array for each field of the layout.

    The `numeric` fields hold numbers, and the others names. A row may end before its
    `omissible` fields.
    """

    def __init__(
        self, text: str, layout: Layout, numeric: Collection[str], omissible: Collection[str] = ()
    ) -> None:
        self.layout, self.n_rows = layout, 0
        self.commented_rows = 0  # comments that would be valid rows without their #
        mark, self._width = layout.delimiter, len(layout.headings)
        self._numeric = [field for field in layout.columns if field in numeric]
        self._fewest = 1 + max(it for field, it in layout.columns.items() if field not in omissible)
        self._notation = Notation(mark)
        self._codes: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(count().__next__))

        body = text[sum(map(len, islice(lines(text), layout.skipped_lines))) :]
        check_size(0, min(body.count(mark) // (self._width - 1), body.count("\n")))
        body = with_brackets_quoted(body, mark)
        self._body = with_pairs_quoted(body, layout, self._numeric)
        self._has_pairs = self._body is not body
        self._hash_names = _hash_names(self._body, mark)
        self._columns = self._read_if_tidy() or self._read_in_batches()

    def __contains__(self, field: str) -> bool:
        return field in self._columns

    def place(self, row: int) -> str:
        """A row's line, for a message. Lines are counted only now, so that reading stays fast."""
        reader = self._reader()
        with suppress(csv.Error):
            next(islice(filter(self._is_data, reader), row, None), None)
        return f"line {self.layout.skipped_lines + reader.line_num}"

    def refuse(self, row: int, cause: str) -> NoReturn:
        raise InputError(f"{self.place(row)}: {cause}")

    def refuse_any(self, is_faulty: Bools, cause: str) -> None:
        if (row := first_true(is_faulty)) is not None:
            self.refuse(row, cause)

    def numbers(self, field: str, may_be_blank: Bools | bool = False) -> Floats:
        """A blank cell is nan."""
        values = self._columns[field]
        self.refuse_any(np.isnan(values) & ~np.asarray(may_be_blank), "a number is missing")
        self.refuse_any(abs(values) > LARGEST_VALUE, f"numbers must be within ±{LARGEST_VALUE:g}")
        return values

    def labels(self, *fields: str) -> tuple[list[str], list[Ints]]:
        """The names in some columns, and each column as indices into them, or BLANK."""
        spellings = tidy_names(self._codes[_SAME_NAMES.get(fields[0], fields[0])])
        names = list(filter(None, dict.fromkeys(spellings)))
        with suppress(ValueError):
            names = sorted(names, key=int)
        index = dict(zip(names, count(), strict=False)) | {"": BLANK}
        renumbered = np.array([index[name] for name in spellings])
        columns = [renumbered[self._columns[field]] for field in fields]
        if self._has_pairs and fields[0] == "state":
            is_half = np.array([name.isdecimal() for name in [*names, ""]])[columns[0]]
            self.refuse_any(is_half, "other rows seem to hold a state such as 0,1; quote them all")
        return names, columns

    def flags(self, field: str) -> Bools:
        """A blank cell is false."""
        words, (column,) = self.labels(field)
        for index, word in enumerate(words):
            if word.lower() not in _TRUTH:
                self.refuse_any(column == index, f"{quoted(word)} is neither true nor false")
        return np.array([*(_TRUTH[word.lower()] for word in words), False])[column]

    def _read_if_tidy(self) -> dict[str, Any] | None:
        """numpy reads twice as fast as the csv module, but only even rows and plain numbers."""
        body, mark = self._body, self.layout.delimiter
        if mark in "; " or "#" in body or body.count('"') % 2 or not body or body.isspace():
            return None
        types = ["U1"] * self._width  # of a column that is left out, one character is kept
        converters: dict[int | str, Any] = {}
        for field, index in self.layout.columns.items():
            types[index] = "f8" if field in self._numeric else "i4"
            if field not in self._numeric:
                converters[index] = self._code_of(field)
        try:
            table = np.loadtxt(
                lines(body), ",".join(types), comments=None, delimiter=mark,
                converters=converters, ndmin=1, encoding=None, quotechar='"',
            )  # fmt: skip
        except ValueError:
            self._codes.clear()
            return None
        self.n_rows = len(table)
        return {field: table[f"f{index}"].copy() for field, index in self.layout.columns.items()}

    def _read_in_batches(self) -> dict[str, Any]:
        reader, batches = self._reader(), []
        filled = filter(None, reader)
        try:
            while rows := list(islice(filled, _BATCH)):
                batches.append(self._converted(rows))
                # One state may have several spellings, such as '1', ' 1' and '1.0'.
                check_size(len(self._codes["state"]) // 4, self.n_rows)
        except csv.Error as error:
            line = self.layout.skipped_lines + reader.line_num
            raise InputError(f"line {line}: a quotation mark is out of place ({error})") from None
        if not self.n_rows:
            raise InputError("the table has no rows")
        return {
            field: np.concatenate([batch[field] for batch in batches if batch])
            for field in self.layout.columns
        }

    def _reader(self) -> Any:
        mark = self.layout.delimiter
        return csv.reader(lines(self._body), delimiter=mark, skipinitialspace=True, strict=True)

    def _is_data(self, row: list[str]) -> bool:
        cells = [cell.strip() for cell in row]
        if is_empty(cells) or cells == self.layout.headings:
            return False
        return not is_comment(cells) or (cells[0] in self._hash_names and any(cells[1:]))

    def _converted(self, batch: list[list[str]]) -> dict[str, Any]:
        """The batch's arrays. Only a batch with something unusual in it is read row by row."""
        cells = list(zip(*batch, strict=False))
        if set(map(len, batch)) == {self._width} and "#" not in "".join(cells[0]):
            with suppress(InputError):
                numbers = self._numbers(cells)
                if not np.isnan(list(numbers.values())).all(axis=0).any():  # no empty row
                    return numbers | self._names(cells)
        if not (rows := list(self._tidied(batch))):
            return {}
        cells = list(zip(*rows, strict=True))
        try:
            return self._numbers(cells) | self._names(cells)
        except InputError:
            for index, row in enumerate(rows, self.n_rows):
                try:
                    self._numbers([[cell] for cell in row])
                except InputError as error:
                    self.refuse(index, str(error))
            raise

    def _tidied(self, batch: Iterable[list[str]]) -> Iterator[list[str]]:
        """The rows that hold data, padded to the width of the header."""
        index, width = self.n_rows, self._width
        for row in batch:
            if not self._is_data(row):
                self.commented_rows += self._has_numbers(row)
                continue
            if len(row) < self._fewest:
                self.refuse(index, f"expected {width} cells, not {len(row)}")
            if "".join(row[width:]).strip():
                advice = f"a cell that holds {quoted(self.layout.delimiter)} needs quotation marks"
                self.refuse(index, f"expected {width} cells, not {len(row)}; {advice}")
            yield row[:width] + [""] * (width - len(row))
            index += 1

    def _has_numbers(self, row: list[str]) -> bool:
        places = (self.layout.columns[field] for field in self._numeric)
        return len(row) >= self._fewest and all(NUMERIC.fullmatch(row[it]) for it in places)

    def _numbers(self, cells: _Cells) -> dict[str, Any]:
        named = {field: cells[self.layout.columns[field]] for field in self._numeric}
        for field, column in named.items():
            self._notation.learn(column, may_group=field not in _FRACTIONS)
        return {field: self._notation.column(column) for field, column in named.items()}

    def _names(self, cells: _Cells) -> dict[str, Any]:
        """Names are numbered as they are first seen."""
        self.n_rows += len(cells[0])
        return {
            field: array("I", list(map(self._code_of(field), cells[index])))
            for field, index in self.layout.columns.items()
            if field not in self._numeric
        }

    def _code_of(self, field: str) -> Any:
        return self._codes[_SAME_NAMES.get(field, field)].__getitem__


def _hash_names(body: str, mark: str) -> set[str]:
    """The cells that begin with # but cannot be comments, being quoted or not first in a row."""
    if "#" not in body:
        return set()
    mark = re.escape(mark)
    found = re.findall(rf'"(#[^"\n]*)"|[^{mark}\n#]{mark} *(#[^{mark}\n]*)', body)
    return {"".join(groups).strip() for groups in found} - {"#"}


def tidy_names(cells: Iterable[str]) -> list[str]:
    """Names without the padding, escapes and '.0' that programs add in writing a table."""
    # The csv module leaves the quotes on a cell that is padded with tabs.
    names = [name if (name := cell.strip()) == cell else name.strip('"') for cell in cells]
    joined = "".join(names)
    if not joined.isascii():
        names = [unicodedata.normalize("NFC", name) for name in names]
    if "'" in joined:
        names = [_ESCAPED.sub("", name) for name in names]
    filled = list(filter(None, names))
    if "." in joined and all(_WHOLE.fullmatch(it) and float(it).is_integer() for it in filled):
        names = [name and f"{Decimal(name):.0f}" for name in names]
    return names


def first_repeat(keys: Ints) -> int | None:
    """The first row whose key an earlier row has too."""
    is_repeat = np.ones(len(keys), bool)
    is_repeat[np.unique(keys, return_index=True)[1]] = False
    return first_true(is_repeat)
