"""The first three pages: updates cancel out, so the average of Q solves the Bellman equation."""

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from sarsa_tui.analysis import bellman
from sarsa_tui.analysis.evidence import branches, latest_updates
from sarsa_tui.learning.layout import NONE
from sarsa_tui.numbers import chance, count, short, signed, small
from sarsa_tui.tui.drawing.canvas import Canvas, bar
from sarsa_tui.tui.drawing.charts import draw_marks
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import state_label
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.bellman.page import BellmanPage, q_text
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import Table

# What is true of a single step or table, and what is true of the average.
_SINGLE, _AVERAGE = "series3", "series2"
_NOT_UPDATED = "None of the latest steps updated this Q."


class Updates(BellmanPage):
    FINDING, MAY_LACK = bellman.of_updates, "predicted_update_rms"

    def panes(self) -> ComposeResult:
        return Pane(self.draw_singles, id="singles"), Pane(self.draw_means, id="means")

    def columns(self) -> list[Column]:
        keys = ("visits", "update_mean", "update_rms", "predicted_update_rms", "sigma")
        return [self.figure(key) for key in keys]

    def draw_singles(self, pane: Pane, canvas: Canvas) -> None:
        latest = latest_updates(self.report, self.pair).latest[-canvas.width :]
        pane.set_titles([("Single updates ΔQ", "strong")], [(f"the last {len(latest)}", "dim")])
        if not len(latest):
            return canvas.notice(_NOT_UPDATED)
        plot = Plot(canvas, Axis(-1, len(latest)), Axis.around(latest, -latest), x_ticks=False)
        plot.level(0)
        stems = np.outer(latest, [0, 1, np.nan]).ravel()
        return plot.line(np.arange(len(latest)).repeat(3), stems, _SINGLE)

    def draw_means(self, pane: Pane, canvas: Canvas) -> None:
        pane.set_titles([("Over the last n updates", "strong")], [("against n", "dim")])
        _, counts, mean, rms = latest_updates(self.report, self.pair)
        if not rms.any():
            return canvas.notice("Every update is 0." if len(rms) else "No updates yet.")
        # A mean that happens to cross zero would otherwise set the scale.
        mean = np.maximum(np.abs(mean), rms.max() / counts[-1] / 10)
        across = Axis(counts[0], max(counts[-1], 10 * counts[0]), log=True, write=count)
        plot = Plot(canvas, across, Axis.around(mean, rms.max() * 10, log=True))
        plot.line(counts, rms, _SINGLE)
        plot.line(counts, mean, _AVERAGE)
        plot.label(across.high, plot.y.high, "size of one", _SINGLE + " bold")
        return plot.label(across.low, plot.y.low, "size of their mean", _AVERAGE + " bold")


class Backup(BellmanPage):
    """Its table is the backup diagram: a row for each outcome and next action."""

    FINDING = bellman.of_backup

    def panes(self) -> ComposeResult:
        yield Pane(self.draw_targets, id="targets")

    def on_resize(self) -> None:
        if self._shown:
            self.fill()

    def on_table_chosen(self, message: Table.Chosen) -> None:
        message.prevent_default()  # these rows are not pairs

    def fill(self) -> None:
        world, mean, residual = self.world, self.report.measured.mean, self.value("residual")
        outcomes, next_pairs, weights, terms = branches(self.evidence, self.pair)
        is_first, is_last = np.diff(outcomes, prepend=-1) > 0, np.diff(outcomes, append=-1) != 0
        latest = self.frame.now.path[self.frame.now.path["pair"] == self.pair][-1:]
        is_sampled = np.isin(outcomes, latest["outcome"])
        is_taken = is_sampled & np.isin(next_pairs, latest["next_pair"])
        is_taken &= self.frame.settings.rule.samples_next_action

        def outcome(row: int) -> list[Span]:
            it, is_final = outcomes[row], outcomes[row] == outcomes[-1]
            if not is_first[row]:
                return [" " if is_final else "│"]
            fork, ink = _fork(row == 0, is_final, is_sampled[row], world.probability[it])
            name = state_label(world, world.next_state[it])
            return [(f"{fork} {short(world.reward[it]):>7}  {name}", ink)]

        def action(row: int) -> list[Span]:
            if (pair := next_pairs[row]) == NONE:
                return [("the end", "dim")]
            fork = _fork(is_first[row], is_last[row], is_taken[row], self.evidence.policy[pair])
            return [fork, "  ", self.action_span(pair)]

        def value(row: int) -> str:
            return "" if next_pairs[row] == NONE else q_text(mean[next_pairs[row]])

        room = max(self.size.width - 70, 10)
        columns = [
            Column("       P       R  s′", outcome, left=True, help="Chance, reward, next state."),
            Column("       π  a′", action, left=True, help="The next action, and its chance."),
            Column("⟨Q⟩", value, help="The mean value of the next state and action."),
            Column("term", lambda row: (q_text(terms[row]), "strong"), help="P·π·[R + γ·⟨Q⟩]"),
            Column("weight P·π", lambda row: (bar(weights[row], room), "series0"), room, 1, True),
        ]
        sides = f"sum {q_text(mean[self.pair] + residual)} − ⟨Q(s,a)⟩ {q_text(mean[self.pair])} = "
        self.table.set_titles(
            [("⟨Q(s,a)⟩ = Σ P·π·[R + γ·⟨Q(s′,a′)⟩]", "strong"), ("  ━━ sampled last", "accent")],
            [(sides, "strong"), (signed(residual), _AVERAGE + " bold")],
        )
        has_plot = self.size.height > len(outcomes) + 12
        self.query_one(Horizontal).display = has_plot
        self.table_box.add_class("diagram")
        self.table_box.styles.height = len(outcomes) + 3 if has_plot else "1fr"
        lit = int((2 * is_taken + is_sampled).argmax()) if len(latest) else None
        self.table.fill(columns, range(len(outcomes)), lit)

    def draw_targets(self, pane: Pane, canvas: Canvas) -> None:
        legend = [("• the target of an update  ", _SINGLE), ("⠒⠒ Q", "strong")]
        pane.set_titles([("Q is a running average of its targets", "strong")], legend)
        log, since = self.frame.now.updates, self.report.run.changed_at
        log = log[(log["pair"] == self.pair) & (log["step"] >= since)][-canvas.width :]
        if not len(log):
            return canvas.notice(_NOT_UPDATED)
        delta = log["reward"] + log["discount"] * log["next_value"] - log["estimate"]
        targets, places = log["before"] + log["weight"] * delta, np.arange(len(log))
        plot = Plot(canvas, Axis(-1, len(log)), Axis.around(targets, log["after"]), x_ticks=False)
        plot.line(places, log["after"], "strong")
        return draw_marks(plot, places, targets, "•", _SINGLE)


def _fork(is_first: bool, is_last: bool, is_sampled: bool, probability: float) -> tuple[str, str]:
    """A branch of the diagram with its probability. It is heavy if it was sampled."""
    line, first, last, middle = "━┯┕┝" if is_sampled else "─┬╰├"
    joint = (line if is_last else first) if is_first else (last if is_last else middle)
    return f"{joint}{line} {chance(probability):>5}", "accent bold" if is_sampled else "text"


class Residual(BellmanPage):
    FINDING, OF_WORLD = bellman.of_residual, True

    def panes(self) -> ComposeResult:
        yield Pane(self.draw_residuals, id="residuals")

    def columns(self) -> list[Column]:
        evidence, pairs, optimal = self.evidence, self.pairs, self.frame.optimal
        q_star = optimal.q[pairs] if optimal else np.nan * evidence.shift[pairs]
        return [
            self.figure("q", drop=2),
            self.figure("mean"),
            self.figure("mean_error", drop=1),
            self.figure("exact"),
            self.column("Q*", "The optimal value, with no exploration.", q_star, q_text),
            self.column("residual of Q", "As the table stands.", evidence.residual_now[pairs]),
            self.figure("residual")._replace(title="of ⟨Q⟩"),
            self.column("chance", "What sampling alone leaves.", evidence.by_chance[pairs], small),
        ]

    def footnote(self) -> str:
        if (rule := self.report.settings.rule).off_policy:
            return f"{rule.title} evaluates the greedy policy, so its Q° is Q*"
        return "Q° solves the equation for the exploring policy, and Q* for the greedy one"

    def draw_residuals(self, pane: Pane, canvas: Canvas) -> None:
        evidence, steps = self.evidence, self.evidence.steps
        title = [("Residual", "strong"), (" = Σ P·π·[R + γ·Q(s′,a′)] − Q(s,a)", "text")]
        pane.set_titles(title, [("its typical size in the whole world, by step", "dim")])
        if len(steps) < 2 or not evidence.residuals_of_q.any():
            return canvas.notice("The residual is 0." if len(steps) > 1 else "No steps yet.")
        by_chance = np.full(len(steps), evidence.typical["by_chance"])
        curves = {
            "by chance": (by_chance, "dim"),
            "of Q": (evidence.residuals_of_q, _SINGLE),
            "of ⟨Q⟩": (evidence.residuals_of_mean, _AVERAGE),
        }
        sizes = Axis.around(*(values for values, _ in curves.values()), log=True)
        plot = Plot(canvas, Axis(steps[0], steps[-1], write=count), sizes)
        for values, ink in curves.values():
            plot.line(steps, values, ink, dashed=values is by_chance)
        for place, (name, (values, ink)) in enumerate(curves.items(), 1):
            at = (len(steps) - 1) * place // len(curves)
            plot.label(steps[at], values[at], f" {name} ", ink + " bold reverse")
        return None
