"""Step 2: one update samples one branch of the backup diagram; the average weighs them all."""

import numpy as np
from textual.app import ComposeResult
from textual.containers import Vertical

from sarsa_tui.analysis.evidence import Overview, branches
from sarsa_tui.learning.layout import NONE
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import chance, short, signed, small
from sarsa_tui.tui.drawing.canvas import Canvas, bar, first_fitting
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import state_label
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.bellman.page import BellmanPage, value_text
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import Table

LIT = "accent bold"


class BackupPage(BellmanPage):
    DEFAULT_CSS = """
    BackupPage {
        #actions, #targets { display: none; }
        #diagram { padding: 0 1; }
        &.-tall #diagram { max-height: 66%; }
        &.-tall #targets { display: block; }
    }
    """

    def panes(self) -> ComposeResult:
        yield Vertical(Table(id="diagram"), Pane(self.draw_targets, id="targets"))

    def finding(self) -> str:
        residual, sigma = abs(self.of_pair("residual")), self.of_pair("sigma")
        lead = "A step samples one branch. Averaged over all of them, the two sides"
        if self.is_rounding(residual):
            return f"{lead} are equal."
        if residual <= 3 * self.overview.by_chance[self.pair]:
            return f"{lead} differ by only {small(residual)}, within three times chance."
        if residual < sigma / 5:
            return f"{lead} differ by {small(residual)}: above chance, but little beside σ = {small(sigma)}."
        return f"{lead} still differ by {small(residual)}, which is more than chance."

    def show(self, overview: Overview, frame: Frame, selection: Selection) -> None:
        super().show(overview, frame, selection)
        self._branches = outcomes, next_pairs, *_ = branches(overview, self.pair)
        path = frame.now.path[frame.now.path["pair"] == self.pair]
        self._sampled = outcomes == (path[-1]["outcome"] if len(path) else -1)
        self._taken = None
        if len(path) and frame.settings.rule.samples_next_action:
            after = -1 if path[-1]["next_pair"] == NONE else path[-1]["next_pair"]
            self._taken = next(
                iter(np.flatnonzero(self._sampled & (next_pairs == after)).tolist()), None
            )
        diagram = self.query_one("#diagram", Table)
        diagram.styles.height = len(outcomes) + 3 if self.has_class("-tall") else "1fr"
        equation: list[Span] = ["⟨Q(s,a)⟩ = Σ P·π·[R + γ·⟨Q(s′,a′)⟩]"]
        if frame.settings.rule.off_policy:
            equation.append((" with a greedy π", "dim"))
        diagram.set_titles(
            [*equation, ("  ━━ sampled last", LIT if len(path) else "faint")],
            self._sides(diagram.size.width),
        )
        lit = self._taken if self._taken is not None else int(self._sampled.argmax())
        diagram.fill(self._diagram(), range(len(outcomes)), lit if len(path) else None)

    def _sides(self, width: int) -> list[Span]:
        mean, residual = self.of_pair("mean"), self.of_pair("residual")
        sides: list[Span] = [
            *(("sum ", "dim"), (value_text(mean + residual), "strong bold")),
            *((" − ⟨Q(s,a)⟩ ", "dim"), (value_text(mean), "strong bold")),
            *((" = ", "dim"), (signed(residual), "series2 bold")),
            (f"  by chance ±{small(self.overview.by_chance[self.pair])}", "dim"),
        ]
        return list(first_fitting(width or 76, sides, sides[:-1]))

    def _diagram(self) -> list[Column]:
        world, (outcomes, next_pairs, weights, terms) = self.world, self._branches
        is_first, is_last = np.diff(outcomes, prepend=-1) > 0, np.diff(outcomes, append=-1) != 0
        sampled, taken, mean = self._sampled, self._taken, self.report.measured.mean

        def outcome(row: int) -> Span:
            is_final = outcomes[row] == outcomes[-1]
            if not is_first[row]:
                return (" " if is_final else "│").ljust(8), "dim"
            return _fork(row == 0, is_final, sampled[row], world.probability[outcomes[row]])

        def reward(row: int) -> Span:
            return short(world.reward[outcomes[row]]) if is_first[row] else "", LIT if sampled[
                row
            ] else "text"

        def next_state(row: int) -> Span:
            node = "■ " if next_pairs[row] < 0 else "○ "
            name = node + state_label(world, world.next_state[outcomes[row]])
            return name if is_first[row] else "", LIT if sampled[row] else "strong"

        def policy(row: int) -> Span:
            if next_pairs[row] < 0:
                return "the end", "dim"
            return _fork(
                is_first[row], is_last[row], row == taken, self.overview.policy[next_pairs[row]]
            )

        def action(row: int) -> Span:
            return self.action_span(next_pairs[row]) if next_pairs[row] >= 0 else ""

        def value(row: int) -> Span:
            return value_text(mean[next_pairs[row]]) if next_pairs[row] >= 0 else ""

        room = max(self.size.width - 70, 10)
        return [
            Column("P", outcome, help="The chance of this outcome."),
            Column("R", reward, help="The outcome's mean reward."),
            Column("s′", next_state, left=True, help="The next state."),
            Column("π", policy, help="The chance of the next action, at ⟨Q⟩."),
            Column("a′", action, left=True, help="The next action."),
            Column("⟨Q⟩", value, help="The mean value of the next state and action."),
            Column("term", lambda row: (value_text(terms[row]), "strong"), help="P·π·[R + γ·⟨Q⟩]"),
            Column(
                "weight P·π",
                lambda row: (bar(weights[row], room), "accent" if row == taken else "series0"),
                room,
                1,
                True,
            ),
        ]

    def draw_targets(self, pane: Pane, canvas: Canvas) -> None:
        legend = [("• the target of an update  ", "series0"), ("⠒⠒ Q", "strong")]
        pane.set_titles(["Q is a running average of the targets that it samples"], legend)
        log, since = self.frame.now.updates, self.report.run.changed_at
        log = log[(log["pair"] == self.pair) & (log["step"] >= since)][-canvas.width :]
        if not len(log):
            return canvas.notice("None of the latest steps updated this pair.")
        delta = log["reward"] + log["discount"] * log["next_value"] - log["estimate"]
        targets, places = log["before"] + log["weight"] * delta, np.arange(len(log))
        plot = Plot(canvas, Axis(-1, len(log)), Axis.around(targets, log["after"]), x_ticks=False)
        plot.line(places, log["after"], "strong")
        for x, y in zip(*plot.cells(places, targets), strict=True):
            plot.area.write(x, y, "•", "series0")
        return plot.label(places[-1], targets[-1], "●", LIT)


def _fork(is_first: bool, is_last: bool, is_lit: bool, probability: float) -> Span:
    """A branch with its probability, heavy if it was sampled."""
    shapes = "━┯┕┝" if is_lit else "─┬╰├"
    joint = shapes[0 if is_first and is_last else 1 if is_first else 2 if is_last else 3]
    return f"{joint}{shapes[0]} {chance(probability):>5}", LIT if is_lit else "text"
