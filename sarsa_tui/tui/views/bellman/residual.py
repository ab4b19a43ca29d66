"""Step 3: averaging removes the residual of the Bellman equation, and leaves ⟨Q⟩ at Q°."""

import numpy as np
from textual.app import ComposeResult

from sarsa_tui.analysis.sentences import theory_notes
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.numbers import count, small
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.bellman.page import BellmanPage, value_text
from sarsa_tui.tui.widgets.pane import Pane


class ResidualPage(BellmanPage):
    OF_WORLD = True
    WITHHELD = ("mean_error",)

    def panes(self) -> ComposeResult:
        yield Pane(self.draw_residuals)

    def finding(self) -> str:
        report, typical = self.report, self.overview.typical
        now, left = typical["residual_now"], typical["residual"]
        if now <= 1e-9 * np.abs(report.measured.mean).max():
            return "Q has come to rest: it solves the Bellman equation even without averaging."
        if left < now:
            lead = f"Averaging cuts the residual from {small(now)} to {small(left)}"
        else:
            lead = f"The residual is {small(now)} for Q and {small(left)} for its average"
        if left <= 2 * typical["by_chance"]:
            return f"{lead}, which is no more than chance: ⟨Q⟩ solves the Bellman equation."
        if (policy := report.settings.target.behaviour).is_smooth:
            return f"{lead}. Some stays, because {policy.title} moves with Q; it shrinks with η."
        if report.verdicts.among(Verdict.UNSTABLE, Verdict.TIED).any():
            return f"{lead}. Some stays, because the policy flips and so is not fixed."
        return f"{lead}. A little more than chance stays, and shrinks with η."

    def why_missing(self) -> str:
        has_no_solution = np.isnan(self.of_pair("exact"))
        return " ".join(theory_notes(self.report)) if has_no_solution else super().why_missing()

    def columns(self) -> list[Column]:
        optimal, pairs, overview = self.frame.optimal, self.pairs, self.overview
        q_star = optimal.q[pairs] if optimal else np.full(pairs.stop - pairs.start, np.nan)
        now, by_chance = overview.residual_now[pairs], overview.by_chance[pairs]
        return [
            self.figure("q", drop=4),
            self.figure("mean", "strong"),
            self.figure("mean_error"),
            self.figure("exact", "theory"),
            self.column("Q*", q_star, "The optimal value.", value_text, "theory"),
            self.figure("residual", "series2 bold"),
            self.column(
                "of Q", now, "The residual of the table as it stands.", ink="series3", drop=1
            ),
            self.column(
                "chance", by_chance, "The residual that sampling alone leaves.", small, "dim", 2
            ),
            Column(
                "⟨Q⟩ ± error, and ◆ Q°",
                self._error_bar,
                25,
                3,
                True,
                "The bar spans one error each way.",
            ),
        ]

    def _error_bar(self, pair: int) -> list[Span]:
        """Three columns to an error, with ⟨Q⟩ in the middle."""
        error, line = self.report.pairs["mean_error"][pair], "┈" * 9 + "├──●──┤" + "┈" * 9
        if not (error > 0 and np.isfinite(self.overview.shift[pair])):
            return []
        place = 12 - round(np.clip(3 * self.overview.shift[pair] / error, -12, 12))
        mark = {0: "←", 24: "→"}.get(place, "◆")
        return [(line[:place], "dim"), (mark, "theory bold"), (line[place + 1 :], "dim")]

    def table_foot(self) -> list[Span]:
        if (rule := self.report.settings.rule).off_policy:
            return [(f"{rule.title} evaluates the greedy policy, so its Q° is Q*", "dim")]
        return [
            ("Q° solves the equation for the exploring policy, and Q* for the greedy one", "dim")
        ]

    def draw_residuals(self, pane: Pane, canvas: Canvas) -> None:
        overview, run = self.overview, self.report.run
        now, left, by_chance = (
            small(overview.typical[it]) for it in ("residual_now", "residual", "by_chance")
        )
        legend = [
            (f"of Q {now}", "series3"),
            (f"  of ⟨Q⟩ {left}", "series2"),
            (f"  by chance {by_chance}", "dim"),
        ]
        pane.set_titles(
            ["Residual of the whole world", (" by step; the window is shaded", "dim")], legend
        )
        if len(overview.of_q.steps) < 2 or not overview.of_q.sizes.any():
            return canvas.notice("The residual is 0." if run.steps > 1 else "Nothing to plot yet.")
        across = Axis(run.window.opened, run.steps, write=count)
        sizes = Axis.around(overview.of_q.sizes[1:] * 1.5, overview.of_mean.sizes / 2, log=True)
        plot = Plot(canvas, across, sizes)
        plot.band(run.window.start, run.steps, sizes.low, sizes.high)
        plot.line(*overview.of_q, "series3")
        plot.line(*overview.of_mean, "series2")
        plot.label(across.high, sizes.high, " of the current Q", "series3 bold")
        return plot.label(across.high, sizes.low, " of ⟨Q⟩ so far", "series2 bold")
