"""Tables that drop their least needed columns rather than clip a number."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sarsa_tui.tui.drawing.canvas import Canvas, span_width
from sarsa_tui.tui.themes import Span


class Column(NamedTuple):
    title: str
    cell: Callable[[int], Span | list[Span]]  # from a row's key
    width: int = 0  # 0: that of the widest cell in view
    drop: int = 0  # the highest goes first when room is short; 0 always stays
    left: bool = False  # aligned to the left; if measured, it is shortened as a last resort
    help: str = ""
    grow: bool = False  # takes the room that the others leave


def draw_table(
    canvas: Canvas, columns: Sequence[Column], keys: Sequence[int]
) -> list[tuple[int, Column]]:
    """A header, then a row for each key. Returns the columns as drawn, and where each begins."""
    keys = keys[: max(canvas.height - 1, 0)]
    placed = place_columns(columns, keys, canvas.width)
    for x, column in placed:
        area = canvas.part(x, 0, column.width)
        for y, cell in enumerate([(column.title, "dim"), *map(column.cell, keys)]):
            if column.left:
                area.line(y, _spans(cell))
            else:
                area.right(y, *_spans(cell))
    return placed


def place_columns(
    columns: Sequence[Column], keys: Sequence[int], room: int
) -> list[tuple[int, Column]]:
    kept = list(columns)
    widths = [max(span_width([it.title]), it.width or _widest(it, keys)) for it in kept]
    while len(kept) > 1 and (excess := sum(widths) + len(kept) - 1 - room) > 0:
        last = max(range(len(kept)), key=lambda n: (kept[n].drop, n))
        name = max(
            range(len(kept)), key=lambda n: widths[n] if kept[n].left and not kept[n].width else 0
        )
        shortest = 16 if kept[last].drop else 4
        if kept[name].left and not kept[name].width and widths[name] > shortest:
            widths[name] -= min(excess, max((widths[name] - shortest) // 4, 1))
        else:
            del kept[last], widths[last]
    spare, gaps = room - sum(widths), max(len(kept) - 1, 1)
    grows = any(column.grow for column in kept)
    gap = min(max(spare // gaps, 1), 2 if grows else 4)
    placed, x = [], 0
    for column, width in zip(kept, widths, strict=True):
        width += spare - gap * gaps if column.grow else 0
        placed.append((x, column._replace(width=width)))
        x += width + gap
    return placed


def _widest(column: Column, keys: Sequence[int]) -> int:
    return max((span_width(_spans(column.cell(key))) for key in keys), default=0)


def _spans(cell: Span | list[Span]) -> list[Span]:
    return cell if isinstance(cell, list) else [cell]
