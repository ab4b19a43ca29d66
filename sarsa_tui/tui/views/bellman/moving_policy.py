"""The last three pages: the argument treats π as fixed. How far does it move, and what follows?"""

import numpy as np
from textual.app import ComposeResult

from sarsa_tui.analysis import bellman
from sarsa_tui.analysis.evidence import expansion, policy_history, sharpness, weighted_value
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES
from sarsa_tui.learning.window import joined
from sarsa_tui.numbers import chance, small
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.charts import Bar, draw_bars, draw_histogram
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import action_ink
from sarsa_tui.tui.views.bellman.page import BellmanPage, q_text
from sarsa_tui.tui.views.lab.plots import draw_history
from sarsa_tui.tui.widgets.pane import Pane

_MOST_LINES = 4
_CAUSES = {
    "curvature": "the bias term of later states",
    "lingering": "a low value is retried later",
    "path": "one draw sets δ and the next pair",
}


class Policy(BellmanPage):
    FINDING, MAY_LACK = bellman.of_policy, "predicted_sigma"

    def panes(self) -> ComposeResult:
        yield Pane(draw_history, id="values")
        yield Pane(self.draw_chances, id="chances")

    def columns(self) -> list[Column]:
        policy = self.evidence.policy[self.pairs]
        moves = policy_history(self.report, self.state).sigma
        at_mean = policy * self.report.measured.mean[self.pairs]
        weighted = at_mean + PAIR_FIGURES["bias_term"].of(self.report)[self.pairs]
        return [
            self.figure("mean", drop=1),
            self.figure("sigma"),
            self.figure("predicted_sigma", drop=2),
            self.column("π", "The action's chance at the mean values.", policy, chance),
            self.column("σ of π", "How much that chance varies.", moves, small),
            self.column("⟨π·Q⟩", "The mean of the product.", weighted, q_text),
            self.column("π·⟨Q⟩", "The product at the mean values.", at_mean, q_text),
            self.figure("bias_term"),
        ]

    def draw_chances(self, pane: Pane, canvas: Canvas) -> None:
        name = "The greedy π" if self.report.settings.rule.off_policy else "The policy π"
        pane.set_titles([(name, "strong"), (" · over the window", "dim")])
        steps, chances, _ = policy_history(self.report, self.state)
        if len(steps) < 2:
            return canvas.notice("Too few steps yet.")
        pairs = list(dict.fromkeys([self.pair, *self.report.ranked(self.state)[:_MOST_LINES]]))
        plot = Plot(canvas, Axis(steps[0], steps[-1]), Axis.around(0, chances), x_ticks=False)
        for pair in reversed(pairs):
            plot.points(steps, chances[:, pair - self.pairs.start], action_ink(self.world, pair))
        for place, pair in enumerate(sorted(pairs)):
            step = steps[len(steps) * place // len(pairs)]
            plot.label(step, self.evidence.policy[pair], *self.action_span(pair))
        return None


class Bias(BellmanPage):
    FINDING, MAY_LACK = bellman.of_bias, "predicted_sigma"

    def panes(self) -> ComposeResult:
        return Pane(self.draw_curve, id="curve"), Pane(self.draw_sums, id="sums")

    def columns(self) -> list[Column]:
        terms = expansion(self.report, self.state)
        formula = [
            self.column("π+π′·⟨Q⟩", "The factor of e = Q − ⟨Q⟩.", terms.first_order),
            self.column("½·⟨Q⟩·π″·σ²", "The term from the bend of π.", terms.from_curvature),
            self.column("π′·σ²", "The term from the slope of π.", terms.from_slope),
            self.column("formula", "The sum of the two terms in σ².", terms.bias),
        ]
        return [
            self.figure("mean", drop=1),
            self.figure("sigma", drop=2),
            *([] if bellman.objection_to_formula(self.report, self.state) else formula),
            self.figure("bias_term"),
        ]

    def footnote(self) -> str:
        return "⟨π·Q⟩ ≈ π·⟨Q⟩ + (π+π′·⟨Q⟩)·⟨e⟩ + ½·⟨Q⟩·π″·σ² + π′·σ², and ⟨e⟩ = 0"

    def draw_curve(self, pane: Pane, canvas: Canvas) -> None:
        legend = [("● π·⟨Q⟩  ", "strong"), ("⠂⠂ tangent  ▂▅▂ spread", "dim")]
        pane.set_titles([("π·Q against Q", "strong")], legend)
        report, mean, sigma = self.report, self.value("mean"), self.value("sigma")
        # Far enough to show the bend or the jump, as long as the spread of Q stays visible.
        lead = report.measured.lead[self.pair] or np.nan_to_num(report.gaps.lead[self.state])
        reach = 1.5 / sharpness(report) if sharpness(report) else 1.3 * lead
        if sigma > 1e-9 * abs(mean):
            reach = np.clip(reach, 4 * sigma, 12 * sigma)
        reach = max(reach if reach > 1e-100 else 1.0, 1e-9 * abs(mean))
        values = np.linspace(mean - reach, mean + reach, 2 * canvas.width + 1)
        curve, middle = weighted_value(report, self.pair, values), canvas.width
        tangent = curve[middle] + np.gradient(curve)[middle] * np.array([-middle, middle])
        ink, rows = action_ink(self.world, self.pair), canvas.height - max(canvas.height // 5, 1)
        plot = Plot(canvas.part(0, 0, height=rows), Axis(*values[[0, -1]]), Axis.around(curve))
        plot.line(values[[0, -1]], tangent, "dim", dashed=True)
        plot.line(values, curve, ink)
        plot.label(mean, curve[middle], "●", "strong bold")
        seen = joined(report.run.window.recent_history(), self.pairs).tables[:, self.action]
        draw_histogram(canvas.part(plot.area.left, rows), plot.x.share(seen) * plot.area.width, ink)

    def draw_sums(self, pane: Pane, canvas: Canvas) -> None:
        pane.set_titles([("Bias term of the state", "strong")], [("⟨Σ π·Q⟩ − Σ π·⟨Q⟩", "dim")])
        report, state = self.report, self.state
        terms = PAIR_FIGURES["bias_term"].of(report)
        full = STATE_FIGURES["predicted_bias_term"].of(report)[state]
        bars = [
            Bar("formula", expansion(report, state).bias.sum(), "accent", "one Q moves at a time"),
            Bar("full formula", full, "theory", "all move together"),
        ]
        if bellman.objection_to_formula(report, state):
            bars = self.action_bars(terms)
        draw_bars(canvas, [*bars, Bar("measured", terms[self.pairs].sum(), "text", "all actions")])


class Shift(BellmanPage):
    FINDING, MAY_LACK, OF_WORLD = bellman.of_shift, "predicted_shift", True

    def panes(self) -> ComposeResult:
        yield Pane(self.draw_parts, id="parts")

    def columns(self) -> list[Column]:
        return [
            *(self.figure(f"shift_{name}", drop=1) for name in _CAUSES),
            self.figure("predicted_shift"),
            self.column("measured", "⟨Q⟩ − Q°", self.evidence.shift[self.pairs]),
            self.figure("mean_error"),
        ]

    def draw_parts(self, pane: Pane, canvas: Canvas) -> None:
        if np.isnan(self.value("predicted_shift")):
            pane.set_titles([("Shift ⟨Q⟩ − Q° of each action", "strong")])
            return draw_bars(canvas, self.action_bars(self.evidence.shift))
        pane.set_titles([("Shift ⟨Q⟩ − Q° of ", "strong"), self.action_span(self.pair)])
        bars = [Bar(it, self.value(f"shift_{it}"), "theory", why) for it, why in _CAUSES.items()]
        bars.append(Bar("predicted", self.value("predicted_shift"), "theory bold", "their sum"))
        bars.append(Bar("measured", self.evidence.shift[self.pair], "text", "in the run"))
        return draw_bars(canvas, bars)
