"""A table of any length. Only the rows in view are ever written out, which DataTable cannot do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message

from sarsa_tui.arrays import Ints
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.columns import Column, draw_table
from sarsa_tui.tui.messages import Select
from sarsa_tui.tui.widgets.pane import Pane


class Table(Pane):
    """Call `fill`, or override `draw` and call `draw_rows` from it."""

    BINDINGS = [
        Binding("up", "move(-1)", "Row above", show=False),
        Binding("down", "move(1)", "Row below", show=False),
        Binding("pageup", "page(-1)", "Page above", show=False),
        Binding("pagedown", "page(1)", "Page below", show=False),
        Binding("home", "page(-1000000)", "First row", show=False),
        Binding("end", "page(1000000)", "Last row", show=False),
    ]
    SELECTS = ""  # "state" or "pair", if that is what a key is; otherwise it posts Chosen

    @dataclass
    class Chosen(Message):
        key: int

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._columns: Sequence[Column] = ()
        self._placed: list[tuple[int, Column]] = []
        self._keys: Ints = np.zeros(0, int)
        self._visible: list[int] = []
        self._selected: int | None = None
        self._followed: int | None = None

    def fill(self, columns: Sequence[Column], keys: Any, selected: int | None = None) -> None:
        self._columns, self._keys, self._selected = columns, np.asarray(keys, int), selected
        self._has_data = True
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        self.draw_rows(canvas, self._columns, self._keys, self._selected)

    def draw_rows(
        self, canvas: Canvas, columns: Sequence[Column], keys: Any, selected: int | None = None
    ) -> list[int]:
        """Returns the keys in view. It scrolls to the selected one when that changes."""
        self._keys, self._selected = np.asarray(keys, int), selected
        room, row = max(canvas.height - 1, 0), self._row_of(selected)
        self.virtual_size = Size(0, len(canvas.rows) + len(keys) - room)
        if row is not None and self._followed != selected:
            self._followed = selected
            self.move_view(y=scrolled(self.scroll_offset.y, row, len(keys), room))
        first = self.scroll_offset.y
        self._visible = visible = self._keys[first : first + room].tolist()
        if selected in visible:
            canvas.part(0, 1 + visible.index(selected), height=1).shade("selected")
        width = canvas.width - (len(keys) > room)  # no text touches the scroll bar
        self._placed = draw_table(canvas.part(0, 0, width), columns, visible)
        return visible

    def explain(self, x: int, y: int) -> str | None:
        column = self.column_at(x)
        return column.help if column else None

    def column_at(self, x: int) -> Column | None:
        return next((it for start, it in self._placed if start <= x < start + it.width), None)

    def key_at(self, y: int) -> int | None:
        return self._visible[y - 1] if 0 < y <= len(self._visible) else None

    def clicked(self, x: int, y: int) -> None:
        if (key := self.key_at(y)) is not None:
            self._choose(key)

    def _choose(self, key: int) -> None:
        self._selected = key  # a second key may come before the next frame
        self.post_message(Select(**{self.SELECTS: key}) if self.SELECTS else self.Chosen(key))

    def action_move(self, by: int) -> None:
        if self._has_data and not self._rows:  # a key typed ahead must find the rows too
            self.draw(Canvas.blank(*self.app.size))
        if len(self._keys):
            row = self._row_of(self._selected)
            row = 0 if row is None else min(max(row + by, 0), len(self._keys) - 1)
            self._choose(int(self._keys[row]))

    def action_page(self, by: int) -> None:
        self.action_move(by * max(self.size.height - 1, 1))

    def _row_of(self, key: int | None) -> int | None:
        rows = np.flatnonzero(self._keys == (-1 if key is None else key))
        return int(rows[0]) if len(rows) else None


def scrolled(first: int, selected: int, count: int, room: int) -> int:
    """The first row to show, moved as little as keeps the selected one and a neighbour in view."""
    edge = 1 if room > 4 else 0
    first = min(max(first, selected - room + 1 + edge), selected - edge)
    return max(min(first, count - room), 0)
