"""Runs a plan: hands out its batches, and adds up what comes back into points."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from time import monotonic
from typing import Any

from sarsa_tui.agents.rules import RULES
from sarsa_tui.errors import InputError
from sarsa_tui.experiments import SWEPT
from sarsa_tui.experiments.batches import Batch, batches
from sarsa_tui.experiments.cluster import Cluster
from sarsa_tui.experiments.limit.ladder import Ladder
from sarsa_tui.experiments.limit.search import LimitSearch
from sarsa_tui.experiments.means import Means, merged
from sarsa_tui.experiments.plan import Plan, make_plan, offered_etas
from sarsa_tui.experiments.points import make_point
from sarsa_tui.experiments.pools import Pool, Threads
from sarsa_tui.experiments.results import Results, RowTheory
from sarsa_tui.kinds import Count, parse
from sarsa_tui.learning.opening import open_world
from sarsa_tui.settings import ALIASES, SMALLEST_ETA, Settings
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.theory.results import Theory

MAX_STEPS, MAX_CLUSTER_STEPS = 10**13, 10**16
_THREADS = Count(1, 1024)
_PROGRESS_SECONDS = 0.1
_LIMIT_STEPS = 3 * 10**7  # enough for the rough limit that the offered η go around
_ROWS_AT_A_TIME = 6  # so few that their theory is still remembered at the next η


class SweepFailed(InputError):
    """The sweep could not go on. `results` holds the points that were finished."""

    def __init__(self, message: str, results: Results) -> None:
        super().__init__(message)
        self.results = results


@dataclass
class _Task:
    row: Settings
    batch: Batch
    work: int
    future: Future[Means | None] = field(init=False)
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
        self.threads = None if threads is None else parse("threads", _THREADS, threads)
        self._scheduler = scheduler
        self._unfinished: dict[tuple[Settings, float], Means] = {}
        self._under_way = deque[_Task]()
        self._collected, self._reported_at = 0, 0.0

    def cancel(self) -> None:
        self.cancelled = True

    def run(self, on_progress: Callable[[], object] = lambda: None) -> Results:
        """Whatever ends it, `results` keeps the finished points."""
        world, address = self.plan.world, self._scheduler
        pool = Threads(world, self.threads) if address is None else Cluster(world, address)
        with closing(pool):
            try:
                self._work(pool, partial(self._report_progress, on_progress))
            except BaseException as error:
                self.cancel()
                if isinstance(error, InputError):
                    raise SweepFailed(str(error), self.results) from None
                raise
        return self.results

    def _work(self, pool: Pool, report: Callable[..., None]) -> None:
        """Batches are added in the order of the plan, so that sums round the same every time."""
        waiting, under_way = self._tasks(report), self._under_way
        try:
            while not self.cancelled:
                pool.check()
                if len(under_way) < pool.capacity and (task := next(waiting, None)):
                    task.future = pool.submit(task.batch, partial(self._set_share, task))
                    under_way.append(task)
                elif under_way:
                    wait([under_way[0].future], _PROGRESS_SECONDS)
                else:
                    break
                while under_way and under_way[0].future.done():
                    self._collect(under_way.popleft())
                report()
        finally:
            for task in under_way:
                if task.future.done() and not task.future.exception():
                    self._collect(task)
            self.work_done = self._collected

    def _tasks(self, report: Callable[..., None]) -> Iterator[_Task]:
        """The quickest points come first."""
        plan = self.plan
        for first in range(0, plan.n_rows, _ROWS_AT_A_TIME):
            rows = plan.rows[first : first + _ROWS_AT_A_TIME]
            for eta, row in product(sorted(plan.etas, reverse=True), rows):
                theory = self._theory(row, eta, report)
                if self.cancelled:
                    return
                if row not in self.results.theories:
                    self._begin_row(row, theory)
                for batch in batches(plan, plan.settings_at(row, eta), theory):
                    yield _Task(row, batch, plan.work_at(eta) * len(batch.seeds))

    def _theory(self, row: Settings, eta: float, report: Callable[..., None]) -> Theory:
        """In proportion to the row's work, with the exact values if they are needed."""
        plan = self.plan
        compute = partial(
            compute_theory, plan.world, plan.settings_at(row, eta),
            progress=report, cancelled=lambda: self.cancelled,
        )  # fmt: skip
        theory = compute(steps=plan.work // plan.n_rows)
        is_needed = plan.curve.is_error or plan.settings.q0 == "exact"
        return compute(predictions=False) if is_needed and not theory.solutions else theory

    def _begin_row(self, row: Settings, theory: Theory) -> None:
        ladder = Ladder.of(self.plan.world, row, theory)
        added = {row: RowTheory(ladder, (theory.solution_note, theory.prediction_note))}
        self.results = replace(self.results, theories={**self.results.theories, **added})

    def _set_share(self, task: _Task, share: float) -> bool:
        task.share = share
        return not self.cancelled

    def _report_progress(self, on_progress: Callable[[], object], *_: object) -> None:
        if monotonic() >= self._reported_at + _PROGRESS_SECONDS:
            self.work_done = self._collected + sum(it.work * it.share for it in self._under_way)
            on_progress()
            self._reported_at = monotonic()

    def _collect(self, task: _Task) -> None:
        if not (means := task.future.result()):
            return
        settings, key = task.batch.settings, (task.row, task.batch.settings.eta)
        self._collected += task.work
        self._unfinished[key] = means = merged(self._unfinished.get(key, {}), means)
        if means["steps"].seeds == self.plan.seeds:
            point = make_point(self.plan, settings, task.batch.theory, self._unfinished.pop(key))
            self.results = replace(self.results, finished={**self.results.finished, key: point})


def open_sweep(
    source: Any, threads: object = None, scheduler: str | None = None, **options: Any
) -> Sweep:
    """Options are make_plan's ranges and sizes, and the other settings as for a single run.

    If η is left out, this measures the stability limit, to offer a range around it.
    """
    options = {ALIASES.get(name, name): it for name, it in options.items() if it is not None}
    names = (*SWEPT, "seeds", "steps", "episodes", "curve")
    given = {name: options.pop(name) for name in names if name in options}
    if "algorithm" in given:  # so that its parameters are accepted; each row has its own rule
        options["algorithm"] = RULES[0]
    plan_around = partial(make_plan, *open_world(source, **options), **given)
    sweep = Sweep(plan_around(), threads, scheduler)  # bad input is refused before any work
    world = sweep.plan.world
    if "eta" in given or offered_etas(world, SMALLEST_ETA) == offered_etas(world, 1):
        return sweep
    middle = sweep.plan.rows[sweep.plan.n_rows // 2]
    limit = LimitSearch(world, middle, steps=_LIMIT_STEPS).run(sweep.threads)
    return Sweep(plan_around(limit=limit.stable_below or limit.unstable_from), threads, scheduler)
