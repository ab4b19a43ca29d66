"""Runs a plan: hands out its batches, and folds what comes back into points."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from itertools import islice
from time import monotonic
from typing import Any

from sarsa_tui.errors import InputError
from sarsa_tui.experiments.batches import Batch, batches
from sarsa_tui.experiments.cluster import Cluster
from sarsa_tui.experiments.plan import Cell, Plan, make_plan
from sarsa_tui.experiments.points import make_point, theory_eta
from sarsa_tui.experiments.pools import Pool, Threads
from sarsa_tui.experiments.results import Results
from sarsa_tui.experiments.tally import Tally, merged
from sarsa_tui.learning.opening import open_world
from sarsa_tui.learning.run import Run
from sarsa_tui.settings import Count, parse

MAX_STEPS, MAX_CLUSTER_STEPS = 10**13, 10**16
_THREADS = Count(1, 1024)
_NEWS_SECONDS = 0.1


class SweepFailed(InputError):
    """The sweep could not go on. `results` holds the points that were finished."""

    def __init__(self, message: str, results: Results) -> None:
        super().__init__(message)
        self.results = results


@dataclass
class _Task:
    batch: Batch
    work: int
    future: Future[Tally | None] = field(init=False)
    share: float = 0.0  # that is done


class Sweep:
    """One thread runs it. Any other may read `results` and the progress, or cancel it."""

    def __init__(self, plan: Plan, threads: object = None, scheduler: str | None = None) -> None:
        if threads is not None and scheduler is not None:
            raise InputError(
                "a cluster's workers have their own threads: give threads or scheduler"
            )
        if plan.work > (limit := MAX_STEPS if scheduler is None else MAX_CLUSTER_STEPS):
            raise InputError(f"this sweep has {plan.work:.2g} steps; the limit is {limit:.0g}")
        self.plan, self.results = plan, Results(plan)
        self.cancelled = False
        self.work_done = 0.0  # out of plan.work
        self._threads = None if threads is None else parse("threads", _THREADS, threads)
        self._scheduler = scheduler
        self._tallies: dict[Cell, Tally] = {}
        self._folded, self._began = 0, monotonic()

    @property
    def seconds_left(self) -> float | None:
        if not self.work_done:
            return None
        return (monotonic() - self._began) * (self.plan.work / self.work_done - 1)

    def cancel(self) -> None:
        self.cancelled = True

    def run(self, on_news: Callable[[], object] = lambda: None) -> Results:
        """Whatever ends it, `results` keeps the finished points."""
        world, address = self.plan.world, self._scheduler
        pool = Threads(world, self._threads) if address is None else Cluster(world, address)
        try:
            self._prepare()
            self._work(pool, on_news)
        except BaseException as error:
            self.cancel()
            if isinstance(error, InputError):
                raise SweepFailed(str(error), self.results) from None
            raise
        finally:
            pool.close()
        return self.results

    def _prepare(self) -> None:
        from sarsa_tui.theory.predict import predict
        from sarsa_tui.theory.solve import solve

        plan = self.plan
        for line in plan.lines:
            settings = plan.settings_at(Cell(line, theory_eta(plan)))
            theory = solve(plan.world, settings)
            theory = predict(plan.world, settings, theory, lambda: self.cancelled)
            if self.cancelled:
                return
            self.results = replace(self.results, theories={**self.results.theories, line: theory})
        Run(plan.world, replace(plan.settings, q0=0.0)).advance(0)  # compiles, off the clock
        self._began = monotonic()

    def _work(self, pool: Pool, on_news: Callable[[], object]) -> None:
        """Batches are folded in the order of the plan, so that sums round the same every time."""
        waiting, under_way, told = self._submitted(pool), deque[_Task](), 0.0
        try:
            while not self.cancelled:
                if monotonic() >= told + _NEWS_SECONDS:
                    self.work_done = self._folded + sum(it.work * it.share for it in under_way)
                    on_news()
                    told = monotonic()
                under_way.extend(islice(waiting, pool.room - len(under_way)))
                if not under_way:
                    break
                pool.check()
                if wait([under_way[0].future], _NEWS_SECONDS).done:
                    self._fold(under_way.popleft())
        finally:
            for task in under_way:
                if task.future.done() and not task.future.exception():
                    self._fold(task)
            self.work_done = self._folded

    def _submitted(self, pool: Pool) -> Iterator[_Task]:
        """The quickest points come first."""
        plan = self.plan
        for cell in sorted(plan.cells, key=lambda cell: -cell.eta):
            for batch in batches(plan, cell, self.results.theories[cell.line]):
                if self.cancelled:
                    return
                yield self._submit(pool, _Task(batch, plan.work_at(cell.eta) * len(batch.seeds)))

    def _submit(self, pool: Pool, task: _Task) -> _Task:
        def carry_on(share: float) -> bool:
            task.share = share
            return not self.cancelled

        task.future = pool.submit(task.batch, carry_on)
        return task

    def _fold(self, task: _Task) -> None:
        cell, results = task.batch.cell, self.results
        if tally := task.future.result():
            self._folded += task.work
            self._tallies[cell] = tally = merged(self._tallies.get(cell), tally)
            if tally["steps"].seeds == self.plan.seeds:
                point = make_point(self.plan, cell, results.theories[cell.line], tally)
                self.results = replace(results, finished={**results.finished, cell: point})
                del self._tallies[cell]


def open_sweep(
    source: Any, threads: object = None, scheduler: str | None = None, **options: Any
) -> Sweep:
    """Options are make_plan's ranges and sizes, and the other settings as for a single run."""
    names = ("eta", "epsilon", "beta", "algorithm", "seeds", "steps", "episodes")
    options.setdefault("eta", options.pop("alpha", None))
    ranges = {name: options.pop(name, None) for name in names}
    return Sweep(make_plan(*open_world(source, **options), **ranges), threads, scheduler)
