"""A session with two runs of one world, which make equally many steps or episodes."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from sarsa_tui.learning.run import Run
from sarsa_tui.live.session import Goal, Listener, Session
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World


class Comparison(Session):
    """A side is kept as its differences from the Lab's settings, so that a change moves both."""

    def __init__(self, world: World, settings: Settings, listener: Listener) -> None:
        # Blank runs are quick to make; the real ones may have to solve for their first table.
        self.second = Run(world, settings, np.zeros(world.n_pairs))
        super().__init__(self.second.copy(), listener, measures_limit=False)
        self._world, self._shared = world, settings
        self._differences: list[dict[str, Any] | None] = [None, None]  # None: not edited
        self._started: object = None
        self._episodes_behind = 0

    @property
    def runs(self) -> list[Run]:
        return [self.run, self.second]

    @property
    def sides(self) -> tuple[Settings, Settings]:
        """Until it is edited, the second side has another rule."""
        shared, (first, second) = self._shared, self._differences
        if second is None:
            second = {"algorithm": "q-learning" if shared.algorithm == "sarsa" else "sarsa"}
        return replace(shared, **first or {}), replace(shared, **second)

    def follow(self, world: World, settings: Settings) -> None:
        """Start again if the Lab's world or settings have changed the sides."""
        if world is not self._world and not world.is_renaming_of(self._world):
            self._world = world
            for differences in filter(None, self._differences):
                differences.pop("start", None)  # it may name a state of the old world
        self._shared = settings
        if self._started != (wanted := (self._world, *self.sides)):
            self._started = wanted
            self.submit(lambda _: self._restart(*wanted))

    def set_side(self, side: int, settings: Settings) -> None:
        shared = asdict(self._shared)
        self._differences[side] = {k: v for k, v in asdict(settings).items() if v != shared[k]}
        self.follow(self._world, self._shared)

    def replace(self, run: Run) -> None:
        self._restart(run.world, run.settings, self.second.settings)

    def pursue(self, goal: Goal) -> None:
        self._episodes_behind = 0
        super().pursue(goal)

    def _restart(self, world: World, first: Settings, second: Settings) -> None:
        run, self.second = Run(world, first), Run(world, second)
        self.switch_to(run)

    def _advance(self, goal: Goal, most: int) -> bool:
        steps, episodes = self.run.steps, self.run.episodes
        if goal.episodes is None:
            is_met = super()._advance(goal, most)
            self.second.advance(self.run.steps - steps)
            return is_met
        if not self._episodes_behind:
            super()._advance(goal, most)
        wanted = self.second.episodes + self._episodes_behind + self.run.episodes - episodes
        self.second.advance(most, wanted - self.second.episodes)
        self._episodes_behind = wanted - self.second.episodes
        return not goal.episodes and not self._episodes_behind
