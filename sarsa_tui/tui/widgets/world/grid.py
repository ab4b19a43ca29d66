"""The grid: how large its cells can be, and what stands around them."""

from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from textual.geometry import Offset, Region, Size

from sarsa_tui.arrays import Ints
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting, span_width
from sarsa_tui.tui.widgets.world.cells import StateCell, paint_scenery
from sarsa_tui.tui.widgets.world.scene import Scene
from sarsa_tui.worlds.grid import Grid
from sarsa_tui.worlds.world import World


class GridLayout(NamedTuple):
    pitch: Size  # from a cell to the next
    gap: Size
    margin: Size  # for the row numbers; for the column numbers and the wind
    size: Size  # of the whole grid, which may exceed the room

    @classmethod
    def fitting(cls, grid: Grid, room: Size) -> Self:
        """A character is about twice as high as wide. Cells are wider only to hold numbers."""
        rows, columns = grid.shape
        margin = Size(len(str(rows - 1)) + 1, 1 + any(grid.wind))
        across, down = (room.width - margin.width) // columns, (room.height - margin.height) // rows
        down = min(down, across // 2 + 1, 14) if across >= 4 else 1
        if down <= 1:
            pitch, gap = Size(min(max(across, 2), 3), 1), Size(0, 0)
        else:
            down -= down % 2 if down > 5 else 0  # so that a cell has a middle row
            pitch = Size(min(across, max(5 * down // 2, min(4 * down, 18))), down)
            gap = Size(1 + (pitch.width >= 20), int(down > 3 or (down == 3 and pitch.width < 12)))
        size = Size(margin.width + columns * pitch.width, margin.height + rows * pitch.height)
        return cls(pitch, gap, margin, size.with_height(size.height + (size.height < room.height)))


class GridDrawing:
    """The part of the grid that is in view, from the cell `first` (x is its column) on."""

    def __init__(self, canvas: Canvas, scene: Scene, layout: GridLayout, first: Offset) -> None:
        assert scene.world.grid and scene.world.cells is not None
        self.canvas, self.scene, self.layout = canvas, scene, layout
        self.grid, self.places = scene.world.grid, scene.world.cells
        pitch, _, margin, size = layout
        rows = (canvas.height - margin.height) // pitch.height
        columns = (canvas.width - margin.width) // pitch.width
        self.rows = range(first.y, min(first.y + rows, self.grid.shape[0]))
        self.columns = range(first.x, min(first.x + columns, self.grid.shape[1]))
        spare = canvas.height - margin.height - len(self.rows) * pitch.height
        left = max(canvas.width - size.width, 0) // 2 + margin.width
        self.origin = Offset(left, 1 + (spare + layout.gap.height) // 2)

    def draw(self) -> None:
        scene = self.scene
        self._draw_cells()
        selected = scene.selection.cursor or self.places[scene.selection.state].tolist()
        self._ring(self.region_of(*selected), "┏━┓┃┃┗━┛", "strong")
        if scene.agent is not None:
            self._ring(self.region_of(*self.places[scene.agent].tolist()), "▗▄▖▐▌▝▀▘", "accent")
        self._draw_margins(*selected)
        for state in (*scene.changes, *scene.rewards) if self.layout.gap.height else ():
            if cell := self.region_of(*self.places[state].tolist()):
                width = span_width(tag := scene.tag(state, cell.width))
                x = min(cell.x + (cell.width - width) // 2, self.canvas.width - width)
                self.canvas.line(cell.bottom, tag, max(x, 0))

    def region_of(self, row: int, column: int) -> Region:
        """Empty for a cell that is out of view."""
        if row not in self.rows or column not in self.columns:
            return Region()
        (across, down), gap = self.layout.pitch, self.layout.gap
        x, y = (column - self.columns.start) * across, (row - self.rows.start) * down
        return Region(self.origin.x + x, self.origin.y + y, across - gap.width, down - gap.height)

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        row = self.rows.start + (y - self.origin.y) // self.layout.pitch.height
        column = self.columns.start + (x - self.origin.x) // self.layout.pitch.width
        return (row, column) if row in self.rows and column in self.columns else None

    def state_at(self, x: int, y: int) -> int | None:
        cell = self.cell_at(x, y)
        state = int(_maps(self.scene.world)[0][cell]) if cell else -1
        return state if state >= 0 else None

    def _draw_cells(self) -> None:
        scene, world, (across, down) = self.scene, self.scene.world, self.layout.pitch
        states, symbols = (it[np.ix_(self.rows, self.columns)].ravel() for it in _maps(world))
        greedy = scene.greedy(states.clip(0))
        preferred = scene.preferred(states.clip(0), greedy)

        def paint(index: int, cell: Canvas, is_alternate: bool = False) -> Canvas:
            state, symbol = int(states[index]), chr(symbols[index])
            if state < 0:
                paint_scenery(cell, self.grid, symbol)
            else:
                cell.shade(scene.look(state).shade + (" alternate" if is_alternate else ""))
                pairs = int(greedy[index]), int(preferred[index])
                StateCell(scene, self.grid.tiles[symbol], state, *pairs).paint(cell)
            return cell

        if down > 1:
            for index, (y, x) in enumerate(np.ndindex(len(self.rows), len(self.columns))):
                cell = self.canvas.part(*self.region_of(self.rows[y], self.columns[x]))
                paint(index, cell, y % 2 == 1 and not self.layout.gap.height)
        elif len(states):
            # There may be thousands of these tiny cells, so each kind is painted once and copied.
            kinds = symbols * 16 + np.where(states < 0, 15, scene.colouring.levels[states])
            for pairs in (greedy, preferred):
                kinds = kinds * 16 + np.where(pairs < 0, 15, world.pair_action[pairs])
            marked = [*scene.trail, *scene.route, *world.pair_state[list(scene.inks)], scene.agent]
            is_marked = np.isin(states, [it for it in marked if it is not None])
            kinds = np.where(is_marked, -1 - states, kinds)
            _, firsts, kinds = np.unique(kinds, return_index=True, return_inverse=True)
            painted = np.array(
                [paint(it, Canvas.blank(across, 1)).rows[0] for it in firsts], object
            )
            for y, row in enumerate(kinds.reshape(len(self.rows), -1), self.origin.y):
                for layer, target in enumerate(self.canvas.rows[y]):
                    entries = painted[row, layer].ravel().tolist()
                    target[self.origin.x : self.origin.x + len(entries)] = entries

    def _ring(self, cell: Region, ring: str, ink: str) -> None:
        """In the gaps around a cell. Where there are none, the cell itself lights up."""
        if cell and not self.layout.gap.width:
            self.canvas.rows[cell.y].inks[cell.x : cell.right] = [
                f"{ink} bold reverse"
            ] * cell.width
            return
        for y in cell.line_range:
            self.canvas.write(cell.x - 1, y, ring[3], ink)
            self.canvas.write(cell.right, y, ring[4], ink)
        if cell and self.layout.gap.height:
            for y, edge in ((cell.y - 1, ring[:3]), (cell.bottom, ring[5:])):
                self.canvas.write(cell.x - 1, y, edge[0] + edge[1] * cell.width + edge[2], ink)

    def _draw_margins(self, selected_row: int, selected_column: int) -> None:
        canvas, (pitch, gap, margin, _), origin = self.canvas, self.layout, self.origin
        for y, row in enumerate(self.rows):
            ink = "strong bold" if row == selected_row else "dim"
            middle = origin.y + y * pitch.height + (pitch.height - gap.height) // 2
            canvas.write(origin.x - margin.width, middle, f"{row:>{margin.width - 1}}", ink)
        top, bottom = max(origin.y - 1 - gap.height, 0), origin.y + len(self.rows) * pitch.height
        for x, column in enumerate(self.columns):
            strip = canvas.part(origin.x + x * pitch.width, 0, pitch.width - gap.width)
            number = str(column), "strong bold" if column == selected_column else "dim"
            if len(str(self.grid.shape[1] - 1)) < pitch.width:
                strip.centre(top, number)
            elif column % 5 == 0 and strip.left + len(number[0]) <= canvas.width:
                canvas.write(strip.left, top, *number)
            if wind := self.grid.wind and self.grid.wind[column]:
                text = f"{'⇡' if wind > 0 else '⇣'}{abs(wind)}"
                wordings = [[(it, "tied bold")] for it in (f"wind {text}", text, text[0])]
                strip.centre(bottom, *first_fitting(strip.width, *wordings))


@lru_cache(maxsize=2)
def _maps(world: World) -> tuple[Ints, Ints]:
    """For each cell, its state or −1, and the code of its symbol."""
    assert world.grid and world.cells is not None
    states = np.full(world.grid.shape, -1)
    states[tuple(world.cells[: world.n_states].T)] = np.arange(world.n_states)
    codes = np.frombuffer("".join(world.grid.rows).encode("utf-32-le"), "<u4")
    return states, codes.reshape(states.shape).astype(int)
