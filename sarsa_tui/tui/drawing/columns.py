"""Tables that drop their least needed columns rather than clip a number."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sarsa_tui.tui.drawing.canvas import Canvas, span_width
from sarsa_tui.tui.themes import Span

_NAME_WIDTH, _LEAST_NAME_WIDTH = 16, 4  # before, and after, all optional columns are dropped


class Column(NamedTuple):
    title: str
    cell: Callable[[int], Span | list[Span]]  # from a row's key
    width: int = 0  # 0: that of the widest cell in view
    drop: int = 0  # the highest goes first when room is short; 0 always stays
    left: bool = False  # aligned to the left; if measured, it is a name and can be shortened
    help: str = ""
    grow: bool = False  # takes the room that the others leave


def draw_table(
    canvas: Canvas, columns: Sequence[Column], keys: Sequence[int]
) -> list[tuple[int, Column]]:
    """A header, then a row for each key. Returns the columns as drawn, and where each begins."""
    keys = keys[: max(canvas.height - 1, 0)]
    kept, widths = _fit(list(columns), keys, canvas.width)
    spare, gaps = canvas.width - sum(widths), max(len(kept) - 1, 1)
    gap = min(max(spare // gaps, 1), 2 if any(it.grow for it in kept) else 4)
    placed, x = [], 0
    for column, width in zip(kept, widths, strict=True):
        area = canvas.part(x, 0, width + spare - gap * gaps if column.grow else width)
        for y, cell in enumerate([(column.title, "dim"), *map(column.cell, keys)]):
            if cell and column.left:
                area.line(y, _spans(cell))
            elif cell:
                area.right(y, *_spans(cell))
        placed.append((x, column._replace(width=area.width)))
        x += area.width + gap
    return placed


def _fit(kept: list[Column], keys: Sequence[int], room: int) -> tuple[list[Column], list[int]]:
    def widest(column: Column) -> int:
        return max((span_width(_spans(column.cell(key))) for key in keys), default=0)

    widths = [max(span_width([it.title]), it.width or widest(it)) for it in kept]
    while len(kept) > 1 and sum(widths) + len(kept) - 1 > room:
        last = max(range(len(kept)), key=lambda n: (kept[n].drop, n))
        names = [widths[n] if it.left and not it.width else 0 for n, it in enumerate(kept)]
        if max(names) > (_NAME_WIDTH if kept[last].drop else _LEAST_NAME_WIDTH):
            widths[names.index(max(names))] = min(max(names) - 1, room)
        else:
            del kept[last], widths[last]
    return kept, widths


def _spans(cell: Span | list[Span]) -> list[Span]:
    return cell if isinstance(cell, list) else [cell]
