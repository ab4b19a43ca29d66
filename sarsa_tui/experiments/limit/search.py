"""Measuring the limit in rounds, each with longer runs at the rungs where the answer is open.

Every choice follows from the steps made so far, so the result is the same on any number of cores.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from threading import Event, Lock
from typing import Any

import numpy as np

from sarsa_tui.analysis.report import make_report
from sarsa_tui.arrays import Floats
from sarsa_tui.experiments.limit.ladder import Ladder
from sarsa_tui.experiments.limit.planning import MAIN_RUNGS, wanted_runs
from sarsa_tui.experiments.limit.result import Limit
from sarsa_tui.experiments.limit.rungs import Readings, read, start_run
from sarsa_tui.kinds import Count, parse
from sarsa_tui.learning.opening import open_world
from sarsa_tui.learning.pacing import call_sizes
from sarsa_tui.progress import Progress
from sarsa_tui.settings import Settings
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.theory.results import Theory
from sarsa_tui.worlds.world import World

BUDGET = 10**9  # steps, at most
_ALWAYS_DOWN_TO = 0.02  # the route, and so which states are visited at all, depends on η
_GROWTH = 3  # of the runs' length from round to round
_CHUNK = 1 << 20  # the most steps between two looks at `cancel`


def limit_settings(settings: Settings) -> Settings:
    """The settings without what the limit does not depend on. It is that of a constant η and ε."""
    return replace(settings, eta=1.0, q0=0.0, eta_decay=0, epsilon_decay=0)


class LimitSearch:
    """One measurement. `limit`, `steps` and `cancel` may be used from any thread."""

    def __init__(
        self,
        world: World,
        settings: Settings,
        theory: Theory | None = None,
        steps: float | None = None,
    ) -> None:
        self.world, self.settings = world, limit_settings(settings)
        self.budget: int = BUDGET if steps is None else parse("steps", Count(1), steps)
        self.steps = 0
        self._theory = None if settings.epsilon_decay else theory
        self._rungs: dict[float, Readings] = {}
        self._tables: dict[float, Floats] = {}  # where each rung's next run starts
        self._shortest = max(1 << 17, 64 * world.n_pairs)  # a run, in steps
        self._cancelled, self._counting = Event(), Lock()
        self._progress: Progress | None = None
        self._ladder = Ladder.of(world, self.settings, None)
        self.limit = self._ladder.limit({}, 0, self.budget, finished=False)

    def cancel(self) -> None:
        self._cancelled.set()

    def compile(self) -> None:
        """Compiling cannot be cancelled, so a command does it before there is work to lose."""
        start_run(self.world, self.settings, self._ladder.start, 0).advance(0)

    def run(self, threads: int | None = None, progress: Progress | None = None) -> Limit:
        """`progress` is called from the threads, one at a time."""
        self._progress = progress
        for _ in self.rounds(threads):
            pass
        return self.limit

    def rounds(self, threads: int | None = 1) -> Iterator[Limit]:
        """Ever better results. The last is `finished`, unless the search was cancelled."""
        self._prepare()
        length, done = self._shortest, set[float]()
        with self._mapping(threads) as map_over:
            while self._ladder.has_rival.any() and not self._cancelled.is_set():
                if runs := self._next_runs(length, done):
                    self._add(
                        runs, map_over(self._measure, runs, runs.values(), repeat(self.steps))
                    )
                    done.update(runs)
                    yield self.limit
                elif length < self.budget - self.steps:
                    length, done = length * _GROWTH, set()
                else:
                    break
        if not self._cancelled.is_set():
            self._publish(finished=True)
            yield self.limit

    def _prepare(self) -> None:
        if self._theory is None or not self._theory.solutions:
            self._theory = compute_theory(
                self.world,
                self.settings,
                predictions=False,
                progress=self._progress,
                cancelled=self._cancelled.is_set,
            )
        self._ladder = Ladder.of(self.world, self.settings, self._theory)
        self._publish()

    @contextmanager
    def _mapping(self, threads: int | None) -> Iterator[Any]:
        if threads == 1:
            yield map
            return
        with ThreadPoolExecutor(threads or os.cpu_count(), "limit") as pool:
            try:
                yield pool.map
            except BaseException:  # such as ctrl+c: the pool waits for its runs
                self.cancel()
                raise

    def _next_runs(self, length: int, done: set[float]) -> dict[float, int]:
        """The steps for each η that has had no run of this length. They fit what is left."""
        left = self.budget - self.steps
        if not self._rungs:
            etas = [eta for eta in reversed(MAIN_RUNGS) if eta >= _ALWAYS_DOWN_TO]
            return dict.fromkeys(etas[: left // length], length)
        while True:
            wanted = wanted_runs(self.limit, self._rungs, self._ladder.vouching, length).items()
            runs = {eta: n for eta, n in wanted if eta not in done and n >= self._shortest}
            if sum(runs.values()) <= left:
                return dict(sorted(runs.items(), key=lambda run: -run[1]))  # the longest first
            length = length * left // sum(runs.values())

    def _measure(self, eta: float, steps: int, steps_before: int) -> Readings | None:
        assert self._theory
        key = np.random.SeedSequence([self.settings.seed, steps_before, round(1e9 * eta)])
        settings = replace(self.settings, eta=eta, seed=int(key.generate_state(1)[0]))
        run = start_run(self.world, settings, self._tables.get(eta, self._ladder.start), steps)
        sizes = call_sizes(_CHUNK // 8, _CHUNK)
        while run.steps < steps:
            if self._cancelled.is_set():
                return None
            chunk = min(steps - run.steps, next(sizes))
            run.advance(chunk)
            with self._counting:
                self.steps += chunk
                if self._progress:
                    self._progress(self.steps, self.budget, "steps")
        self._tables[eta] = run.q
        return read(make_report(run, self._theory))

    def _add(self, runs: dict[float, int], results: Iterator[Readings | None]) -> None:
        for eta, readings in zip(runs, results, strict=True):
            if readings:
                earlier = self._rungs.get(eta)
                self._rungs[eta] = earlier + readings if earlier else readings
        self._publish()

    def _publish(self, finished: bool = False) -> None:
        self.limit = self._ladder.limit(self._rungs, self.steps, self.budget, finished)


def open_search(source: Any, steps: float | None = None, **options: Any) -> LimitSearch:
    return LimitSearch(*open_world(source, **options), steps=steps)
