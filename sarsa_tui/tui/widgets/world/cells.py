"""One cell of the grid, in as much detail as its size allows."""

from typing import NamedTuple

from sarsa_tui import numbers
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.labels import action_label, reward_label
from sarsa_tui.tui.widgets.world.scene import AGENT_INK, EXACT_INK, Scene
from sarsa_tui.worlds.grid import Grid, Tile
from sarsa_tui.worlds.moves import MOVES

_LARGE_ARROWS = {"↑": ("▲", "┃", ""), "→": ("", "━━▶"), "↓": ("", "┃", "▼"), "←": ("", "◀━━")}


class StateCell(NamedTuple):
    scene: Scene
    tile: Tile
    state: int
    greedy: int  # a pair, or −1 if several share the highest value
    preferred: int  # the pair that Q° prefers, or −1

    def paint(self, cell: Canvas) -> None:
        scene, span = self.scene, self.scene.world.pairs(self.state)
        pairs = range(span.start, span.stop)
        has_values = not scene.colouring.figure and len(pairs) > 1
        least_width, least_height = (11, 3) if len(pairs) <= 4 else (14, 5)
        if has_values and cell.width >= least_width and cell.height >= least_height:
            self._paint_compass(cell, pairs)
        else:
            self._paint_summary(cell, pairs)

    def _paint_compass(self, cell: Canvas, pairs: range) -> None:
        """Each value stands on the side that its move leads to."""
        has_diagonals, middle = len(pairs) > 4, cell.height // 2
        reach = (cell.height - 1) // 2 - (cell.height >= 9)
        room = (cell.width - 2) // 3 if has_diagonals else (cell.width - 3) // 2
        inset = int(cell.width >= 13 and not has_diagonals)
        arrow, ink = self._arrow(self.greedy, "strong bold")
        if cell.width >= 20 and reach >= 2 and not has_diagonals and arrow in _LARGE_ARROWS:
            room -= 1
            for y, part in enumerate(_LARGE_ARROWS[arrow], middle - 1):
                cell.centre(y, (part, ink))
        else:
            cell.centre(middle - 1 if len(pairs) > 8 else middle, (arrow, ink))  # above `stay`
        for pair in pairs:
            move = MOVES[self.scene.world.action_name(pair)]
            text, ink = self._value(pair, room if pair in self.scene.inks else room - inset)
            text = text.center(3) if pair in self.scene.inks else text
            edge = (room - len(text) + 1) // 2
            x = ((cell.width - len(text)) // 2, cell.width - len(text) - edge, edge)[move.right]
            cell.write(x, middle + reach * move.down, text, ink)
        top, rows = (middle - reach + 1, 2 * reach - 1) if has_diagonals else (0, cell.height)
        corners = cell.part(inset, top, cell.width - 2 * inset, rows)
        corners.write(0, 0, self._visit(), "accent bold")
        corners.right(0, self._mark())
        if self.tile.start:
            corners.write(0, rows - 1, "start" if cell.width >= 21 else "S", "strong")
        corners.right(rows - 1, (self._bonus(), "reward bold"))

    def _paint_summary(self, cell: Canvas, pairs: range) -> None:
        """One arrow and one number: the update's if it is here, else the greedy action's."""
        scene, figure, y = self.scene, self.scene.colouring.figure, (cell.height - 1) // 2
        pair = next((it for it in scene.inks if it in pairs), self.greedy)
        mark, mark_ink = self._mark()
        arrow, ink = self._arrow(pair, "strong bold" if cell.height > 1 else "text")
        fixed = "" if self.state == scene.agent else "S" if self.tile.start else self._bonus()
        sign, space = fixed or self._visit(), " " if cell.width >= 5 else ""
        before = (sign or " ") + space, "accent bold" if sign and not fixed else "text"
        after = space + (mark[: 1 + (cell.width > 5)] or " "), mark_ink
        if cell.width > 2:
            cell.centre(y, before, (arrow, ink), after)
        else:
            cell.line(y, [before, (arrow, ink)] if sign else [(arrow, ink), after])
        if cell.height > 1 and figure:
            value = figure.of(scene.frame.report)[self.state]
            texts = figure.format(value), figure.format(value).replace(" ", "")
            wordings = [[it] for it in (*texts, numbers.small(value, cell.width))]
            cell.centre(y + 1, *first_fitting(cell.width, *wordings))
        elif cell.height > 1:
            best = pair if pair >= 0 else max(pairs, key=scene.table.__getitem__)
            cell.centre(y + 1, self._value(best, min(cell.width, 6)))

    def _arrow(self, pair: int, ink: str) -> tuple[str, str]:
        ink = AGENT_INK if self.state in self.scene.route else ink
        arrow = action_label(self.scene.world, pair) if pair >= 0 else "·"
        return arrow, self.scene.inks.get(pair, ink)

    def _value(self, pair: int, room: int) -> tuple[str, str]:
        value = self.scene.table[pair]
        ink = "strong bold" if pair == self.greedy else "text" if value else "dim"
        decimals = 3 if room >= 6 or abs(value) < 0.01 or pair in self.scene.inks else 2
        text = numbers.fit(value, min(room, 7), decimals) if value else "0"
        return text, self.scene.inks.get(pair, ink)

    def _mark(self) -> tuple[str, str]:
        if self.preferred < 0:
            return self.scene.mark(self.state), "text"
        return action_label(self.scene.world, self.preferred), EXACT_INK

    def _visit(self) -> str:
        return (
            "●" if self.state == self.scene.agent else "∘" if self.state in self.scene.trail else ""
        )

    def _bonus(self) -> str:
        return "↷" if self.tile.jump else "$" if self.tile.reward and not self.tile.exit else ""


def paint_scenery(cell: Canvas, grid: Grid, symbol: str) -> None:
    """A cell in which the agent never chooses: a wall, a cliff or an end."""
    tile = grid.tiles[symbol]
    cell.shade("wall" if tile.wall else "bar")
    amount = tile.reward + grid.step_reward if tile.cliff else tile.reward  # a fall is one step
    reward = reward_label(amount) if amount else ""
    reward = reward if len(reward) <= cell.width - (cell.height == 1) else ""
    ink = "reward bold" if tile.reward > 0 else "error bold" if tile.reward < 0 else "strong bold"
    if tile.wall:
        for y in range(cell.height):
            cell.write(0, y, "░" * cell.width, "unvisited")
    elif cell.height == 1:
        cell.centre(0, ("▼" if tile.cliff else reward or symbol, ink))
    else:
        cell.centre(cell.height // 2 - 1, ("▼", ink) if tile.cliff else ("end", "dim"))
        cell.centre(cell.height // 2, (reward if reward or tile.cliff else symbol, ink))
