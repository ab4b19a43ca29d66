"""The grid, in as much detail as its room allows: four values a cell, an arrow, or a part of it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.route import greedy_route
from sarsa_tui.arrays import Ints
from sarsa_tui.errors import printable
from sarsa_tui.tui.drawing.sheet import Sheet
from sarsa_tui.tui.drawing.table import scrolled
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.panes.colouring import colouring
from sarsa_tui.tui.symbols import ARROWS, is_misranked
from sarsa_tui.worlds.grid import Tile
from sarsa_tui.worlds.world import World

_PATH_LENGTH = 12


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


@lru_cache(maxsize=2)
def _route(report: Report) -> set[int]:
    pairs = greedy_route(report.world, report.measured.mean) or []
    return set(report.world.pair_state[pairs].tolist())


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
        painter = _Painter(frame, focus)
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


class _Painter:
    def __init__(self, frame: Frame, focus: Focus) -> None:
        self.frame, self.world, self.agent = frame, frame.world, frame.agent_state
        self.colours = colouring(frame.report, focus.colouring)
        self.exact = frame.report.solution if focus.show_exact else None
        self.arrows = [ARROWS.get(name, "×") for name in self.world.action_names]
        recent = frame.now.updates[-_PATH_LENGTH:]
        self.updated = int(recent[-1]["pair"]) if len(recent) and frame.status.close_up else -1
        restarts = np.flatnonzero(recent["restarts"][:-1])
        episode = recent[restarts[-1] + 1 :] if len(restarts) else recent
        self.path = set(self.world.pair_state[episode["pair"]].tolist())
        self.table, self.shows_route = frame.now.q, focus.show_means
        if focus.show_means:
            self.table, self.agent, self.updated = frame.report.measured.mean, None, -1
            self.path = _route(frame.report)

    def paint(self, cell: Sheet, state: int, symbol: str, tile: Tile, marked: bool) -> None:
        if state < 0:
            _paint_scenery(cell, symbol, tile, marked)
        else:
            self._paint_state(cell, state, tile, marked)
        if marked and cell.height >= 3 and cell.width >= 5:
            for y, corners in ((0, "┏┓"), (cell.height - 1, "┗┛")):
                cell.write(0, y, corners[0], "accent bold")
                cell.write(cell.width - 1, y, corners[1], "accent bold")

    def _paint_state(self, cell: Sheet, state: int, tile: Tile, marked: bool) -> None:
        look, pairs = self.colours.look(state), self.world.pairs(state)
        cell.shade(look.shade)
        values = self.table[pairs].tolist()
        top = max(values)
        greedy = pairs.start + values.index(top)
        arrow = self.arrows[self.world.pair_action[greedy]] if values.count(top) == 1 else "·"
        mark, ink = " " if look.mark in ("·", "…" * (cell.width < 4)) else look.mark, look.ink
        if self.exact:
            mark, ink = self._exact_mark(pairs, greedy)
        elif look.mark in "✓!" and is_misranked(self.frame.report, state):
            mark = mark + "≠" if cell.width >= 5 else "≠"
        trail = "●" if state == self.agent else "•" if state in self.path else ""
        if cell.width >= 9 and cell.height >= 3:
            self._paint_values(cell, pairs, values)
            cell.centre(
                cell.height // 2,
                (f" {arrow} ", "accent bold reverse" if state == self.agent else "strong bold"),
            )
            cell.write(1, 0, trail, "accent bold")
            cell.write(cell.width - 1 - len(mark), 0, mark, ink)
            cell.write(1, cell.height - 1, "S" * tile.start, "dim")
            if tile.jump or (tile.reward and not tile.exit):
                cell.write(cell.width - 2, cell.height - 1, "↷" if tile.jump else "$", "accent")
            return
        is_boxed = cell.height >= 3 and cell.width >= 5
        arrow_ink = "accent bold reverse" if trail and self.shows_route else "strong bold"
        arrow_ink = "strong bold reverse" if marked and not is_boxed else arrow_ink
        if cell.width >= 3:
            cell.centre(
                (cell.height - 1) // 2, (trail or " ", "accent"), (arrow, arrow_ink), (mark, ink)
            )
        elif state == self.agent:
            cell.line(0, [(arrow, arrow_ink), (trail, "accent")])
        else:
            cell.line(
                0, [(arrow, "accent bold" if trail and not marked else arrow_ink), (mark, ink)]
            )
        if cell.height >= 2 and cell.width >= 4:
            figures = self.colours.values
            width = cell.width - 2 * (is_boxed and marked and cell.height == 3)
            text = (
                numbers.fit(top, width, 2)
                if figures is None
                else numbers.small(figures[state], width)
            )
            cell.centre((cell.height + 1) // 2, text)

    def _exact_mark(self, pairs: slice, greedy: int) -> tuple[str, str]:
        assert self.exact
        best = self.exact.best[pairs]
        if self.exact.best[greedy] or not best.any():
            return "=" if best.any() else " ", "dim"
        return self.arrows[self.world.pair_action[pairs][best.argmax()]], "theory bold reverse"

    def _paint_values(self, cell: Sheet, pairs: slice, values: list[float]) -> None:
        inset, middle, top = int(cell.width >= 15), cell.height // 2, max(values)
        side = min((cell.width - 3) // 2 - inset, 6)
        for pair, value in enumerate(values, pairs.start):
            way = self.world.action_name(pair)
            is_side = way in ("left", "right")
            width = side if is_side or -0.005 < value < 0.995 else max(side, 4)
            text = numbers.fit(value, width, 2 if side < 6 else 3) if value else "0"
            text = text.center(side) if is_side and not value else text
            is_top = value == top and values.count(top) == 1
            ink = (
                "accent bold reverse"
                if pair == self.updated
                else "strong bold"
                if is_top
                else "text"
                if value
                else "dim"
            )
            if is_side:
                x = inset if way == "left" else cell.width - inset - len(text)
                cell.write(x, middle, text, ink)
            else:
                cell.centre(cell.height - 1 if way == "down" else 0, (text, ink))


def _paint_scenery(cell: Sheet, symbol: str, tile: Tile, marked: bool) -> None:
    ink = " reverse" * (marked and (cell.height < 3 or cell.width < 5))
    if tile.wall:
        for y in range(cell.height):
            cell.write(0, y, "▒" * cell.width, "accent" if ink else "faint")
        return
    cell.shade("bar")
    text = "+" * (tile.reward > 0) + numbers.short(tile.reward)
    if tile.cliff or not tile.reward or len(text) > cell.width:
        text = "▼" if tile.cliff else printable(symbol)
    colour = "series2" if tile.reward > 0 else "error" if tile.reward < 0 else "dim"
    cell.centre((cell.height - 1) // 2, (text, f"{colour} bold{ink}"))
