"""The learning curve of a run."""

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.window import joined


def learning_curve(run: Run, points: int | None = None) -> tuple[Floats, Floats]:
    """Return by episode, or reward per step by step in a world that has no episodes.

    Each value is the mean since the point before. `points` asks for at most so many.
    """
    if run.has_episodes:
        times, means = run.returns()
        begin = 0
    else:
        history = joined(run.window.history(), slice(0))
        times, means = history.steps[1:] * 1.0, np.diff(history.rewards) / np.diff(history.steps)
        begin = history.steps[0] if len(times) else 0
    if points is None or len(times) <= max(points, 1):
        return times, means
    totals = np.cumsum(means * np.diff(times, prepend=begin))
    spread = np.geomspace if times[-1] > 1000 else np.linspace
    kept = np.unique(np.searchsorted(times, spread(times[0], times[-1], max(points, 2))))
    return times[kept], np.diff(totals[kept], prepend=0) / np.diff(times[kept], prepend=begin)
