"""One cell of the grid, in as much detail as its size allows: four values, or just an arrow."""

from functools import lru_cache

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.route import greedy_route
from sarsa_tui.errors import printable
from sarsa_tui.tui.drawing.sheet import Sheet
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.panes.colouring import colouring
from sarsa_tui.tui.symbols import ARROWS, is_misranked
from sarsa_tui.worlds.grid import Tile

EXACT_INK = "theory bold reverse"
_PATH_LENGTH = 12


class Painter:
    """Works out once what all the cells of a frame need."""

    def __init__(self, frame: Frame, focus: Focus) -> None:
        self.report, self.world = frame.report, frame.world
        self.colours = colouring(frame.report, focus.colouring)
        self.exact = frame.report.solution if focus.show_exact else None
        self.arrows = [ARROWS.get(name, "×") for name in self.world.action_names]
        self.table, self.agent, self.updated = frame.now.q, frame.agent_state, -1
        self.path, self.route = _recent_path(frame), set[int]()
        if focus.show_means:
            self.table, self.agent = frame.report.measured.mean, None
            self.path, self.route = set(), _route(frame.report)
        elif frame.status.close_up and len(frame.now.updates):
            self.updated = int(frame.now.updates[-1]["pair"])

    def paint(self, cell: Sheet, state: int, symbol: str, tile: Tile, selected: bool) -> None:
        has_corners = cell.height >= 3 and cell.width >= 7
        reverse = " reverse" * (selected and not has_corners)
        if state < 0:
            _paint_scenery(cell, symbol, tile, reverse)
        else:
            self._paint_state(cell, state, tile, reverse)
        if selected and has_corners:
            for y, corners in ((0, "┏┓"), (cell.height - 1, "┗┛")):
                cell.write(0, y, corners[0], "accent bold")
                cell.write(cell.width - 1, y, corners[1], "accent bold")

    def _paint_state(self, cell: Sheet, state: int, tile: Tile, reverse: str) -> None:
        pairs = self.world.pairs(state)
        values = self.table[pairs].tolist()
        top = max(values)
        greedy = pairs.start + values.index(top)
        arrow = self.arrows[self.world.pair_action[greedy]] if values.count(top) == 1 else "·"
        ink = "accent bold reverse" if state in self.route and not reverse else "strong bold"
        trail = "●" if state == self.agent else "•" if state in self.path else ""
        mark, mark_ink = self._mark(state, greedy, cell.width)
        cell.shade(self.colours.look(state).shade)

        if cell.width >= 9 and cell.height >= 3:
            cell.centre(cell.height // 2, (f" {arrow} ", ink if trail != "●" else "accent reverse"))
            self._paint_values(cell, pairs, values, greedy if arrow != "·" else -1)
            cell.write(1, 0, trail, "accent bold")
            cell.write(cell.width - 1 - len(mark), 0, mark, mark_ink)
            cell.write(1, cell.height - 1, "S" * tile.start, "dim")
            if tile.jump or (tile.reward and not tile.exit):
                cell.write(cell.width - 2, cell.height - 1, "↷" if tile.jump else "$", "accent")
        elif cell.width >= 3:
            spans = (trail or " ", "accent"), (arrow, ink + reverse), (mark, mark_ink)
            cell.centre((cell.height - 1) // 2, *spans)
            if cell.height >= 2 and cell.width >= 4:
                cell.centre((cell.height + 1) // 2, self._figure(state, top, min(cell.width, 6)))
        else:
            cell.write(0, 0, arrow, ("accent bold" if trail else ink) + reverse)
            cell.write(1, 0, *((trail, "accent") if trail == "●" else (mark, mark_ink)))

    def _figure(self, state: int, top: float, width: int) -> str:
        if self.colours.values is None:
            return numbers.fit(top, width, 2)
        return numbers.small(self.colours.values[state], width)

    def _mark(self, state: int, greedy: int, room: int) -> tuple[str, str]:
        look, pairs = self.colours.look(state), self.world.pairs(state)
        if self.exact and not self.exact.best[greedy] and self.exact.best[pairs].any():
            exact_best = self.world.pair_action[pairs][self.exact.best[pairs].argmax()]
            return self.arrows[exact_best], EXACT_INK
        if look.mark in "✓!" and is_misranked(self.report, state):
            return look.mark * (room >= 5) + "≠", look.ink
        is_crowded = look.mark == "…" and room < 4
        return look.mark.replace("·", " "), "faint" if is_crowded else look.ink

    def _paint_values(self, cell: Sheet, pairs: slice, values: list[float], greedy: int) -> None:
        inset, middle = int(cell.width >= 15), cell.height // 2
        room = min((cell.width - 3) // 2 - inset, 6)
        for pair, value in enumerate(values, pairs.start):
            # Only a fraction fits into three characters; the rest may touch the arrow.
            width = room if -0.005 < value < 0.995 else max(room, 4)
            text = numbers.fit(value, width, 2 if room < 6 else 3) if value else " 0 "
            ink = "strong bold" if pair == greedy else "text" if value else "dim"
            ink = "accent bold reverse" if pair == self.updated else ink
            way = self.world.action_name(pair)
            if way in ("left", "right"):
                x = inset if way == "left" else cell.width - inset - len(text)
                cell.write(x, middle, text, ink)
            else:
                cell.centre(cell.height - 1 if way == "down" else 0, (text, ink))


def _recent_path(frame: Frame) -> set[int]:
    recent = frame.now.updates[-_PATH_LENGTH:]
    restarts = np.flatnonzero(recent["restarts"][:-1])
    episode = recent[restarts[-1] + 1 :] if len(restarts) else recent
    return set(frame.world.pair_state[episode["pair"]].tolist())


@lru_cache(maxsize=2)
def _route(report: Report) -> set[int]:
    pairs = greedy_route(report.world, report.measured.mean) or []
    return set(report.world.pair_state[pairs].tolist())


def _paint_scenery(cell: Sheet, symbol: str, tile: Tile, reverse: str) -> None:
    if tile.wall:
        for y in range(cell.height):
            cell.write(0, y, "▓" * cell.width, "accent" if reverse else "faint")
        return
    cell.shade("bar")
    text = "+" * (tile.reward > 0) + numbers.short(tile.reward)
    if tile.cliff or not tile.reward or len(text) > cell.width:
        text = "▼" if tile.cliff else printable(symbol)
    colour = "series2" if tile.reward > 0 else "error" if tile.reward < 0 else "dim"
    cell.centre((cell.height - 1) // 2, (text, f"{colour} bold{reverse}"))
