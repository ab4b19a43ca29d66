"""An engine with a second run, which makes as many steps, or episodes, as the first."""

from sarsa_tui.learning.run import Run
from sarsa_tui.tui.engine.engine import Engine, Goal, Listener, hand_over
from sarsa_tui.tui.engine.frame import Frame, Status
from sarsa_tui.tui.engine.publisher import Publisher
from sarsa_tui.tui.engine.theorist import Theorist


class PairEngine(Engine):
    def __init__(self, first: Run, second: Run, listener: Listener) -> None:
        super().__init__(first, listener)
        self.second = second
        self._second_publisher = Publisher(second, listener.frame_ready, listener.crash)
        self._second_theorist = Theorist(lambda: self.submit(lambda _: None), listener.crash)
        self._episodes_owed = 0

    @property
    def frames(self) -> tuple[Frame, Frame]:
        return self.publisher.frame, self._second_publisher.frame

    @property
    def settled(self) -> bool:
        busy = self._second_theorist.worker.busy or self._second_publisher.worker.busy
        return not busy and super().settled

    def close(self) -> None:
        super().close()
        self._second_publisher.worker.close()
        self._second_theorist.close()

    def replace_both(self, first: Run, second: Run) -> None:
        self.replace(first)
        self.second = second
        self.dropped.clear()

    def pursue(self, goal: Goal) -> None:
        self._episodes_owed = 0
        super().pursue(goal)

    def _step(self, most: int) -> None:
        assert self.goal
        by_episodes, steps, episodes = self.goal.episodes, self.run.steps, self.run.episodes
        if not self._episodes_owed:
            super()._step(most)
        if by_episodes is None:
            self.second.advance(self.run.steps - steps)
            return
        wanted = self.second.episodes + self._episodes_owed + self.run.episodes - episodes
        self.second.advance(most, wanted - self.second.episodes)
        self._episodes_owed = wanted - self.second.episodes
        if self._episodes_owed and not self.goal:
            self.goal = Goal(episodes=0)  # met as soon as the second has caught up

    def _hand_over(self, status: Status, insist: bool) -> None:
        super()._hand_over(status, insist)
        hand_over(self.second, self._second_publisher, self._second_theorist, status, insist)
