"""Where a table begins, how it is delimited and what its columns mean."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from statistics import mode

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.formats.text import first_few, lines, quoted

DELIMITERS = ",;\t| "
NUMERIC = re.compile(r"\s*+[-+−]?[.,]?\d[-+\d.,/eE]*+ ?%?\s*+")
_TOP_LINES = 100  # how far down a header is looked for

# The headings that each field may have, as `plain_heading` gives them. The earlier one wins.
HEADINGS = {
    "state": "state idstatefrom fromstate statefrom currentstate from source s st",
    "action": "action idaction a at",
    "next_state": "nextstate idstateto tostate stateto statenext newstate next to target "
    "state' s' sprime snext nexts s2 st1",
    "reward": "reward rewards r rt1 rt",
    "done": "ends terminated done terminal isterminal",
}


@dataclass(frozen=True)
class Layout:
    delimiter: str
    skipped_lines: int  # the header and all that stands above it
    columns: dict[str, int]  # the place of each field that was found
    headings: list[str]  # blank in a table without a header

    @property
    def has_header(self) -> bool:
        return any(self.headings)

    def require(self, fields: tuple[str, ...], advice: str) -> None:
        """Refuses a header that lacks one of the fields, or has a field twice."""
        place, words = f"line {self.skipped_lines}", list(map(plain_heading, self.headings))
        if missing := [quoted(field) for field in fields if field not in self.columns]:
            found = first_few([heading for heading in self.headings if heading], most=10)
            cause = f"no column is called {' or '.join(missing)}; the header has {found}"
            raise InputError(f"{place}: {cause}; {advice}")
        for index in self.columns.values():
            if words[index] and words.count(words[index]) > 1:
                raise InputError(f"{place}: two columns are called {quoted(self.headings[index])}")


def find_header(text: str, headings: Mapping[str, str]) -> Layout:
    """The line that names the most fields or, if none names any, the first with most cells."""

    def score(layout: Layout) -> tuple[int, bool, int]:
        is_spaced = layout.delimiter == " "
        is_prose = is_spaced and len(layout.headings) > 2 * len(layout.columns)
        is_comment = top[layout.skipped_lines - 1].startswith("#")
        width = 0 if layout.columns or is_spaced else len(layout.headings)
        return 0 if is_prose else len(layout.columns), not is_comment, width

    top = top_lines(text)
    layouts = [
        Layout(mark, index, _columns(cells, headings), cells)
        for mark in DELIMITERS
        for index, cells in header_candidates(text, mark)
    ]
    return max(layouts, key=score, default=Layout(",", 1, {}, [""]))


def header_candidates(text: str, mark: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the cells of each line near the top, read as a header."""
    for index, line in enumerate(top_lines(text), 1):
        if mark == " " and re.search("[=:]", line):
            continue
        if '"' not in line:  # the comma of Q(s,a) sets no cells apart
            line = re.sub(r"\w ?\([^()]*\)", lambda found: found[0].replace(mark, "/"), line)
        if any(cells := cells_of(re.sub(r"^# *", "", line) if mark == " " else line, mark)):
            yield index, cells


def top_rows(text: str, mark: str, skipped_lines: int = 0) -> dict[int, list[str]]:
    """The first rows after the skipped lines, by line, without empty ones and comments."""
    numbered = enumerate(top_lines(text, skipped_lines), skipped_lines + 1)
    rows = {index: cells_of(line, mark) for index, line in numbered}
    return {index: it for index, it in rows.items() if not is_empty(it) and not is_comment(it)}


def top_lines(text: str, skipped_lines: int = 0) -> list[str]:
    below = islice(lines(text), skipped_lines, skipped_lines + _TOP_LINES)
    return [line[:10_000] for line in below]


def is_comment(cells: list[str]) -> bool:
    """Whether a row looks like a remark. A state may be called '#1'."""
    return cells[0].startswith("#") and (cells[0][1:2] in " #" or not any(cells[1:]))


def is_empty(cells: list[str]) -> bool:
    """The dashes that underline a typed header count as an empty row."""
    return not any(cell.strip("-:=") for cell in cells)


def cells_of(line: str, mark: str) -> list[str]:
    line = line.strip() if mark == " " else line
    cells = next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def plain_heading(heading: str) -> str:
    """'Next State' is 'nextstate', and 'P(s′|s,a)' is 'p'."""
    return re.sub(r"[(\[].*|[^\w']|_", "", re.sub("[′’]", "'", heading.lower()))


def _columns(cells: list[str], headings: Mapping[str, str]) -> dict[str, int]:
    words = [plain_heading(cell) for cell in cells]
    columns = {}
    for field, names in headings.items():
        if found := [name for name in names.split() if name in words]:
            columns[field] = words.index(found[0])
    is_data = len(columns) < 4 and any(map(NUMERIC.fullmatch, cells))  # as in the row s,a,t,1,0
    return {} if is_data else columns


def headerless(text: str, fields_by_width: Mapping[int, tuple[str, ...]]) -> Layout | None:
    """The layout of rows of names that end in numbers, if their width is one of those given.

    Half the rows may be faulty, so that a typo gets its line and not "unknown format".
    """
    for mark in DELIMITERS:
        rows = top_rows(text, mark)
        lines = [line for line, cells in rows.items() if any(cells[1:])]  # a title fills one cell
        body = [_trimmed(rows[line]) for line in lines[:6]]
        sound = [cells for cells in body if all(map(NUMERIC.fullmatch, _number_cells(cells)))]
        if not sound or 2 * len(sound) < len(body):
            continue
        width = mode(map(len, sound))
        is_heading = len(body[0]) == width and not re.search(r"\d", "".join(_number_cells(body[0])))
        is_statement = mark == " " and re.search("[=:]", "".join(body[0]))
        if width in fields_by_width and not is_heading and not is_statement:
            columns = {field: index for index, field in enumerate(fields_by_width[width])}
            return Layout(mark, lines[0] - 1, columns, [""] * width)
    return None


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(index for index, cell in enumerate(cells) if cell) + 1]


def _number_cells(cells: list[str]) -> list[str]:
    """Those after the state, the action and the next state; in a shorter row, the last."""
    return cells[3:] or cells[-1:]
