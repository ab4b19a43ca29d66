"""A world without a grid: a card for each state, and a curve for each way an action can lead.

Curves to later states arch over the cards, and those to earlier ones hang below.
"""

import math
from functools import lru_cache

import numpy as np
from textual.geometry import Region, Size

from sarsa_tui import numbers
from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.tui.drawing.canvas import Canvas, shorten, span_width
from sarsa_tui.tui.drawing.plot import Dots
from sarsa_tui.tui.labels import action_ink, signed
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.world.scene import AGENT_INK, EXACT_INK, Scene
from sarsa_tui.worlds.world import World

_NARROWEST = 11  # from a card to the next
_LOWEST = 6  # from a row of cards to the next
_MOST_CURVES = 48  # beyond this, only the greedy actions and the selected one have any


def graph_height(world: World, width: int) -> int:
    """The height at which a graph of this width looks best."""
    rows = math.ceil(len(world.state_names) / max(width // _NARROWEST, 1))
    return rows * (min(int(world.action_counts.max()), 10) + (15 if rows == 1 else 8))


class GraphDrawing:
    """Of a world that does not fit, it shows the selected state and those that it leads to."""

    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self.canvas, self.scene = canvas, scene
        self.cards = _place_cards(
            scene.world, scene.selection.state, Size(canvas.width, canvas.height)
        )

    def draw(self) -> None:
        scene, world = self.scene, self.scene.world
        states = np.array([state for state in self.cards if state < world.n_states], int)
        greedy = dict(zip(states.tolist(), scene.greedy(states).tolist(), strict=True))
        labels = self._draw_curves(greedy)
        for state, region in self.cards.items():
            self._draw_card(self.canvas.part(*region), state, greedy.get(state))
        for x, y, spans in labels:
            self.canvas.line(
                y,
                spans,
                max(min(x - span_width(spans) // 2, self.canvas.width - span_width(spans)), 0),
            )
        for state in scene.notes.keys() & self.cards.keys():
            region = self.cards[state]
            self.canvas.part(region.x, region.bottom - 1, region.width).centre(
                0, scene.notes[state][0]
            )

    def state_at(self, x: int, y: int) -> int | None:
        inside = (state for state, region in self.cards.items() if region.contains(x, y))
        return next((state for state in inside if state < self.scene.world.n_states), None)

    def _draw_card(self, card: Canvas, state: int, greedy: int | None) -> None:
        scene, world = self.scene, self.scene.world
        is_selected = state == scene.selection.state
        ink = "accent bold" if state == scene.agent else "strong bold" if is_selected else "dim"
        left, edge, right, side, low_left, low_right = "┏━┓┃┗┛" if "bold" in ink else "╭─╮│╰╯"
        for y in range(card.height):
            ends = (
                (left, edge, right)
                if y == 0
                else (low_left, edge, low_right)
                if y == card.height - 1
                else (side, " ", side)
            )
            card.write(0, y, ends[0] + ends[1] * (card.width - 2) + ends[2], ink)
        inside = card.part(1, 1, card.width - 2, card.height - 2)
        mark, mark_ink = ("", "dim") if greedy is None else scene.mark(state)
        before = (
            "● "
            if state == scene.agent
            else "S "
            if greedy is not None and 0 < world.start[state] > 1 / world.n_states
            else ""
        )
        name = shorten(before + world.state_names[state], inside.width - len(mark) - bool(mark))
        name_ink = AGENT_INK if state == scene.agent or state in scene.route else "strong bold"
        card.part(1, 0, inside.width).centre(
            0, (name, name_ink), (f" {mark}" if mark else "", mark_ink)
        )
        if greedy is None:
            return inside.centre(0, ("end", "dim"))
        inside.shade(scene.look(state).shade)
        if scene.colouring.values is not None:
            figure = STATE_FIGURES[scene.selection.colouring].format(scene.colouring.values[state])
            card.centre(card.height - 1, figure)
        span = world.pairs(state)
        pairs = range(span.start, span.stop)
        shown = sorted(pairs, key=lambda it: (it not in scene.terms, -scene.table[it]))[
            : inside.height
        ]
        preferred, room = scene.preferred(state, greedy), min(max(inside.width - 5, 4), 7)
        for y, pair in enumerate(sorted(shown)):
            text = numbers.fit(scene.table[pair], room, 3 if room > 6 else 2)
            emphasis = " bold underline" if pair == greedy and len(pairs) > 1 else ""
            ink = EXACT_INK if pair == preferred else action_ink(world, pair) + emphasis
            inside.write(0, y, shorten(world.action_name(pair), inside.width - len(text) - 1), ink)
            inside.right(
                y, (text, scene.terms.get(pair, "strong bold" if pair == greedy else "text"))
            )
        return None

    def _draw_curves(self, greedy: dict[int, int]) -> list[tuple[int, int, list[Span]]]:
        """Returns arrowheads, and the chances and rewards of the selected action."""
        world, selected = self.scene.world, self.scene.selection.pair
        spans = [world.pairs(state) for state in greedy]
        is_sparse = (
            sum(world.first_outcome[it.stop] - world.first_outcome[it.start] for it in spans)
            <= _MOST_CURVES
        )
        pairs = [pair for it in spans for pair in range(it.start, it.stop)] if is_sparse else []
        inks = dict.fromkeys(pairs, "faint") | {
            pair: action_ink(world, pair) for pair in greedy.values() if pair >= 0
        }
        inks.pop(selected, None)
        dots, heads, labels = Dots(self.canvas), [], []
        by_emphasis = sorted(inks.items(), key=lambda it: it[1] != "faint")
        for pair, ink in [*by_emphasis, (selected, action_ink(world, selected))]:
            span = world.outcomes(pair)
            likeliest = span.start + np.argsort(-world.probability[span], kind="stable")
            for outcome in likeliest[: 4 if is_sparse or pair == selected else 1].tolist():
                target = int(world.next_state[outcome])
                if target not in self.cards:
                    continue
                points, head = self._curve(pair, target)
                dots.add(*(points[:, :: 3 if ink == "faint" else 1] * [[2], [4]] - 0.5), ink)
                heads.append((int(points[0, -1]), head[0], [(head[1], ink)]))
                if pair == selected:
                    x, y = points[:, points.shape[1] // 2].astype(int).tolist()
                    while any(y == other[1] and abs(x - other[0]) < 14 for other in labels):
                        y += 1 if head[1] == "▲" else -1
                    labels.append((x, y, _describe(world, outcome)))
        return heads + labels

    def _curve(self, pair: int, target: int) -> tuple[np.ndarray, tuple[int, str]]:
        """Its points, in characters; and the row and shape of its arrowhead."""
        world = self.scene.world
        state = int(world.pair_state[pair])
        source, goal = self.cards[state], self.cards[target]
        place = (pair - world.first_pair[state] + 0.5) / world.action_counts[state]
        is_back = goal.x < source.x
        shift = (0.1 + 0.3 * place) * source.width * (-1 if is_back else 1)
        start, end = (
            source.x + source.width / 2 + shift,
            goal.x + goal.width / 2 - goal.width * (-0.2 if is_back else 0.2),
        )
        leaves_below = goal.y > source.y or (goal.y == source.y and is_back)
        enters_below = goal.y < source.y or (goal.y == source.y and is_back)
        room = min(source.y, self.canvas.height - source.bottom, 12) - 0.5
        rise = (
            min(room, 2 + 1.5 * place + room * abs(end - start) / self.canvas.width) * 4 / 3
            if goal.y == source.y
            else 2
        )
        y_start, y_end = (
            source.bottom if leaves_below else source.y,
            goal.bottom + 0.5 if enters_below else goal.y - 0.5,
        )
        controls = [
            (start, y_start),
            (start, y_start + (rise if leaves_below else -rise)),
            (end, y_end + (rise - 0.5 if enters_below else 0.5 - rise)),
            (end, y_end),
        ]
        t = np.linspace(0, 1, int(3 * abs(end - start) + 6 * abs(y_end - y_start) + 10 * rise) + 2)
        weights = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])  # Bézier
        return np.array(controls).T @ weights, (int(y_end), "▲" if enters_below else "▼")


def _describe(world: World, outcome: int) -> list[Span]:
    chance, reward = world.probability[outcome], world.reward[outcome]
    spans: list[Span] = [f" {numbers.percent(chance)} "] if chance < 1 else []
    return [*spans, (f"r {signed(numbers.short(reward))} ", "reward")] if reward else spans


@lru_cache(maxsize=2)
def _place_cards(world: World, selected: int, room: Size) -> dict[int, Region]:
    """In rows that wind to and fro, so that states that follow each other stay neighbours."""
    most_columns, most_rows = max(room.width // _NARROWEST, 1), max(room.height // _LOWEST, 1)
    if len(world.state_names) <= most_columns * most_rows:
        states = _in_order(world)
    else:
        states = _neighbours(world, selected, max(most_columns * 3 // 4, min(most_columns, 3)))
    rows = math.ceil(len(states) / most_columns)
    columns = math.ceil(len(states) / rows)
    across, down = room.width // columns, room.height // rows
    needed = max(span_width([name]) for name in world.action_names) + 7
    width, cards = min(max(across - 1 - (across - _NARROWEST) // 3, needed), across, 24), {}
    lines = min(
        int(world.action_counts.max()), max(down - (8 if rows == 1 else 6), 2 if down > 6 else 1)
    )
    for index, state in enumerate(states):
        row, column = divmod(index, columns)
        column = columns - 1 - column if row % 2 else column
        x = (room.width - columns * across) // 2 + column * across + (across - width) // 2
        height = 2 + (min(int(world.action_counts[state]), lines) if state < world.n_states else 1)
        cards[state] = Region(x, row * down + (down - lines - 1) // 2, width, height)
    return cards


def _neighbours(world: World, selected: int, count: int) -> list[int]:
    """The selected state and those that it is soonest likely to lead to, in the world's order."""
    found = [selected]
    for state in found:
        if state < world.n_states and len(found) < count:
            outcomes = slice(*world.first_outcome[world.first_pair[state : state + 2]])
            likeliest = world.next_state[outcomes][
                np.argsort(-world.probability[outcomes], kind="stable")
            ]
            found += [it for it in dict.fromkeys(likeliest.tolist()) if it not in found]
    return sorted(found[:count])


def _in_order(world: World) -> list[int]:
    """The world's order, but an end that only the first state leads to comes before it."""
    ends = range(world.n_states, len(world.state_names))
    sources = world.pair_state[world.outcome_pair]
    first = [it for it in ends if world.n_states > 1 and not sources[world.next_state == it].any()]
    return [*first, *range(world.n_states), *(it for it in ends if it not in first)]
