"""A rectangle of characters to draw on. Text is never markup, and never spills over the edge."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self
from unicodedata import category

from rich.cells import cell_len, set_cell_size

from sarsa_tui.tui.themes import Span


class Row(NamedTuple):
    """One entry for each column. A wide character is followed by an empty one."""

    chars: list[str]
    inks: list[str]
    shades: list[str]


@dataclass(slots=True)
class Canvas:
    rows: list[Row]  # of the whole pane, shared by all its parts
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        rows = [Row([" "] * width, ["text"] * width, ["plain"] * width) for _ in range(height)]
        return cls(rows, 0, 0, width, height)

    def part(self, x: int, y: int, width: int = 10**6, height: int = 10**6) -> "Canvas":
        x, y = min(max(x, 0), self.width), min(max(y, 0), self.height)
        width, height = max(min(width, self.width - x), 0), max(min(height, self.height - y), 0)
        return Canvas(self.rows, self.left + x, self.top + y, width, height)

    def write(self, x: int, y: int, text: str, ink: str = "text") -> int:
        """Returns the column after the text."""
        cells = _cells(text)
        if 0 <= y < self.height and 0 <= x < self.width:
            if len(cells) > self.width - x:
                cells = _cells(shorten(text, self.width - x))
            row, start = self.rows[self.top + y], self.left + x
            row.chars[start : start + len(cells)] = cells
            row.inks[start : start + len(cells)] = [ink] * len(cells)
        return x + len(cells)

    def line(self, y: int, spans: Iterable[Span], x: int = 0) -> int:
        for span in spans:
            x = self.write(x, y, span) if isinstance(span, str) else self.write(x, y, *span)
        return x

    def right(self, y: int, *spans: Span) -> None:
        self.line(y, spans, max(self.width - span_width(spans), 0))

    def centre(self, y: int, *spans: Span) -> None:
        self.line(y, spans, max((self.width - span_width(spans)) // 2, 0))

    def paragraph(self, y: int, text: str, ink: str = "text") -> int:
        """Returns the row after the text."""
        lines = wrap(text, self.width)
        for row, line in enumerate(lines, y):
            self.write(0, row, " ".join(lines[row - y :]) if row == self.height - 1 else line, ink)
        return y + len(lines)

    def notice(self, text: str) -> None:
        """In the middle, in the place of something that there is no data for."""
        lines = wrap(text, self.width - 2)
        for row, line in enumerate(lines, max((self.height - len(lines)) // 2, 0)):
            self.centre(row, (line, "dim"))

    def shade(self, name: str) -> None:
        for row in self.rows[self.top : self.top + self.height]:
            row.shades[self.left : self.left + self.width] = [name] * self.width


def span_width(spans: Iterable[Span]) -> int:
    return sum([len(_cells(span if isinstance(span, str) else span[0])) for span in spans])


def first_fitting(width: int, *wordings: Sequence[Span]) -> Sequence[Span]:
    """The first wording that fits the width, or else the last."""
    return next((spans for spans in wordings if span_width(spans) <= width), wordings[-1])


def shorten(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 and text.strip() else " " * width


def wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, max(width, 1), break_on_hyphens=False)


def bar(share: float, width: int) -> str:
    """A bar to an eighth of a cell; anything above zero shows."""
    if not share > 0:
        return ""
    whole, rest = divmod(max(round(min(share, 1) * width * 8), 1), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[rest].strip()


@lru_cache(maxsize=4096)
def _cells(text: str) -> list[str]:
    if text.isascii() and text.isprintable():
        return list(text)
    cells: list[str] = []
    for char in text:
        char = "?" if category(char) == "Cc" else char  # a terminal would act on it
        if width := cell_len(char):
            cells += [char, ""][:width]
        elif cells and char not in "\u200d\ufe0f":  # these two would change a neighbour's width
            cells[-1] += char
    return cells
