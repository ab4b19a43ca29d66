"""Step 6: the whole shift ⟨Q⟩ − Q° has three causes, of which the bias term is one."""

import numpy as np
from textual.app import ComposeResult

from sarsa_tui.numbers import percent, small
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.charts import Bar, draw_bars
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.views.bellman.page import BellmanPage
from sarsa_tui.tui.widgets.pane import Pane

_CAUSES = {
    "curvature": "the bias term of later states",
    "lingering": "a low value is retried later",
    "path": "one draw sets δ and the next pair",
}
_CLOSE = 0.35  # a prediction that misses by less than this share of the shift explains it


class ShiftPage(BellmanPage):
    DEFAULT_CSS = """
    ShiftPage {
        #parts { padding: 0 1; }
        #actions { display: none; }
        &.-tall #actions { display: block; }
    }
    """
    OF_WORLD = True
    WITHHELD = ("predicted_shift", "mean_error")

    def panes(self) -> ComposeResult:
        yield Pane(self.draw_parts, id="parts")
        yield Pane(self.draw_pairs, id="pairs")

    def finding(self) -> str:
        typical = self.overview.typical
        shift, error, miss = typical["shift"], typical["mean_error"], typical["prediction_miss"]
        if np.isnan(shift):
            return "There is no Q° to measure a shift from."
        if shift <= 1e-9 * np.abs(self.report.measured.mean).max():
            return "⟨Q⟩ is at Q°: while Q holds still, there is no shift."
        size = f"⟨Q⟩ is typically {small(shift)} from Q°"
        if not shift > 2 * error:
            return f"Too early to tell a shift: {size}, but its own error is {small(error)}."
        if not (predicted := typical["shift_where_predicted"]) > 0:
            return f"{size}, and no prediction holds here."
        together, alone = percent(miss / predicted), percent(typical["curvature_miss"] / predicted)
        if miss < max(_CLOSE * predicted, 2 * error):
            return f"{size}. Where they apply, the three parts together miss by {together}, and curvature alone by {alone}."
        return (
            f"{size}. Where it applies, the prediction misses by {together}: it needs a smaller η."
        )

    def columns(self) -> list[Column]:
        return [
            *(self.figure(f"shift_{name}", "theory", drop=1) for name in _CAUSES),
            self.figure("predicted_shift", "theory bold"),
            self.column("measured", self.overview.shift[self.pairs], "⟨Q⟩ − Q°", ink="strong bold"),
            self.figure("mean_error"),
        ]

    def draw_parts(self, pane: Pane, canvas: Canvas) -> None:
        pane.set_titles(["Shift ⟨Q⟩ − Q° of ", self.action_span(self.pair)])
        bars = [
            Bar(name, self.of_pair(f"shift_{name}"), "theory", why) for name, why in _CAUSES.items()
        ]
        bars.append(
            Bar("predicted", self.of_pair("predicted_shift"), "theory bold", "the sum of the three")
        )
        error = self.of_pair("mean_error")
        remark = f"± {small(error)}" if np.isfinite(error) else "not settled"
        draw_bars(
            canvas, [*bars, Bar("measured", self.overview.shift[self.pair], "strong bold", remark)]
        )

    def draw_pairs(self, pane: Pane, canvas: Canvas) -> None:
        pane.set_titles(
            ["Measured (y) against predicted (x)"],
            [("• a pair  ", "series0"), ("● this one", "accent")],
        )
        predicted, measured = self.report.pairs["predicted_shift"], self.overview.shift
        if not (shown := np.isfinite(predicted)).any():
            return canvas.notice(self.why_missing())
        axis = Axis.around(0, predicted[shown], measured[shown])
        plot = Plot(canvas, axis, axis)
        plot.line([axis.low, axis.high], [axis.low, axis.high], "dim", dashed=True)
        for x, y in set(zip(*plot.cells(predicted[shown], measured[shown]), strict=True)):
            plot.area.write(x, y, "•", "series0")
        if shown[self.pair]:
            plot.label(predicted[self.pair], measured[self.pair], "●", "accent bold")
        return None
