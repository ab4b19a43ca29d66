"""What a session hands to the screen. Nothing in a frame changes afterwards."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from sarsa_tui.analysis.report import Report
from sarsa_tui.learning.layout import Records
from sarsa_tui.learning.run import Moment
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Solution
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.experiments.limit.result import Limit


@dataclass(frozen=True)
class Status:
    running: bool = False
    speed: float | None = None  # steps a second that the user asked for; None: automatic
    rate: float = 0.0  # steps a second that are being made
    single_steps: bool = False  # slow enough to follow each step
    measuring: bool = False  # the stability limit is still getting sharper
    goal: str = ""  # what it is running towards, if that can end by itself
    replay: str = ""  # the file whose steps are being made, and how far
    unsaved: bool = False  # the world was edited, and is in no file


@dataclass(frozen=True, eq=False)
class Frame:
    report: Report
    now: Moment  # while a large world runs, newer than the report
    status: Status
    optimal: Solution | None = None  # Q*
    limit: Limit | None = None  # the stability limit, as far as it is measured
    other: Frame | None = None  # the second run of a comparison

    @property
    def world(self) -> World:
        return self.report.world

    @property
    def settings(self) -> Settings:
        return self.report.settings

    @property
    def agent_state(self) -> int | None:
        return self.now.state

    @cached_property
    def latest_updates(self) -> Records:
        """One record for each value that the latest step changed."""
        return self.now.updates[self.now.updates["step"] + 1 == self.now.steps]
