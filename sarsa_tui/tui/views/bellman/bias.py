"""Step 5: π·Q is curved, so its average is not its value at the average."""

import numpy as np
from textual.app import ComposeResult
from textual.containers import Vertical

from sarsa_tui.analysis.evidence import Overview, weighted_value
from sarsa_tui.learning.window import joined
from sarsa_tui.numbers import short, signed, small
from sarsa_tui.theory.bias import lecture_terms
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.charts import Bar, draw_bars, draw_histogram
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import action_ink
from sarsa_tui.tui.views.bellman.page import BellmanPage, value_text
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.worlds.build import lone_state


class BiasPage(BellmanPage):
    DEFAULT_CSS = """
    BiasPage {
        Horizontal > Vertical { width: 45%; min-width: 40; }
        #formula, #compared { padding: 0 1; }
        #formula { height: 8; }
        #actions { display: none; }
        &.-tall #actions { display: block; }
    }
    """
    WITHHELD = ("predicted_sigma",)

    def panes(self) -> ComposeResult:
        yield Pane(self.draw_curve, id="curve")
        yield Vertical(
            Pane(self.draw_formula, id="formula"), Pane(self.draw_compared, id="compared")
        )

    def select(self, overview: Overview, pair: int) -> None:
        super().select(overview, pair)
        settings, measured = self.report.run.settings_now, self.report.measured
        mean, sigma = measured.mean[self.pairs], measured.sigma[self.pairs]
        self._policy = policy = settings.target.behaviour
        # The change of Q over which a smooth policy bends is about 1/sharpness.
        self._sharpness = getattr(settings, policy.parameter) if policy.is_smooth else 0
        self._terms = lecture_terms(lone_state(len(mean)), settings, mean, sigma)
        self._objection = ""
        if not policy.has_predictions:
            self._objection = f"The formula does not cover {policy.title}."
        elif self._sharpness * sigma.max() > 1:
            self._objection = "The formula does not apply: beside σ, π is nearly a jump."
        elif not policy.is_smooth and not self.report.gaps.flip_share[self.state] == 0:
            self._objection = "The formula does not apply: Q crosses the jump in π·Q."

    def finding(self) -> str:
        name, measured = self.action_name, self.of_pair("bias_term")
        lecture = self._terms.bias[self.action]
        if len(self._terms.bias) == 1:
            return "With only one action π is always 1, so π·Q is straight and there is no bias."
        if self._objection:
            return f"{self._objection} In the run, action {name} has a bias of {signed(measured)}."
        if not self._policy.is_smooth:
            advice = "" if self.report.settings.rule.off_policy else " Press m for a smooth policy."
            return (
                f"Between flips π·Q is a straight line, so the spread of Q leaves no bias.{advice}"
            )
        if self.is_rounding(lecture) and not measured:
            return f"π·Q is straight over all the values that Q({name}) takes, so there is no bias."
        way, effect = ("upwards", "overrated") if lecture > 0 else ("downwards", "underrated")
        if lecture * measured > 0:
            return (
                f"π·Q bends {way} here, so action {name} is {effect}: by {small(abs(lecture))} "
                f"in the lecture formula, and by {small(abs(measured))} in the run."
            )
        return (
            f"π·Q bends {way}, so on its own action {name} would be {effect} by "
            f"{small(abs(lecture))}; the others move too, and the run gives {signed(measured)}."
        )

    def why_missing(self) -> str:
        return super().why_missing().replace("predicted σ", "full formula")

    def columns(self) -> list[Column]:
        terms = self._terms
        formula = [
            self.column("½⟨Q⟩π″σ²", terms.bend, "The term from the bend of π."),
            self.column("π′σ²", terms.tilt, "The term from the slope of π."),
            self.column("lecture", terms.bias, "The sum of those two.", ink="accent"),
        ]
        return [
            self.figure("mean", drop=1),
            self.figure("sigma", drop=2),
            self.column(
                "π·⟨Q⟩", terms.at_mean, "The product at the mean values.", value_text, drop=3
            ),
            *([] if self._objection else formula),
            self.figure("bias_term", "strong bold"),
        ]

    def draw_curve(self, pane: Pane, canvas: Canvas) -> None:
        legend = [("● π·⟨Q⟩  ", "strong"), ("⠂⠂ tangent  ▂▅▂ spread", "dim")]
        pane.set_titles(["π·Q against Q of ", self.action_span(self.pair)], legend)
        mean, sigma, ink = (
            self.of_pair("mean"),
            self.of_pair("sigma"),
            action_ink(self.world, self.pair),
        )
        # Far enough to show the bend or the jump, as long as the spread of Q stays visible.
        lead = self.report.measured.lead[self.pair] or np.nan_to_num(
            self.report.gaps.lead[self.state]
        )
        reach = 1.5 / self._sharpness if self._sharpness else 1.3 * lead
        reach = reach if self.is_rounding(sigma) else np.clip(reach, 4 * sigma, 12 * sigma)
        reach = max(reach if reach > 1e-100 else 1.0, 1e-9 * abs(mean))
        values = np.linspace(mean - reach, mean + reach, 2 * canvas.width + 1)
        curve, middle = weighted_value(self.report, self.pair, values), canvas.width
        slope = (
            self._terms.first_order[self.action]
            if self._policy.has_predictions
            else np.gradient(curve, values)[middle]
        )
        rows = canvas.height - max(canvas.height // 5, 1)
        plot = Plot(canvas.part(0, 0, height=rows), Axis(values[0], values[-1]), Axis.around(curve))
        plot.band(mean - sigma, mean + sigma, plot.y.low, plot.y.high)
        plot.line(
            values[[0, -1]], curve[middle] + slope * np.array([-reach, reach]), "dim", dashed=True
        )
        plot.line(values, curve, ink)
        plot.label(mean, curve[middle], "●", "strong bold")
        seen = joined(self.report.run.window.recent_history(), self.pairs).tables[:, self.action]
        draw_histogram(canvas.part(plot.area.left, rows), plot.x.share(seen) * plot.area.width, ink)

    def draw_formula(self, pane: Pane, canvas: Canvas) -> None:
        pane.set_titles(["Lecture formula", (", with e = Q − ⟨Q⟩", "dim")])
        if self._objection:
            return canvas.notice(self._objection)
        terms, action = self._terms, self.action
        rows = {
            "⟨π·Q⟩ ≈ π·⟨Q⟩": (value_text(terms.at_mean[action]), "text"),
            "  + (π + π′·⟨Q⟩)·⟨e⟩": (f"{short(terms.first_order[action], 2)}·0", "text"),
            "  + ½·⟨Q⟩·π″·σ²": (signed(terms.bend[action]), "accent"),
            "  + π′·σ²": (signed(terms.tilt[action]), "accent"),
        }
        for y, (term, figure) in enumerate(rows.items()):
            canvas.write(0, y, term)
            canvas.part(0, 0, 44).right(y, figure)
        slopes = (
            "π′ = β·π·(1−π)   π″ = β·π′·(1−2π)"
            if self._policy.is_smooth
            else "Between flips, π′ = π″ = 0."
        )
        canvas.write(0, 5, slopes, "dim")
        return None

    def draw_compared(self, pane: Pane, canvas: Canvas) -> None:
        pane.set_titles(["Bias term of the state"], [("⟨Σ π·Q⟩ − Σ π·⟨Q⟩", "dim")])
        full, measured = (
            self.report.states[it][self.state] for it in ("predicted_bias_term", "bias_term")
        )
        lecture = np.nan if self._objection else self._terms.bias.sum()
        bars = [
            Bar("lecture", lecture, "accent", "moves one value at a time"),
            Bar("full formula", full, "theory", "moves all the values together"),
            Bar("measured", measured, "strong bold", "over the window"),
        ]
        draw_bars(canvas, bars)
