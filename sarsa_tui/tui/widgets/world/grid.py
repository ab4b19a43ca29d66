"""The grid: how large its cells can be, and what stands around them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from textual.geometry import Offset, Region, Size

from sarsa_tui.arrays import Ints
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting, span_width
from sarsa_tui.tui.widgets.world import cells
from sarsa_tui.tui.widgets.world.scene import AGENT_INK, Scene
from sarsa_tui.worlds.grid import Grid
from sarsa_tui.worlds.moves import ARROWS
from sarsa_tui.worlds.world import World

_AGENT_RING = "▗▄▖▐▌▝▀▘"
_SELECTION_RING = "┏━┓┃┃┗━┛"


class GridLayout(NamedTuple):
    pitch: Size  # from a cell to the next
    gap: Size
    margin: Size  # for the row numbers; for the column numbers and the wind
    size: Size  # of the whole grid, which may exceed the room

    @classmethod
    def fitting(cls, grid: Grid, room: Size) -> "GridLayout":
        """A character is about twice as high as wide. Cells are wider only to hold numbers."""
        rows, columns = grid.shape
        margin = Size(len(str(rows - 1)) + 1, 1 + any(grid.wind))
        across, down = (room.width - margin.width) // columns, (room.height - margin.height) // rows
        down = max(min(down, across // 2 + 1, 12), 1) if across >= 4 else 1
        across = max(min(across, max(5 * down // 2, min(4 * down, 16)) if down > 1 else 3), 2)
        gap = (
            Size(0, 0)
            if down == 1
            else Size(1 + (across >= 20), int(down >= 4 or (down == 3 and across < 8)))
        )
        size = Size(margin.width + columns * across, margin.height + rows * down)
        return cls(Size(across, down), gap, margin, size)


class GridDrawing:
    """The part of the grid that is in view, from the cell `first` (x is its column) on."""

    def __init__(self, canvas: Canvas, scene: Scene, layout: GridLayout, first: Offset) -> None:
        assert scene.world.grid
        self.scene, self.grid, self.layout = scene, scene.world.grid, layout
        pitch, _, margin, size = layout
        self.canvas = canvas
        self.origin = Offset(
            max(canvas.width - size.width, 0) // 2 + margin.width,
            max(canvas.height - size.height, 0) // 2 + 1,
        )
        rows, columns = (
            (canvas.height - margin.height) // pitch.height,
            (canvas.width - margin.width) // pitch.width,
        )
        self.rows = range(first.y, min(first.y + rows, self.grid.shape[0]))
        self.columns = range(first.x, min(first.x + columns, self.grid.shape[1]))

    def draw(self) -> None:
        scene, world = self.scene, self.scene.world
        assert world.cells is not None
        states = _state_map(world)[
            self.rows.start : self.rows.stop, self.columns.start : self.columns.stop
        ]
        greedy = scene.greedy(states.ravel().clip(0)).reshape(states.shape)
        (self._draw_arrows if self.layout.pitch.height == 1 else self._draw_cells)(states, greedy)
        selected = scene.selection.cursor or tuple(world.cells[scene.selection.state].tolist())
        self._ring(selected, _SELECTION_RING, "strong")
        if scene.agent is not None:
            self._ring(tuple(world.cells[scene.agent].tolist()), _AGENT_RING, "accent")
        self._draw_margins(selected)
        for state, spans in scene.notes.items() if self.layout.pitch.height > 1 else ():
            if region := self.region_of(*world.cells[state].tolist()):
                spans = spans[:1]
                x = region.x + (region.width - span_width(spans)) // 2
                y = region.bottom if region.bottom < self.canvas.height else region.y - 1
                self.canvas.line(y, spans, max(min(x, self.canvas.width - span_width(spans)), 0))

    def region_of(self, row: int, column: int) -> Region | None:
        if row not in self.rows or column not in self.columns:
            return None
        (across, down), gap = self.layout.pitch, self.layout.gap
        x, y = (column - self.columns.start) * across, (row - self.rows.start) * down
        return Region(self.origin.x + x, self.origin.y + y, across - gap.width, down - gap.height)

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        row = self.rows.start + (y - self.origin.y) // self.layout.pitch.height
        column = self.columns.start + (x - self.origin.x) // self.layout.pitch.width
        return (row, column) if row in self.rows and column in self.columns else None

    def state_at(self, x: int, y: int) -> int | None:
        cell = self.cell_at(x, y)
        state = int(_state_map(self.scene.world)[cell]) if cell else -1
        return state if state >= 0 else None

    def _draw_cells(self, states: Ints, greedy: Ints) -> None:
        for (y, x), state in np.ndenumerate(states):
            row, column = self.rows[y], self.columns[x]
            cell, tile = (
                self.canvas.part(*self.region_of(row, column) or Region()),
                self.grid.tile(row, column),
            )
            if state < 0:
                cells.paint_scenery(cell, self.grid, self.grid.rows[row][column])
                continue
            shade = self.scene.look(state).shade
            cell.shade(f"{shade} alternate" if row % 2 and not self.layout.gap.height else shade)
            cells.paint_state(cell, self.scene, int(state), int(greedy[y, x]), tile)

    def _draw_arrows(self, states: Ints, greedy: Ints) -> None:
        """Cells of one row's height. There may be thousands, so they are filled in as arrays."""
        scene, world, across = self.scene, self.scene.world, self.layout.pitch.width
        arrows = np.array([*(ARROWS[name] for name in world.action_names), "·"], object)
        looks = np.array(scene.colouring.looks, object)[scene.colouring.levels[states]]
        chars, inks, shades = block = np.empty((3, *states.shape, across), object)
        chars[:], inks[:], shades[:] = " ", "text", looks[..., 2:]
        chars[..., -2] = arrows[np.where(greedy < 0, -1, world.pair_action[greedy])]
        chars[..., -1], inks[..., -1] = (
            np.where(looks[..., 0] == "…", " ", looks[..., 0]),
            looks[..., 1],
        )
        symbols = np.array(
            [list(self.grid.rows[row][self.columns.start : self.columns.stop]) for row in self.rows]
        )
        for symbol, tile in self.grid.tiles.items():
            sample = Canvas.blank(across, 1)
            cells.paint_scenery(sample, self.grid, symbol)
            block[:, (symbols == symbol) & (states < 0)] = np.array(sample.rows[0], object)[:, None]
            if tile.start:
                chars[(symbols == symbol) & (states >= 0), 0 if across > 2 else -1] = "S"
        for y, row in enumerate(self.canvas.rows[self.origin.y : self.origin.y + len(self.rows)]):
            for target, source in zip(row, block[:, y].reshape(3, -1).tolist(), strict=True):
                target[self.origin.x : self.origin.x + len(source)] = source
        self._mark_arrows(states, greedy)

    def _mark_arrows(self, states: Ints, greedy: Ints) -> None:
        scene, world = self.scene, self.scene.world
        assert world.cells is not None
        inks = dict.fromkeys(scene.trail, "accent bold") | dict.fromkeys(scene.route, AGENT_INK)
        terms = {int(world.pair_state[pair]): pair for pair in scene.terms}
        is_marked = np.isin(states, [*inks, *terms]) | bool(scene.exact)
        for y, x in np.argwhere((states >= 0) & is_marked).tolist():
            state, cell = int(states[y, x]), self.region_of(self.rows[y], self.columns[x])
            assert cell
            pair = terms.get(state, int(greedy[y, x]))
            ink = scene.terms.get(pair, inks.get(state, "text"))
            mark, mark_ink = cells.mark(scene, state, int(greedy[y, x]))
            self.canvas.write(cell.right - 2, cell.y, cells.arrow(scene, state, pair)[0], ink)
            self.canvas.write(cell.right - 1, cell.y, mark[:1].replace("…", ""), mark_ink)

    def _ring(self, cell: tuple[int, ...], ring: str, ink: str) -> None:
        """In the gaps around a cell, as far as there are any."""
        canvas, region = self.canvas, self.region_of(*cell)
        if not region:
            return
        if not self.layout.gap.width:
            chars, inks, _ = canvas.rows[region.y]
            inks[region.x : region.right] = [f"{ink} bold reverse"] * region.width
            if ring is _AGENT_RING:
                chars[region.right - 1] = "●"
            return
        for y in region.line_range:
            canvas.write(region.x - 1, y, ring[3], ink)
            canvas.write(region.right, y, ring[4], ink)
        for y, (left, edge, right) in (
            ((region.y - 1, ring[:3]), (region.bottom, ring[5:])) if self.layout.gap.height else ()
        ):
            canvas.write(region.x - 1, y, left + edge * region.width + right, ink)

    def _draw_margins(self, selected: tuple[int, ...]) -> None:
        canvas, (pitch, gap, margin, _), origin = self.canvas, self.layout, self.origin
        for y, row in enumerate(self.rows):
            ink = "strong bold" if row == selected[0] else "dim"
            middle = origin.y + y * pitch.height + (pitch.height - gap.height) // 2
            canvas.write(origin.x - margin.width, middle, f"{row:>{margin.width - 1}}", ink)
        every = 1 if len(str(self.grid.shape[1] - 1)) < pitch.width else 5
        wind_row = origin.y + len(self.rows) * pitch.height
        for x, column in enumerate(self.columns):
            strip = canvas.part(origin.x + x * pitch.width, 0, (pitch.width - gap.width) * every)
            ink = "strong bold" if column == selected[1] else "dim"
            if every == 1:
                strip.centre(origin.y - 1, (str(column), ink))
            elif column % every == 0 and len(str(column)) <= strip.width:
                strip.write(0, origin.y - 1, str(column), ink)
            if wind := self.grid.wind and self.grid.wind[column]:
                text = f"{'⇡' if wind > 0 else '⇣'}{abs(wind)}"
                wordings = [[(it, "tied bold")] for it in (f"wind {text}", text, text[0])]
                strip.part(0, 0, pitch.width - gap.width).centre(
                    wind_row, *first_fitting(pitch.width - gap.width, *wordings)
                )


@lru_cache(maxsize=2)
def _state_map(world: World) -> Ints:
    """The state in each cell, or −1."""
    assert world.grid and world.cells is not None
    states = np.full(world.grid.shape, -1)
    states[tuple(world.cells[: world.n_states].T)] = np.arange(world.n_states)
    return states
