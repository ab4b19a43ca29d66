"""Keeps the theory in step with the settings, on a thread of its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from sarsa_tui.live.worker import LatestOnly
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Solution, Theory
from sarsa_tui.worlds.world import World

Problem = tuple[World, Settings]


class Solved(NamedTuple):
    theory: Theory | None = None
    optimal: Solution | None = None  # Q*, which comes last


class Solver:
    def __init__(
        self, on_news: Callable[[], object], on_crash: Callable[[Exception], None]
    ) -> None:
        self.worker = LatestOnly("theory", on_crash)
        self._on_news = on_news
        self._asked: Problem | None = None
        self._known: tuple[Problem | None, Solved] = (None, Solved())

    def latest(self, world: World, settings: Settings) -> Solved:
        """As much as is known for these settings. The rest is announced as it arrives."""
        problem = (world, replace(settings, seed=0, q0=0.0))
        if problem != self._asked:
            self._asked = problem
            self.worker.request(partial(self._solve, problem))
        known, solved = self._known
        return solved if known == problem else Solved()

    def close(self) -> None:
        self._asked = None
        self.worker.close()

    def _solve(self, problem: Problem) -> None:
        for solved in stages(*problem, cancelled=lambda: problem != self._asked):
            if problem != self._asked:
                return
            self._known = problem, solved
            self._on_news()


def stages(
    world: World, settings: Settings, cancelled: Callable[[], bool] = lambda: False
) -> Iterator[Solved]:
    """Q°, then the predictions, then Q*."""
    from sarsa_tui.theory.predict import predict

    theory = _solved(world, replace(settings, eta=1))
    yield Solved(theory)
    theory = predict(world, settings, theory, cancelled=cancelled)
    yield Solved(theory)
    optimal = _solved(world, Settings(epsilon=0, gamma=settings.gamma)).solutions
    yield Solved(theory, optimal[0] if optimal else None)


@lru_cache(maxsize=3)
def _solved(world: World, settings: Settings) -> Theory:
    from sarsa_tui.theory.solve import solve

    return solve(world, settings)
