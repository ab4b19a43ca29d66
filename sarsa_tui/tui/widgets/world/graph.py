"""A world without a grid: a card for each state, and curves for where its actions lead.

Curves that go right arch over the cards, and those that go left hang below.
"""

import math
from functools import lru_cache

import numpy as np
from textual.geometry import Region, Size

from sarsa_tui import numbers
from sarsa_tui.arrays import Floats
from sarsa_tui.tui.drawing.canvas import Canvas, shorten, span_width
from sarsa_tui.tui.drawing.plot import Dots
from sarsa_tui.tui.labels import action_ink, outcomes_by_chance, reward_label
from sarsa_tui.tui.widgets.world.scene import AGENT_INK, EXACT_INK, Scene
from sarsa_tui.worlds.world import World

_NARROWEST = 11  # from a card to the next
_MOST_CURVES = 24  # with more actions than this, only the greedy and the selected ones have any

Label = tuple[int, int, str, str]  # the column of its middle, its row, its text and its ink


def graph_size(world: World, width: int) -> Size:
    """The size at which a graph of at most this width looks best."""
    rows = math.ceil(len(world.state_names) / max(width // _NARROWEST, 1))
    height = min(int(world.action_counts.max()), 10) + (max(width // 6, 13) if rows == 1 else 8)
    return Size(max(24 * len(world.state_names), 40), rows * height)


class GraphDrawing:
    """Of a world that does not fit, it shows the selected state and those that it leads to."""

    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self.canvas, self.scene, self.world = canvas, scene, scene.world
        room = Size(canvas.width, canvas.height)
        self.cards = _place_cards(scene.world, scene.selection.state, room)
        self.rows = len({card.y for card in self.cards.values()})

    def draw(self) -> None:
        states = np.array([state for state in self.cards if state < self.world.n_states])
        greedy = self.scene.greedy(states)
        labels = self._draw_curves(states.tolist(), greedy.tolist())
        for state, region in self.cards.items():
            self._draw_card(self.canvas.part(*region), state)
        for choice in np.transpose([states, greedy, self.scene.preferred(states, greedy)]).tolist():
            self._draw_values(
                self.canvas.part(*self.cards[choice[0]].shrink((1, 1, 1, 1))), *choice
            )
        for x, y, text, ink in labels:
            x = min(x - len(text) // 2, self.canvas.width - len(text))
            self.canvas.write(max(x, 0), y, text, ink)

    def state_at(self, x: int, y: int) -> int | None:
        inside = (state for state, region in self.cards.items() if region.contains(x, y))
        return next((state for state in inside if state < self.world.n_states), None)

    def _draw_card(self, card: Canvas, state: int) -> None:
        scene, world, figure = self.scene, self.world, self.scene.colouring.figure
        is_agent, is_end = state == scene.agent, state >= world.n_states
        ink = "accent" if is_agent else "strong" if state == scene.selection.state else "dim"
        top, middle, bottom = ("╭─╮", "│ │", "╰─╯") if ink == "dim" else ("┏━┓", "┃ ┃", "┗━┛")
        for y, row in enumerate([top, *[middle] * (card.height - 2), bottom]):
            card.write(0, y, row[0] + row[1] * (card.width - 2) + row[2], ink)
        mark = "" if is_end else scene.mark(state)
        name = shorten(
            ("● " if is_agent else "") + world.state_names[state], card.width - 4 - len(mark)
        )
        ink = AGENT_INK if is_agent or state in scene.route else "strong bold"
        card.centre(0, (f" {name} ", ink), (mark, "strong bold"))
        if is_end:
            card.centre(1, ("end", "dim"))
        if tag := scene.tag(state, card.width - 2):
            card.centre(card.height - 1, *tag)
        elif figure and not is_end:
            card.centre(card.height - 1, figure.text(scene.frame.report, state))
        elif not is_end and (hidden := world.action_counts[state] - card.height + 2):
            card.centre(card.height - 1, (f" {hidden:,} more ", "dim"))
        elif not is_end and world.start_for(scene.frame.settings)[state] > 1.001 / world.n_states:
            card.centre(card.height - 1, (" start ", "dim"))

    def _draw_values(self, inside: Canvas, state: int, greedy: int, preferred: int) -> None:
        scene, span = self.scene, self.world.pairs(state)
        inside.shade(scene.look(state).shade)
        pairs = range(span.start, span.stop)
        shown = sorted(pairs, key=lambda it: (it not in scene.inks, -scene.table[it]))
        room = min(max(inside.width - 5, 4), 7)
        for y, pair in enumerate(sorted(shown[: inside.height])):
            text = numbers.fit(scene.table[pair], room, 3 if room > 6 else 2)
            emphasis = " bold underline" if pair == greedy and len(pairs) > 1 else ""
            ink = EXACT_INK if pair == preferred else action_ink(self.world, pair) + emphasis
            name = shorten(self.world.action_name(pair), inside.width - len(text) - 1)
            inside.write(0, y, name, ink)
            inside.right(y, (text, scene.inks.get(pair, "strong bold" if emphasis else "text")))

    def _draw_curves(self, states: list[int], greedy: list[int]) -> list[Label]:
        """To each action's likely outcomes, and also to the selected action's rare ones.

        Returns what is written on top: arrowheads, and the selected action's chances and rewards.
        """
        world, selected = self.world, self.scene.selection.pair
        pairs = [pair for it in states for pair in range(*world.first_pair[it : it + 2])]
        others = [it for it in pairs if it not in greedy] if len(pairs) <= _MOST_CURVES else []
        dots, heads, labels = Dots(self.canvas), list[Label](), list[Label]()
        for pair in [*(it for it in (*others, *greedy) if it not in (-1, selected)), selected]:
            ink, is_main = action_ink(world, pair), pair == selected or pair in greedy
            for place, outcome in enumerate(outcomes_by_chance(world, pair)[:4]):
                is_rare = place and pair != selected and world.probability[outcome] < 0.3
                if is_rare or (target := int(world.next_state[outcome])) not in self.cards:
                    continue
                source, goal = self.cards[world.pair_state[pair]], self.cards[target]
                if self.rows > 1 and (arrow := _arrow_between(source, goal)):
                    heads.append((*arrow, ink))  # with several rows there is little room for curves
                    continue
                points, head = self._curve(pair, source, goal)
                across, down = points[:, :: 1 if is_main else 4]
                dots.add(2 * across - 0.5, 4 * down - 0.5, ink)
                heads.append((int(points[0, -1]), int(points[1, -1]), head, ink))
                if pair == selected:
                    x, y = points[:, points.shape[1] // 2].astype(int).tolist()
                    away = -1 if y < source.y else 1  # beside the curve, and not across it
                    y = min(max(y + away, 0), self.canvas.height - 1)
                    while any(y == other[1] and abs(x - other[0]) < 14 for other in labels):
                        x, y = (x, y + away) if 0 < y < self.canvas.height - 1 else (x + 1, y)
                    labels.append((x, y, _describe(world, outcome), "text"))
        return heads + labels

    def _curve(self, pair: int, source: Region, goal: Region) -> tuple[Floats, str]:
        """Its points, in characters, and its arrowhead."""
        state = int(self.world.pair_state[pair])
        place = (pair - self.world.first_pair[state] + 0.5) / self.world.action_counts[state]
        way = -1 if goal.x < source.x else 1
        start = source.x + source.width * (0.5 + way * (0.1 + 0.3 * place))
        end = goal.x + goal.width * (0.5 - way * 0.2)
        # 1 for below the card, −1 for above it.
        leaves = np.sign(goal.y - source.y) or -way
        enters = np.sign(source.y - goal.y) or -way
        room = max(
            min((self.canvas.height // self.rows - source.height) / 2, source.y, 12) - 0.5, 1
        )
        arch = min(room, 2 + 1.5 * place + room * abs(end - start) / self.canvas.width)
        rise = arch * 4 / 3 if goal.y == source.y else 2
        y_start = source.bottom if leaves > 0 else source.y
        y_end = goal.bottom + 0.5 if enters > 0 else goal.y - 0.5
        ys = y_start, y_start + leaves * rise, y_end + enters * (rise - 0.5), y_end
        t = np.linspace(0, 1, int(3 * abs(end - start) + 6 * abs(y_end - y_start) + 10 * rise) + 2)
        bezier = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        return np.array([(start, start, end, end), ys]) @ bezier, "▲" if enters > 0 else "▼"


def _arrow_between(source: Region, goal: Region) -> tuple[int, int, str] | None:
    """Its column, row and shape, if the cards are next to each other with a gap."""
    if goal.y == source.y and 0 < goal.x - source.right < source.width:
        return (source.right + goal.x) // 2, source.y + 1, "▶"
    if goal.y == source.y and 0 < source.x - goal.right < source.width:
        return (goal.right + source.x) // 2, source.y + 2, "◀"
    return None


def _describe(world: World, outcome: int) -> str:
    chance, reward = world.probability[outcome], world.reward[outcome]
    text = f" {numbers.percent(chance)} " if chance < 1 else ""
    return f"{text or ' '}r {reward_label(reward)} " if reward else text


@lru_cache(maxsize=2)
def _place_cards(world: World, selected: int, room: Size) -> dict[int, Region]:
    """In rows that wind to and fro, so that states that follow each other stay neighbours."""
    most_actions = int(world.action_counts.max())
    most_columns, most_rows = (
        max(room.width // _NARROWEST, 1),
        room.height // min(most_actions + 4, 6),
    )
    if len(world.state_names) <= most_columns * most_rows:
        states = _in_order(world)
    else:
        states = _neighbours(world, selected, most_columns)
    rows = math.ceil(len(states) / most_columns)
    columns = math.ceil(len(states) / rows)
    across, down = room.width // columns, room.height // rows
    needed = max(span_width([name]) for name in world.action_names) + 7
    width = min(max(across - 1 - (across - _NARROWEST) // 3, needed), across, 24)
    lines = min(most_actions, max(down - 7, 2 if down > 6 else 1))
    cards = {}
    for index, state in enumerate(states):
        row, column = divmod(index, columns)
        column = columns - 1 - column if row % 2 else column
        x = (room.width - columns * across) // 2 + column * across + (across - width) // 2
        height = 2 + (min(int(world.action_counts[state]), lines) if state < world.n_states else 1)
        cards[state] = Region(x, row * down + (down - lines - 1) // 2, width, height)
    return cards


def _neighbours(world: World, selected: int, count: int) -> list[int]:
    """The selected state and those that it leads to soonest, in the world's order."""
    found = [selected]
    for state in found:
        if state < world.n_states and len(found) < count:
            outcomes = slice(*world.first_outcome[world.first_pair[state : state + 2]])
            ahead = world.next_state[outcomes][
                np.argsort(-world.probability[outcomes], kind="stable")
            ]
            found += [it for it in dict.fromkeys(ahead[: 10 * count].tolist()) if it not in found]
    return sorted(found[:count])


def _in_order(world: World) -> list[int]:
    """The world's order, but an end that only the first state leads to comes before it."""
    ends = range(world.n_states, len(world.state_names))
    sources = world.pair_state[world.outcome_pair]
    first = [it for it in ends if world.n_states > 1 and not sources[world.next_state == it].any()]
    return [*first, *range(world.n_states), *(it for it in ends if it not in first)]
