"""What is to be seen in the world, whether it is drawn as a grid or as a graph."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.route import greedy_route
from sarsa_tui.arrays import Ints
from sarsa_tui.learning.layout import NONE
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.drawing.canvas import first_fitting
from sarsa_tui.tui.labels import has_statistics, is_misranked, other_changes, reward_label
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
        self.inks: dict[int, str] = {}  # of the pairs in the latest update, the main one first
        self.rewards: dict[int, str] = {}  # these two by state
        self.changes: dict[int, float] = {}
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

    def mark(self, state: int) -> str:
        mark = self.look(state).mark
        is_wrong = not self.colouring.figure and is_misranked(self.frame.report, state)
        return f"{mark}≠" if is_wrong and mark else mark

    def greedy(self, states: Ints) -> Ints:
        """Each one's pair with the highest value, or −1 if several share it."""
        counts = self.world.action_counts[states, None]
        offsets = np.arange(counts.max(initial=1))
        pairs = self.world.first_pair[states, None] + np.minimum(offsets, counts - 1)
        values = np.where(offsets < counts, self.table[pairs], -np.inf)
        is_top = values == values.max(axis=1, keepdims=True)
        return np.where(is_top.sum(axis=1) == 1, pairs[:, 0] + is_top.argmax(axis=1), -1)

    def preferred(self, states: Ints, greedy: Ints) -> Ints:
        """Each one's best pair in Q°, if that is on show and is not the greedy one; else −1."""
        if not self.exact:
            return np.full(len(states), -1)
        is_best = self.exact.best
        pairs = self.world.best_pair(is_best * 1.0)[states]
        return np.where(is_best[pairs] & ((greedy < 0) | ~is_best[greedy]), pairs, -1)

    def _mark_update(self) -> None:
        """In the inks that its terms have in the formula."""
        world, updates, waiting = self.world, self.frame.latest_updates, self.frame.now.waiting
        if len(updates):
            pair, outcome, reward = updates[["pair", "outcome", "reward"]][0].item()
            sources = _next_pairs(self.frame)
        elif waiting:
            (pair, outcome, reward), sources = waiting, []
        else:
            return
        symbol = self.frame.settings.rule.symbols["reward"] if len(updates) else "r"
        self.rewards[int(world.next_state[outcome])] = f" {symbol} {reward_label(reward)} "
        self.inks[pair] = "value bold reverse"
        for pair in sources:
            self.inks.setdefault(pair, "next bold reverse")
        changes = other_changes(self.frame)
        for pair, change in changes:
            if abs(change) > abs(changes[0][1]) / 100:  # fainter traces would only be clutter
                self.inks.setdefault(pair, "value bold")
                self.changes.setdefault(int(world.pair_state[pair]), change)

    def tag(self, state: int, width: int) -> Sequence[Span]:
        """The latest reward if it led here, or else the largest change that a trace made here."""
        if state in self.rewards:
            return [(self.rewards[state], "reward bold reverse")]
        if not (change := self.changes.get(state)):
            return []
        brief = ("+" if change > 0 else "−") + numbers.fit(abs(change), width - 1, 4)
        texts = f"Δ{numbers.signed(change)}", brief if brief.strip("+−0.") else ""
        return first_fitting(width, *([(it, "value")] for it in texts))


def _next_pairs(frame: Frame) -> list[int]:
    """The pairs whose values went into the target: a′, or the top ones, or else all."""
    world, update = frame.world, frame.latest_updates[0]
    if frame.settings.rule.samples_next_action or world.ends[update["outcome"]]:
        return [] if update["next_pair"] == NONE else [int(update["next_pair"])]
    span = world.pairs(int(world.next_state[update["outcome"]]))
    pairs = range(span.start, span.stop)
    return [it for it in pairs if frame.now.q[it] == update["next_value"]] or list(pairs)


def _trail(frame: Frame) -> set[int]:
    recent = frame.now.path[-_TRAIL_STEPS:]
    restarts = np.flatnonzero(recent["restarts"][:-1])
    episode = recent[restarts[-1] + 1 :] if len(restarts) else recent
    return set(frame.world.pair_state[episode["pair"]].tolist())


@lru_cache(maxsize=2)
def _route(report: Report) -> set[int]:
    pairs = greedy_route(report.world, report.measured.mean) or []
    return set(report.world.pair_state[pairs].tolist())
