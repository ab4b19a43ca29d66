"""Step 4: the argument treats the policy as fixed. How much does it move, beside Q?"""

from textual.app import ComposeResult

from sarsa_tui.analysis.evidence import Overview, evenly, policy_history
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.arrays import Floats
from sarsa_tui.numbers import chance, percent, signed, small
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import action_ink
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.bellman.page import BellmanPage, value_text
from sarsa_tui.tui.widgets.pane import Pane

_MOST_LINES = 4


class PolicyPage(BellmanPage):
    WITHHELD = ("predicted_sigma",)

    def panes(self) -> ComposeResult:
        yield Pane(self.draw_values, id="values")
        yield Pane(self.draw_chances, id="chances")

    def select(self, overview: Overview, pair: int) -> None:
        super().select(overview, pair)
        self.history = policy_history(self.report, self.state)
        self._at_mean = overview.policy[self.pairs] * self.report.measured.mean[self.pairs]
        self._bias = self.report.pairs["bias_term"][self.pairs]

    def finding(self) -> str:
        report, bias, moves = self.report, self._bias.sum(), self.history.sigma.max()
        sigma = report.measured.sigma[self.pairs].max()
        if self.is_rounding(sigma):
            return "Neither Q nor the policy moves here, so ⟨π·Q⟩ = π·⟨Q⟩ exactly."
        lead = f"Q varies with a σ of up to {small(sigma)}"
        if not moves > 1e-12:
            return f"{lead}, yet the policy does not move at all, so ⟨π·Q⟩ = π·⟨Q⟩ exactly."
        result = f"⟨π·Q⟩ is {small(abs(bias))} {'above' if bias > 0 else 'below'} π·⟨Q⟩."
        if (policy := report.settings.target.behaviour).is_smooth:
            return f"{lead}, and {policy.title} follows it by {small(moves)}: {result}"
        flips = percent(report.gaps.flip_share[self.state])
        if report.verdicts[self.state] is Verdict.STABLE:
            return f"{lead}, yet the policy is stable for all but {flips} of the time: {result}"
        return f"{lead}, enough to flip the policy {flips} of the time: {result}"

    def columns(self) -> list[Column]:
        policy, weighted = self.overview.policy[self.pairs], self._at_mean + self._bias
        return [
            self.figure("mean", drop=2),
            self.figure("sigma", "series3"),
            self.figure("predicted_sigma", "theory", drop=3),
            self.column(
                "π(⟨Q⟩)", policy, "The action's chance at the mean values.", chance, drop=1
            ),
            self.column(
                "σ of π", self.history.sigma, "How much that chance varies.", small, "series3"
            ),
            self.column("⟨π·Q⟩", weighted, "The mean of the product.", value_text, "strong"),
            self.column(
                "π·⟨Q⟩", self._at_mean, "The product at the mean values.", value_text, "strong"
            ),
            self.figure("bias_term", "accent"),
        ]

    def table_foot(self) -> list[Span]:
        at_mean, bias = self._at_mean.sum(), self._bias.sum()
        sums = f"all actions: ⟨π·Q⟩ {value_text(at_mean + bias)} − π·⟨Q⟩ {value_text(at_mean)} = "
        return [(sums, "dim"), (signed(bias), "accent bold")]

    def draw_values(self, pane: Pane, canvas: Canvas) -> None:
        sigma = small(self.overview.typical["sigma"])
        pane.set_titles(["Q over the window"], [(f"whole world: σ {sigma}", "dim")])
        self._draw_lines(canvas, self.history.values)

    def draw_chances(self, pane: Pane, canvas: Canvas) -> None:
        if self.report.settings.rule.off_policy:
            pane.set_titles(["The greedy π over the window"])
        else:
            distance = percent(self.overview.typical["policy_distance"])
            pane.set_titles(
                ["Policy π over the window"], [(f"whole world: π strays {distance}", "dim")]
            )
        highest = min(4 * self.overview.policy[self.pairs].max(), 1)
        self._draw_lines(canvas, self.history.chances, Axis(0, highest))

    def _draw_lines(self, canvas: Canvas, rows: Floats, y: Axis | None = None) -> None:
        """The best few actions, and the selected one."""
        if len(rows) < 2:
            return canvas.notice("Too few steps yet.")
        first, steps = self.pairs.start, self.history.steps
        ranked = [pair - first for pair in self.report.ranked(self.state)[:_MOST_LINES]]
        drawn, picked = list(dict.fromkeys([self.action, *ranked])), evenly(steps, canvas.width)
        y = y or Axis.around(rows[:, [self.action, *ranked[:2]]])
        plot = Plot(canvas, Axis(steps[picked[0]], steps[picked[-1]]), y, x_ticks=False)
        for action in reversed(drawn):
            plot.line(steps[picked], rows[picked, action], action_ink(self.world, first + action))
        for place, action in enumerate(sorted(drawn)):
            row = picked[len(picked) * place // len(drawn)]
            if y.low <= rows[row, action] <= y.high:
                name, ink = self.action_span(first + action)
                plot.label(steps[row], rows[row, action], name, ink + " reverse")
        return None
