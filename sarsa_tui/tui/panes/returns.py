"""The learning curve."""

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet
from sarsa_tui.tui.engine.frame import Frame


def draw_returns(sheet: Sheet, frame: Frame) -> None:
    run = frame.report.run
    mean = run.mean_return()
    foot = f"mean {numbers.short(mean)}" if np.isfinite(mean) else ""
    foot += " · log episodes" * (run.episodes > 1000 and bool(foot))
    inside = sheet.box(
        "Return per episode" if run.has_episodes else "Reward per step",
        foot=[(foot if run.has_episodes else "this world has no episodes", "dim")]
        * (bool(foot) or not run.has_episodes),
        margin=0,
    )
    times, returns = learning_curve(run, points=2 * inside.width)
    if not len(times):
        return inside.notice("No episode has ended yet." if run.has_episodes else "No steps yet.")
    x = Axis(1, max(times[-1], 2), log=times[-1] > 1000, write=numbers.count)
    # The first episodes can be a hundred times worse than any later one.
    y = Axis.around(np.quantile(returns, 0.1 * (len(returns) > 20)), returns.max(), returns[-1])
    plot = Plot(inside, x, y, x_ticks=inside.height > 5)
    return plot.line(times, np.maximum(returns, y.low), "series2")
