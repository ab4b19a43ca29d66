"""A rectangle of characters to draw on. Text is never markup, and never spills over the edge."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Self
from unicodedata import category

from rich.cells import cell_len, set_cell_size

Span = str | tuple[str, str]  # text, or text and its ink
Click = Callable[[int, int], object]


@dataclass
class Page:
    """The cells of a whole screen. A wide character is followed by an empty cell."""

    chars: list[list[str]]
    inks: list[list[str]]
    shades: list[list[str]]
    targets: list[tuple["Sheet", Click]]


@dataclass(slots=True)
class Sheet:
    page: Page
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        chars, inks, shades = ([[it] * width for _ in range(height)] for it in (" ", "text", ""))
        return cls(Page(chars, inks, shades, []), 0, 0, width, height)

    def part(self, x: int, y: int, width: int = 10**6, height: int = 10**6) -> "Sheet":
        x, y = min(max(x, 0), self.width), min(max(y, 0), self.height)
        width, height = max(min(width, self.width - x), 0), max(min(height, self.height - y), 0)
        return Sheet(self.page, self.left + x, self.top + y, width, height)

    def split_x(self, width: int) -> tuple["Sheet", "Sheet"]:
        """Left and right. A negative width counts from the right."""
        width = width if width >= 0 else self.width + width
        return self.part(0, 0, width=width), self.part(width, 0)

    def split_y(self, height: int) -> tuple["Sheet", "Sheet"]:
        """Top and bottom. A negative height counts from the bottom."""
        height = height if height >= 0 else self.height + height
        return self.part(0, 0, height=height), self.part(0, height)

    def write(self, x: int, y: int, text: str, ink: str = "text") -> int:
        """Returns the column after the text."""
        if not (0 <= y < self.height and 0 <= x < self.width):
            return x + cell_len(text)
        cells = _cells(text)
        if len(cells) > self.width - x:
            cells = _cells(shorten(text, self.width - x))
        place = slice(self.left + x, self.left + x + len(cells))
        self.page.chars[self.top + y][place] = cells
        self.page.inks[self.top + y][place] = [ink] * len(cells)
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
        for row in self.page.shades[self.top : self.top + self.height]:
            row[self.left : self.left + self.width] = [name] * self.width

    def clear(self) -> None:
        self.shade("")
        for y in range(self.height):
            self.write(0, y, " " * self.width)

    def box(self, *title: Span, foot: Iterable[Span] = (), margin: int = 1) -> "Sheet":
        """Draws a frame, and returns its inside."""
        rule = "─" * (self.width - 2)
        for y in range(1, self.height - 1):
            self.write(0, y, "│", "faint")
            self.write(self.width - 1, y, "│", "faint")
        for y, ends, spans in ((self.height - 1, "╰╯", tuple(foot)), (0, "╭╮", title)):
            self.write(0, y, ends[0] + rule + ends[1], "faint")
            if spans:
                self.part(1, y, self.width - 2, 1).line(0, (" ", *spans, " "))
        return self.part(1 + margin, 1, self.width - 2 - 2 * margin, self.height - 2)

    def on_click(self, react: Click) -> None:
        """`react` gets the column and row within this sheet."""
        self.page.targets.append((self, react))


def span_width(spans: Iterable[Span]) -> int:
    return sum(cell_len(span if isinstance(span, str) else span[0]) for span in spans)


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
    cells: list[str] = []
    for char in text:
        char = "?" if category(char) == "Cc" else char  # a terminal would act on it
        if width := cell_len(char):
            cells += [char, ""][:width]
        elif cells and char not in "\u200d\ufe0f":  # these two would change a neighbour's width
            cells[-1] += char
    return cells
