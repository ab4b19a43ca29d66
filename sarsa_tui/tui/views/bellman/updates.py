"""Step 1: the mean update goes to zero, while single updates do not."""

import numpy as np
from textual.app import ComposeResult

from sarsa_tui.analysis.evidence import latest_updates
from sarsa_tui.numbers import count, small
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.bellman.page import BellmanPage
from sarsa_tui.tui.widgets.pane import Pane

_CANCELS = 10  # the mean must be this many times smaller than one update


class UpdatesPage(BellmanPage):
    WITHHELD = ("predicted_update_rms",)

    def panes(self) -> ComposeResult:
        yield Pane(self.draw_singles, id="singles")
        yield Pane(self.draw_means, id="means")

    def finding(self) -> str:
        name = f"Q({self.state_name} {self.action_name})"
        mean, rms = abs(self.of_pair("update_mean")), self.of_pair("update_rms")
        if self.is_rounding(rms):
            return f"{name} has come to rest: with no noise in its target, every update is zero."
        if mean * _CANCELS > rms:
            return f"Too early to tell: the updates of {name} still lean one way."
        size = "zero" if mean < rms * 1e-12 else f"{float(f'{rms / mean:.2g}'):,.0f} times smaller"
        return (
            f"Single updates of {name} stay near ±{small(rms)}, but their mean is {size}: "
            "once learning has settled, they cancel out."
        )

    def columns(self) -> list[Column]:
        return [
            self.figure("visits", drop=1),
            self.figure("update_mean", "series2 bold"),
            self.figure("update_rms", "series3 bold"),
            self.figure("predicted_update_rms", "theory"),
            self.figure("sigma"),
        ]

    def table_foot(self) -> list[Span]:
        mean, rms, sigma = (
            small(self.overview.typical[it]) for it in ("update_mean", "update_rms", "sigma")
        )
        return [(f"whole world: mean update {mean}, update {rms}, σ {sigma}", "dim")]

    def draw_singles(self, pane: Pane, canvas: Canvas) -> None:
        latest = latest_updates(self.report, self.pair).latest[-max(canvas.width - 8, 1) :]
        pane.set_titles(["Single updates ΔQ"], [(f"the last {len(latest)}", "dim")])
        if not len(latest):
            return canvas.notice("None of the latest steps updated this pair.")
        reach = Axis.around(0, np.abs(latest)).high
        plot = Plot(canvas, Axis(-1, len(latest)), Axis(-reach, reach), x_ticks=False)
        plot.level(0)
        stems = np.column_stack([np.zeros(len(latest)), latest, np.full(len(latest), np.nan)])
        return plot.line(np.arange(len(latest)).repeat(3), stems.ravel(), "series3")

    def draw_means(self, pane: Pane, canvas: Canvas) -> None:
        pane.set_titles(["Over the last n updates"], [("against n, on log scales", "dim")])
        _, counts, mean, rms = latest_updates(self.report, self.pair)
        if not rms.any():
            return canvas.notice("Every update is 0." if len(rms) else "No updates yet.")
        # A mean that happens to cross zero would otherwise set the scale.
        mean = np.maximum(np.abs(mean), rms.max() / counts[-1] / 10)
        across = Axis(counts[0], max(counts[-1], 10 * counts[0]), log=True, write=count)
        plot = Plot(canvas, across, Axis.around(mean, rms.max() * 3, log=True))
        plot.line(counts, rms, "series3")
        plot.line(counts, mean, "series2")
        plot.label(across.high, plot.y.high, " size of one", "series3 bold")
        return plot.label(across.low, plot.y.low, " size of the mean ", "series2 bold")
