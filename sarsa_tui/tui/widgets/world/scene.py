"""What is to be seen in the world, whether it is drawn as a grid or as a graph."""

from functools import lru_cache

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.route import greedy_route
from sarsa_tui.arrays import Ints
from sarsa_tui.learning.layout import NONE
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.labels import has_statistics, is_misranked, signed
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.world.colouring import Look, colour_states

AGENT_INK = "accent bold reverse"
EXACT_INK = "theory bold reverse"
_TRAIL_STEPS = 12


class Scene:
    """Works out once what all the states of a frame need."""

    def __init__(self, frame: Frame, selection: Selection) -> None:
        self.frame, self.world, self.selection = frame, frame.world, selection
        is_plain = selection.colouring == "verdict" and not has_statistics(frame)
        self.colouring = colour_states(frame.report, None if is_plain else selection.colouring)
        self.exact = frame.report.solution if selection.show_exact else None
        self.table, self.agent = frame.now.q, frame.agent_state
        self.trail, self.route = set[int](), set[int]()
        self.terms: dict[
            int, str
        ] = {}  # inks for the pairs of the latest update, the main one last
        self.notes: dict[int, list[Span]] = {}  # its reward and its other changes, by state
        if selection.show_means:
            self.table, self.agent = frame.report.measured.mean, None
            self.route = _route(frame.report)
        elif frame.status.single_steps:
            self.trail = _trail(frame)
            self._mark_update()
        elif frame.status.running:
            self.agent = None  # at this speed it would only flicker

    def look(self, state: int) -> Look:
        return self.colouring.looks[self.colouring.levels[state]]

    def greedy(self, states: Ints) -> Ints:
        """Each one's pair with the highest value, or −1 if several share it."""
        counts = self.world.action_counts[states, None]
        offsets = np.arange(counts.max(initial=1))
        pairs = self.world.first_pair[states, None] + np.minimum(offsets, counts - 1)
        values = np.where(offsets < counts, self.table[pairs], -np.inf)
        is_top = values == values.max(axis=1, keepdims=True)
        return np.where(is_top.sum(axis=1) == 1, pairs[:, 0] + is_top.argmax(axis=1), -1)

    def preferred(self, state: int, greedy: int) -> int | None:
        """The best pair of Q°, if that is on show and is not the greedy one."""
        pairs = self.world.pairs(state)
        if (
            not self.exact
            or not self.exact.best[pairs].any()
            or (greedy >= 0 and self.exact.best[greedy])
        ):
            return None
        return pairs.start + int(self.exact.best[pairs].argmax())

    def mark(self, state: int) -> tuple[str, str]:
        mark, ink, _ = self.look(state)
        if mark in "✓!" and is_misranked(self.frame.report, state):
            return f"{mark}≠", ink
        return mark.strip(), ink

    def _mark_update(self) -> None:
        world, updates = self.world, self.frame.latest_updates
        if len(updates):
            for pair, change in zip(
                updates["pair"][1:].tolist(),
                (updates["after"] - updates["before"])[1:].tolist(),
                strict=True,
            ):
                self.terms[pair] = "value bold underline"
                self._note(int(world.pair_state[pair]), signed(numbers.small(change)), "value bold")
            update = updates[0]
            self.terms |= dict.fromkeys(self._next_pairs(), "next bold reverse")
            self._mark_move(int(update["pair"]), int(update["outcome"]), update["reward"])
        elif waiting := self.frame.now.waiting:
            self._mark_move(waiting.pair, waiting.outcome, waiting.reward)

    def _mark_move(self, pair: int, outcome: int, reward: float) -> None:
        self.terms.pop(pair, None)
        self.terms[pair] = "value bold reverse"
        self._note(
            int(self.world.next_state[outcome]),
            f" r {numbers.short(reward)} ",
            "reward bold reverse",
        )

    def _note(self, state: int, text: str, ink: str) -> None:
        self.notes.setdefault(state, []).insert(0, (text, ink))

    def _next_pairs(self) -> list[int]:
        """The pairs whose values went into the target: a′, or the top ones, or else all."""
        world, update = self.world, self.frame.latest_updates[0]
        has_next = update["next_pair"] != NONE
        if self.frame.settings.rule.samples_next_action or world.ends[update["outcome"]]:
            return [int(update["next_pair"])] if has_next else []
        span = world.pairs(int(world.next_state[update["outcome"]]))
        pairs = range(span.start, span.stop)
        return [it for it in pairs if self.table[it] == update["next_value"]] or list(pairs)


def _trail(frame: Frame) -> set[int]:
    recent = frame.now.path[-_TRAIL_STEPS:]
    restarts = np.flatnonzero(recent["restarts"][:-1])
    episode = recent[restarts[-1] + 1 :] if len(restarts) else recent
    return set(frame.world.pair_state[episode["pair"]].tolist())


@lru_cache(maxsize=2)
def _route(report: Report) -> set[int]:
    pairs = greedy_route(report.world, report.measured.mean) or []
    return set(report.world.pair_state[pairs].tolist())
