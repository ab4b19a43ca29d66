"""Tables that drop their least needed columns rather than clip a number."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sarsa_tui.tui.drawing.sheet import Sheet, Span, shorten, span_width


class Column(NamedTuple):
    title: str
    width: int
    cell: Callable[[int], Span]  # from a row's key
    drop: int = 0  # the highest goes first when room is short; 0 always stays
    left: bool = False  # aligned to the left, and shortened as a last resort


def draw_table(sheet: Sheet, columns: Sequence[Column], keys: Sequence[int]) -> None:
    """A header, then a row for each key."""
    columns = _fitting(list(columns), sheet.width)
    spare = sheet.width - sum(column.width for column in columns)
    gap, x = min(max(spare // max(len(columns) - 1, 1), 1), 3), 0
    for column in columns:
        cells = [(column.title, "dim"), *map(column.cell, keys[: max(sheet.height - 1, 0)])]
        for y, cell in enumerate(cells):
            text, ink = (cell, "text") if isinstance(cell, str) else cell
            if column.left:
                sheet.write(x, y, shorten(text, column.width), ink)
            else:
                sheet.write(x + column.width - span_width([text]), y, text, ink)
        x += column.width + gap


def scrolled(first: int, selected: int, count: int, room: int) -> int:
    """The first row to show, moved as little as keeps the selected one and a neighbour in view."""
    edge = 1 if room > 4 else 0
    first = min(max(first, selected - room + 1 + edge), selected - edge)
    return max(min(first, count - room), 0)


def _fitting(columns: list[Column], room: int) -> list[Column]:
    while len(columns) > 1 and sum(column.width + 1 for column in columns) - 1 > room:
        last = max(columns, key=lambda column: column.drop)
        widest = max(columns, key=lambda column: column.left * column.width)
        if widest.left and widest.width > (16 if last.drop else 4):
            narrower = widest._replace(width=widest.width - 1)
            columns[columns.index(widest)] = narrower
        else:
            columns.remove(last if last.drop else columns[-1])
    return columns
