"""Keeps the theory and the stability limit in step with the settings, each on its own thread."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from sarsa_tui.live.worker import LatestOnly
from sarsa_tui.settings import Settings
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.theory.results import Solution, Theory
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.experiments.limit.result import Limit

THEORY_BUDGET = 3 * 10**9  # as much work as this many steps: about a minute at most

Result = TypeVar("Result")


class Solved(NamedTuple):
    theory: Theory | None = None
    optimal: Solution | None = None  # Q*


class Solver(Generic[Result]):
    """Works through ever better results for the latest world and settings.

    `stages` gets a future that is cancelled as soon as its results are no longer wanted.
    """

    def __init__(
        self,
        stages: Callable[[World, Settings, Future[None]], Iterator[Result]],
        on_news: Callable[[], object],
        on_crash: Callable[[Exception], None],
    ) -> None:
        self.worker, self.request = LatestOnly(on_crash), Future[None]()
        self._stages, self._on_news = stages, on_news
        self._asked: tuple[World, Settings] | None = None
        self._results: list[Result] = []

    def latest(self, world: World, settings: Settings) -> Result | None:
        """Never a result for other settings. Better ones are announced as they arrive."""
        if (world, settings) != self._asked:
            self.request.cancel()
            self._asked, self.request, self._results = (world, settings), Future(), []
            stages = self._stages(world, settings, self.request)
            self.worker.request(partial(self._solve, stages, self.request, self._results))
        return self._results[0] if self._results else None

    def _solve(self, stages: Iterator[Result], request: Future[None], out: list[Result]) -> None:
        while not request.cancelled() and (result := next(stages, None)) is not None:
            out[:] = [result]
            self._on_news()


def theory_stages(world: World, settings: Settings, request: Future[None]) -> Iterator[Solved]:
    """Q°, then the predictions, then Q*."""
    compute = partial(compute_theory, world, steps=THEORY_BUDGET, cancelled=request.cancelled)
    yield Solved(compute(settings, predictions=False))
    yield Solved(theory := compute(settings))
    optimal = compute(Settings(epsilon=0, gamma=settings.gamma), predictions=False).solutions
    yield Solved(theory, optimal[0] if optimal else None)


def limit_stages(world: World, settings: Settings, request: Future[None]) -> Iterator[Limit]:
    from sarsa_tui.experiments.limit.search import LimitSearch

    search = LimitSearch(world, settings)
    request.add_done_callback(lambda _: search.cancel())
    yield from search.rounds(threads=1)
