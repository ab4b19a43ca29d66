"""Turns runs into frames. Where a report is slow, the frames in between reuse the last one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING

from sarsa_tui.analysis.report import make_report
from sarsa_tui.learning.run import Run
from sarsa_tui.live.frame import Frame, Status
from sarsa_tui.live.solver import Solved, theory_stages
from sarsa_tui.live.worker import LatestOnly

if TYPE_CHECKING:
    from sarsa_tui.experiments.limit.result import Limit

_QUICK_SECONDS = 0.02
_REST_PER_WORK = 10  # a large report also pushes the learner's tables out of the cache


class Publisher:
    """`frame` is the latest one. It shows one run, or the two of a comparison."""

    def __init__(
        self,
        runs: Sequence[Run],
        on_frame: Callable[[], object],
        on_crash: Callable[[Exception], None],
    ) -> None:
        self.worker = LatestOnly(on_crash)
        self._on_frame, self._lock = on_frame, Lock()
        self._report_seconds, self._rested_at = 0.0, 0.0
        self._reported = [_reported(run.copy(), Solved()) for run in runs]
        self._moments = [run.moment() for run in runs]
        self._status = Status(single_steps=not runs[0].steps)
        self._limit: Limit | None = None
        self._histories = 0  # counts resets and the like: no report from before one is shown
        self.frame = self._assembled()

    def publish(
        self,
        runs: Sequence[Run],
        solved: Sequence[Solved],
        status: Status,
        limit: Limit | None,
        must_report: bool,
    ) -> None:
        moments = [run.moment() for run in runs]
        with self._lock:
            is_new = any(
                run.epoch != shown.report.run.epoch or run.steps < moment.steps
                for run, shown, moment in zip(runs, self._reported, self._moments, strict=True)
            )
            is_rested = not self.worker.busy and monotonic() >= self._rested_at
            is_quick = self._report_seconds < _QUICK_SECONDS and (must_report or is_rested)
            self._moments, self._status, self._limit = moments, status, limit
            self._histories += is_new
            if not is_quick and not is_new:
                self._show()
        if is_new or must_report or is_rested:
            report = partial(self._report, self._histories, [run.copy() for run in runs], solved)
            if is_new:  # no frame can be shown without it, so it jumps the queue
                report()
            else:
                self.worker.request(report)

    def _report(self, history: int, runs: Sequence[Run], solved: Sequence[Solved]) -> None:
        began = monotonic()
        reported = [_reported(run, known) for run, known in zip(runs, solved, strict=True)]
        self._report_seconds = monotonic() - began
        self._rested_at = monotonic() + _REST_PER_WORK * self._report_seconds
        with self._lock:
            if history == self._histories:
                self._reported = reported
                self._show()

    def _show(self) -> None:
        self.frame = self._assembled()
        self._on_frame()

    def _assembled(self) -> Frame:
        first, *others = (
            replace(frame, now=now, status=self._status)
            for frame, now in zip(self._reported, self._moments, strict=True)
        )
        return replace(first, limit=self._limit, other=others[0] if others else None)


def frame_of(run: Run) -> Frame:
    """The frame of a paused run, with all of its theory."""
    *_, solved = theory_stages(run.world, run.settings, Future())
    return _reported(run.copy(), solved)


def _reported(run: Run, solved: Solved) -> Frame:
    report = make_report(run, solved.theory)
    _ = report.states, report.pairs  # computed here, so that the screen only looks them up
    return Frame(report, run.moment(), Status(), solved.optimal)
