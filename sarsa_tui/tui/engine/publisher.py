"""Turns the run into frames. Where a report is slow, frames in between reuse the last one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Lock
from time import monotonic

from sarsa_tui.analysis.report import make_report
from sarsa_tui.learning.run import Run
from sarsa_tui.tui.engine.frame import Frame, Status
from sarsa_tui.tui.engine.theorist import Answer
from sarsa_tui.tui.engine.worker import LatestOnly

_QUICK_SECONDS = 0.02
_REST_PER_WORK = 10  # a large report also pushes the learner's tables out of the cache


class Publisher:
    def __init__(
        self, run: Run, on_frame: Callable[[], None], on_crash: Callable[[Exception], None]
    ) -> None:
        self.frame = Frame(make_report(run.copy(), None), run.moment(), Status())
        self.worker = LatestOnly("report", on_crash)
        self._on_frame, self._lock = on_frame, Lock()
        self._report_seconds, self._rested_at = 0.0, 0.0
        self._newest = self.frame.now, self.frame.status, 0
        self._number = 0  # of the latest call; no report from before a new epoch is ever shown

    @property
    def wants_report(self) -> bool:
        return not self.worker.busy and monotonic() >= self._rested_at

    def publish(self, run: Run, status: Status, frozen: Run | None, answer: Answer) -> None:
        """With a frozen copy, a new report is made of it."""
        now = run.moment()
        with self._lock:
            is_quick = frozen is not None and self._report_seconds < _QUICK_SECONDS
            shown = self.frame.report.run
            is_new = run.epoch != shown.epoch or run.steps < self._newest[0].steps
            self._number += 1
            self._newest = now, status, self._number if is_new else self._newest[2]
            if not is_quick and not is_new:
                self.frame = replace(self.frame, now=now, status=status)
                self._on_frame()
        if frozen and is_new:  # no frame can be shown without it, so it jumps the queue
            self._report(self._number, frozen, answer)
        elif frozen:
            self.worker.request(partial(self._report, self._number, frozen, answer))

    def _report(self, number: int, frozen: Run, answer: Answer) -> None:
        began = monotonic()
        report = make_report(frozen, answer.theory)
        _ = report.states, report.pairs  # computed here, so that the screen only looks them up
        self._report_seconds = monotonic() - began
        self._rested_at = monotonic() + _REST_PER_WORK * self._report_seconds
        with self._lock:
            now, status, valid_from = self._newest
            if number >= valid_from:
                self.frame = Frame(report, now, status, answer.optimal)
                self._on_frame()
