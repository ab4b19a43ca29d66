"""Keeps the theory and the stability limit in step with the settings, each on its own thread."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from sarsa_tui.live.worker import LatestOnly
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Solution, Theory
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.experiments.limit.result import Limit

THEORY_BUDGET = 3 * 10**9  # as much work as this many steps: about a minute at most

Result = TypeVar("Result")
Cancelled = Callable[[], bool]


class Solved(NamedTuple):
    theory: Theory | None = None
    optimal: Solution | None = None  # Q*


class Solver(Generic[Result]):
    """Works through ever better results for the latest world and settings."""

    def __init__(
        self,
        stages: Callable[[World, Settings, Cancelled], Iterator[Result]],
        on_news: Callable[[], object],
        on_crash: Callable[[Exception], None],
    ) -> None:
        self.worker = LatestOnly(stages.__name__, on_crash)
        self._stages, self._on_news = stages, on_news
        self._asked: tuple[World, Settings] | None = None
        self._known: tuple[object, Result | None] = (None, None)

    def latest(self, world: World, settings: Settings) -> Result | None:
        """Never a result for other settings. Better ones are announced as they arrive."""
        if (world, settings) != self._asked:
            self._asked = world, settings
            self.worker.request(partial(self._solve, self._asked))
        problem, result = self._known
        return result if problem == self._asked else None

    def close(self) -> None:
        self._asked = None
        self.worker.close()

    def _solve(self, problem: tuple[World, Settings]) -> None:
        for result in self._stages(*problem, lambda: problem is not self._asked):
            if problem is not self._asked:
                return
            self._known = problem, result
            self._on_news()


def theory_stages(world: World, settings: Settings, cancelled: Cancelled) -> Iterator[Solved]:
    """Q°, then the predictions, then Q*."""
    from sarsa_tui.theory.compute import compute_theory

    compute = partial(compute_theory, world, steps=THEORY_BUDGET, cancelled=cancelled)
    yield Solved(compute(settings, predictions=False))
    yield Solved(theory := compute(settings))
    optimal = compute(Settings(epsilon=0, gamma=settings.gamma), predictions=False).solutions
    yield Solved(theory, optimal[0] if optimal else None)


def theory_settings(settings: Settings) -> Settings:
    """Without what the theory does not depend on."""
    return replace(settings, seed=0, q0=0.0)


def limit_stages(world: World, settings: Settings, cancelled: Cancelled) -> Iterator[Limit]:
    from sarsa_tui.experiments.limit.search import LimitSearch

    yield from LimitSearch(world, settings, cancelled=cancelled).rounds(threads=1)
