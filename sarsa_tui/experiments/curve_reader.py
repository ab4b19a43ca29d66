"""Reads a curve off a single Run, as `learning.repeats` does for its many short ones."""

import numpy as np

from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.arrays import Floats
from sarsa_tui.errors import InputError
from sarsa_tui.experiments.curves import CurveKind
from sarsa_tui.learning.layout import NONE, VISITS
from sarsa_tui.learning.repeats import Probe, ratio_sums, total_reward
from sarsa_tui.learning.run import Run
from sarsa_tui.theory.results import Theory


def probe_for(curve: CurveKind, last: int, theory: Theory) -> Probe:
    if curve.is_error and not theory.solutions:
        raise InputError(f"the error needs exact values. {theory.solution_note}")
    exact = np.array(theory.solutions[0].q if curve.is_error else [], float)
    is_return = curve.is_return and curve.in_episodes
    return Probe(curve.edges(last), curve.in_episodes, curve.pair, exact, is_return)


class CurveReader:
    def __init__(self, run: Run, probe: Probe, theory: Theory) -> None:
        self._run, self._probe, self._solutions = run, probe, theory.solutions
        self._visits = np.zeros(2)  # of the pair, and of its state
        self._totals = [(0.0, 0.0)]  # the amount and the count so far, at each edge

    def advance(self, steps: int, episodes: int | None) -> None:
        """Like the run's own, but it may stop sooner."""
        run, probe = self._run, self._probe
        if probe.is_return or len(self._totals) > len(probe.edges):
            run.advance(steps, episodes)
            return
        edge, block = int(probe.edges[len(self._totals) - 1]), run.window.blocks[-1]
        if probe.in_episodes:
            episodes = edge - run.episodes
        else:
            steps = min(steps, edge - run.steps)
        before = self._visits_in(block.updates)
        run.advance(min(steps, block.end - run.steps), episodes)  # the next block counts afresh
        self._visits += self._visits_in(block.updates) - before
        if edge != (run.episodes if probe.in_episodes else run.steps):
            return
        if probe.pair != NONE:
            self._totals.append((self._visits[0], self._visits[1]))
        elif len(probe.exact):
            amount, count = self._totals[-1]
            self._totals.append((amount + (edge - count) * self._error(), edge))
        else:
            self._totals.append((total_reward(run.learner.cursor[0]), edge))

    def sums(self) -> Floats:
        """The `ratio_sums` of the whole run, and then of each stretch that ends at an edge."""
        totals = self._return_totals() if self._probe.is_return else np.transpose(self._totals)
        amounts, counts = np.column_stack([totals[:, -1], np.diff(totals)])
        sums = np.zeros((6, len(self._probe.edges) + 1))
        sums[:, : len(amounts)] = np.broadcast_arrays(*ratio_sums(amounts, counts))
        return sums

    def _visits_in(self, updates: Floats) -> Floats:
        world, pair = self._run.world, self._probe.pair
        if pair == NONE:
            return np.zeros(2)
        of_state = updates[world.pairs(world.pair_state[pair]), VISITS].sum()
        return np.array([updates[pair, VISITS], of_state])

    def _error(self) -> float:
        """Against the nearest solution, where there are several."""
        return min(np.nanmean((self._run.q - it.q) ** 2) for it in self._solutions) ** 0.5

    def _return_totals(self) -> Floats:
        times, means = learning_curve(self._run)
        times = np.append(0, times)
        totals = np.append(0, np.cumsum(means * np.diff(times)))
        edges = np.append(0, self._probe.edges[self._probe.edges <= times[-1]])
        return np.array([np.interp(edges, times, totals), edges])
