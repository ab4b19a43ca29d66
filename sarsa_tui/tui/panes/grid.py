"""The grid: how large its cells can be, and which of them are in view."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sarsa_tui.arrays import Ints
from sarsa_tui.tui.drawing.sheet import Sheet
from sarsa_tui.tui.drawing.table import scrolled
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.panes.cells import Painter
from sarsa_tui.worlds.world import World


class CellSize(NamedTuple):
    width: int
    height: int
    gap_x: int
    gap_y: int


def cell_size(shape: tuple[int, int], width: int, height: int) -> CellSize:
    across, down = min((width + 1) // shape[1], 20), min((height + 1) // shape[0], 6)
    gap_x, gap_y = int(across >= 4), int(across >= 4 and (down >= 4 or (down == 3 and across < 10)))
    across, down = (across if gap_x else width // shape[1]), (down if gap_y else height // shape[0])
    across = max(min(across - gap_x, 5 * down), 2)
    down = max(min(down - gap_y, (across + 1) // 2), 1)
    if across >= 9 and down >= 3:  # odd sizes have a middle
        across, down = across - 1 + across % 2, down - 1 + down % 2
    return CellSize(across, down, gap_x, gap_y)


@lru_cache(maxsize=1)
def _state_map(world: World) -> Ints:
    """The state in each cell, or −1."""
    assert world.grid and world.cells is not None
    states = np.full(world.grid.shape, -1)
    states[tuple(world.cells[: world.n_states].T)] = np.arange(world.n_states)
    return states


class GridPane:
    """Remembers how far it is scrolled."""

    def __init__(self) -> None:
        self._first = [0, 0]

    def draw(self, sheet: Sheet, frame: Frame, focus: Focus) -> None:
        world, grid = frame.world, frame.world.grid
        assert grid and world.cells is not None
        size, states = cell_size(grid.shape, sheet.width, sheet.height), _state_map(world)
        pitch = size.height + size.gap_y, size.width + size.gap_x
        room = (sheet.height + size.gap_y) // pitch[0], (sheet.width + size.gap_x) // pitch[1]
        marked = focus.cursor or tuple(world.cells[focus.state].tolist())
        self._first = list(map(scrolled, self._first, marked, grid.shape, room))
        rows, columns = (
            range(first, min(first + fits, count))
            for first, fits, count in zip(self._first, room, grid.shape, strict=True)
        )
        area = sheet.part(
            (sheet.width + size.gap_x - len(columns) * pitch[1]) // 2,
            (sheet.height + size.gap_y - len(rows) * pitch[0]) // 2,
        )
        painter = Painter(frame, focus)
        for y, row in enumerate(rows):
            for x, state in enumerate(states[row, columns.start : columns.stop].tolist()):
                cell = area.part(x * pitch[1], y * pitch[0], size.width, size.height)
                symbol, is_marked = grid.rows[row][columns[x]], (row, columns[x]) == marked
                painter.paint(cell, state, symbol, grid.tiles[symbol], is_marked)

        def select(x: int, y: int) -> None:
            row, column = rows[y // pitch[0]], columns[x // pitch[1]]
            if focus.cursor:
                focus.cursor = row, column
            if states[row, column] >= 0:
                focus.select(int(states[row, column]))

        area.part(0, 0, len(columns) * pitch[1], len(rows) * pitch[0]).on_click(select)
