"""Keeps the theory in step with the settings, and never offers one for earlier settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Solution, Theory
from sarsa_tui.tui.engine.worker import LatestOnly
from sarsa_tui.worlds.world import World

Question = tuple[World, Settings]


class Answer(NamedTuple):
    theory: Theory | None = None
    optimal: Solution | None = None


class Theorist:
    def __init__(self, on_news: Callable[[], None], on_crash: Callable[[Exception], None]) -> None:
        self.worker = LatestOnly("theory", on_crash)
        self._on_news = on_news
        self._asked: Question | None = None
        self._known: tuple[Question | None, Answer] = (None, Answer())

    def answer(self, world: World, settings: Settings) -> Answer:
        """As much as is known by now. The rest is announced as it arrives."""
        question = (world, replace(settings, seed=0, q0=0.0))
        if question != self._asked:
            self._asked = question
            self.worker.request(partial(self._think, question))
        known, answer = self._known
        return answer if known == question else Answer()

    def close(self) -> None:
        self._asked = None
        self.worker.close()

    def _think(self, question: Question) -> None:
        from sarsa_tui.theory.predict import predict

        world, settings = question
        theory = _solved(world, replace(settings, eta=1))
        if self._share(question, Answer(theory)):
            theory = predict(world, settings, theory, cancelled=lambda: question != self._asked)
            if question == self._asked and self._share(question, Answer(theory)):
                optimal = _solved(world, Settings(epsilon=0, gamma=settings.gamma)).solutions
                self._share(question, Answer(theory, optimal[0] if optimal else None))

    def _share(self, question: Question, answer: Answer) -> bool:
        """Returns whether the question still stands."""
        self._known = question, answer
        self._on_news()
        return question == self._asked


@lru_cache(maxsize=3)
def _solved(world: World, settings: Settings) -> Theory:
    from sarsa_tui.theory.solve import solve

    return solve(world, settings)
