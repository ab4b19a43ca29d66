"""What the engine hands to the screen. Nothing in a frame changes afterwards."""

from dataclasses import dataclass

from sarsa_tui.analysis.report import Report
from sarsa_tui.learning.run import Moment
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Solution
from sarsa_tui.worlds.world import World


@dataclass(frozen=True)
class Status:
    compiling: bool = True
    running: bool = False
    speed: float | None = None  # steps a second that the user asked for; None: automatic
    rate: float = 0.0  # steps a second that are being made
    close_up: bool = False  # slow enough to follow single steps


@dataclass(frozen=True, eq=False)
class Frame:
    report: Report
    now: Moment  # while a large world runs, newer than the report
    status: Status
    optimal: Solution | None = None  # Q*

    @property
    def world(self) -> World:
        return self.report.world

    @property
    def settings(self) -> Settings:
        return self.report.settings

    @property
    def agent_state(self) -> int | None:
        return None if self.now.pair is None else int(self.world.pair_state[self.now.pair])
