"""One cell of the grid, in as much detail as its size allows."""

from dataclasses import replace

from sarsa_tui import numbers
from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.errors import printable
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.labels import action_label, has_statistics, signed
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.world.scene import AGENT_INK, EXACT_INK, Scene
from sarsa_tui.worlds.grid import Grid, Tile
from sarsa_tui.worlds.moves import MOVES

# Rows above, at and below the middle of a large cell.
_LARGE_ARROWS = {
    "↑": (" ▲ ", " ┃ ", "   "),
    "→": ("   ", "━━▶", "   "),
    "↓": ("   ", " ┃ ", " ▼ "),
    "←": ("   ", "◀━━", "   "),
}


def paint_state(cell: Canvas, scene: Scene, state: int, greedy: int, tile: Tile) -> None:
    span = scene.world.pairs(state)
    pairs = range(span.start, span.stop)
    has_values = scene.colouring.values is None and len(pairs) > 1
    least_width, least_height = (11, 3) if len(pairs) <= 4 else (14, 5)
    if has_values and cell.width >= least_width and cell.height >= least_height:
        _paint_compass(cell, scene, pairs, greedy)
        _paint_corners(
            cell
            if len(pairs) <= 4
            else cell.part(0, 1 + (cell.height + 1) % 2, height=cell.height - 2),
            scene,
            state,
            greedy,
            tile,
        )
    elif (
        has_values
        and cell.width >= 7
        and cell.height >= len(pairs)
        and not has_statistics(scene.frame)
    ):
        for y, pair in enumerate(pairs):
            text, ink = _value(scene, pair, greedy, cell.width - 3)
            cell.write(0, y, f"{action_label(scene.world, pair)} {text:>{cell.width - 3}}", ink)
        below = replace(cell, top=cell.top + cell.height, height=1)  # in the gap
        below.centre(0, ("start" if tile.start else "", "dim"))
    else:
        _paint_summary(cell, scene, state, greedy, tile, pairs)


def arrow(scene: Scene, state: int, pair: int) -> tuple[str, str]:
    if pair < 0:
        return "·", "dim"
    return action_label(scene.world, pair), AGENT_INK if state in scene.route else "strong bold"


def mark(scene: Scene, state: int, greedy: int) -> tuple[str, str]:
    preferred = scene.preferred(state, greedy) if scene.exact else None
    return (
        scene.mark(state)
        if preferred is None
        else (action_label(scene.world, preferred), EXACT_INK)
    )


def paint_scenery(cell: Canvas, grid: Grid, symbol: str) -> None:
    """A cell in which the agent never chooses."""
    tile = grid.tiles[symbol]
    cell.shade("wall" if tile.wall else "bar")
    amount = tile.reward + grid.step_reward if tile.cliff else tile.reward  # a fall is one step
    reward = signed(numbers.short(amount)) if amount else ""
    ink = "reward bold" if tile.reward > 0 else "error bold" if tile.reward < 0 else "strong bold"
    if tile.wall:
        for y in range(cell.height):
            cell.write(0, y, "░" * cell.width, "unvisited")
    elif cell.height == 1:
        cell.centre(
            0, ("▼" if tile.cliff else reward if 0 < len(reward) <= cell.width else symbol, ink)
        )
    else:
        name = "▼" if tile.cliff else "end" if reward else printable(symbol)
        cell.centre(cell.height // 2 - 1, (name, "dim" if name == "end" else ink))
        cell.centre(cell.height // 2, (reward if len(reward) <= cell.width else "", ink))


def _value(scene: Scene, pair: int, greedy: int, room: int) -> tuple[str, str]:
    value = scene.table[pair]
    ink = "strong bold" if pair == greedy else "text" if value else "dim"
    text = (
        numbers.fit(value, min(room, 7), 3 if room >= 6 or abs(value) < 0.01 else 2)
        if value
        else "0"
    )
    return text, scene.terms.get(pair, ink)


def _paint_compass(cell: Canvas, scene: Scene, pairs: range, greedy: int) -> None:
    """Each value stands on the side that its move leads to."""
    has_diagonals, middle = len(pairs) > 4, cell.height // 2

    reach = (cell.height - 1) // 2 - (cell.height >= 9)
    room = (cell.width - 2) // 3 if has_diagonals else (cell.width - 3) // 2
    text, ink = arrow(scene, int(scene.world.pair_state[pairs[0]]), greedy)
    if cell.width >= 17 and reach >= 2 and not has_diagonals and text in _LARGE_ARROWS:
        room -= 1
        for y, part in enumerate(_LARGE_ARROWS[text], middle - 1):
            cell.centre(y, (part if part.strip() else "", ink))
    else:
        cell.centre(middle - (len(pairs) > 8), (text, ink))
    for pair in pairs:
        move = MOVES[scene.world.action_name(pair)]
        text, ink = _value(scene, pair, greedy, room)
        text = text.center(3) if pair in scene.terms else text
        edge = (room - len(text) + 1) // 2  # nearer to its arrow than to the neighbour's value
        x = ((cell.width - len(text)) // 2, cell.width - len(text) - edge, edge)[move.right]
        cell.write(x, middle + reach * move.down, text, ink)


def _paint_corners(cell: Canvas, scene: Scene, state: int, greedy: int, tile: Tile) -> None:
    cell = cell.part(1, 0, cell.width - 2) if cell.width >= 13 else cell
    text, ink = mark(scene, state, greedy)
    cell.write(
        0, 0, "●" if state == scene.agent else "•" if state in scene.trail else "", "accent bold"
    )
    cell.right(0, (text, ink))
    cell.write(
        0, cell.height - 1, *first_fitting(cell.width // 3, [("start", "dim")], [("S", "dim")])[0]
    ) if tile.start else None
    if tile.jump or (tile.reward and not tile.exit):
        cell.right(cell.height - 1, ("↷" if tile.jump else "$", "reward bold"))


def _paint_summary(
    cell: Canvas, scene: Scene, state: int, greedy: int, tile: Tile, pairs: range
) -> None:
    """One arrow and one number: the update's if it is here, else the greedy ones."""
    marked = (pair for pair in reversed(scene.terms) if pair in pairs)
    pair = next(marked, max(pairs, key=scene.table.__getitem__))
    text, ink = arrow(scene, state, pair if pair in scene.terms else greedy)
    spans: list[Span] = [(text, scene.terms.get(pair, ink))]
    y = (cell.height - 1) // 2
    if cell.height >= 3 and cell.width >= 5:
        _paint_corners(
            cell,
            scene,
            state,
            greedy,
            tile if cell.height > 3 else Tile(),
        )
        cell.write(0, y, "S" if tile.start and cell.height == 3 else "", "dim")
    else:
        before = (
            "●"
            if state == scene.agent
            else "S"
            if tile.start
            else "•"
            if state in scene.trail
            else " "
        )
        after, after_ink = mark(scene, state, greedy)
        spans = [
            (before, "dim" if before == "S" else "accent"),
            *spans,
            (after[:1] or " ", after_ink),
        ]
    cell.centre(y, *spans)
    if scene.colouring.values is None:
        cell.centre(y + 1, _value(scene, pair, -1, min(cell.width, 6)))
    else:
        value = scene.colouring.values[state]
        written = STATE_FIGURES[scene.selection.colouring].format(value)
        cell.centre(
            y + 1,
            *first_fitting(
                cell.width,
                [written],
                [written.replace(" ", "")],
                [numbers.small(value, cell.width)],
            ),
        )
