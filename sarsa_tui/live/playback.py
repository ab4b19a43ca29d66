"""Taking a run through the steps of a file, forwards and back."""

from __future__ import annotations

from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.learning.run import Run

if TYPE_CHECKING:
    from sarsa_tui.replaying.result import Replay


class Playback:
    def __init__(self, replay: Replay) -> None:
        self.file, self._steps, self._first = replay.name, replay.steps, replay.start.steps
        self._base, self._epoch = replay.start, replay.start.epoch

    def describe(self, run: Run) -> str:
        made = run.steps - self._first
        return f"Replaying {PurePath(self.file).name}: step {made:,} of {len(self._steps):,}"

    def advance(self, run: Run, most: int, episodes: int | None) -> bool:
        """Like `Run.advance`."""
        self._note_changes(run)
        ahead = self._steps[run.steps - self._first :]
        if not len(ahead):
            raise InputError("That was the file's last step. After esc, the agent goes on alone.")
        ends = np.flatnonzero(ahead[:most]["restarts"]) + 1
        has_stopped = episodes is not None and len(ends) >= episodes
        self._follow(run, [0, *ends][episodes or 0] if has_stopped else most)
        return has_stopped

    def back(self, run: Run, count: int) -> Run:
        self._note_changes(run)
        past = self._base.copy()
        self._follow(past, run.steps - count - past.steps)
        return past

    def _follow(self, run: Run, count: int) -> None:
        if count > 0:
            run.follow(self._steps[run.steps - self._first :][:count])
        self._epoch = run.epoch

    def _note_changes(self, run: Run) -> None:
        """Going back stops at new settings or a typed value, which the file does not hold."""
        if run.epoch != self._epoch:
            self._base = run.copy()
