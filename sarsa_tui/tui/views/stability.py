"""Stability: each state's gap against its fluctuation, and how its flips grow with η."""

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.containers import Grid

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.arrays import Ints
from sarsa_tui.learning.window import joined
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import short
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.drawing.charts import draw_histogram, draw_marks
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import MARKS, state_label, verdict_ink
from sarsa_tui.tui.messages import Select
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.widgets.note import Note
from sarsa_tui.tui.widgets.pane import Pane

GAP, FLUCTUATION, OFF, COST = (STATE_FIGURES[k] for k in ("lead", "dip", "off_share", "flip_cost"))
_POINTS = {it: (MARKS[it] if it in JUDGED else "○", verdict_ink(it) + " bold") for it in Verdict}
_CELLS_FOR_A_NAME, _MOST_CURVES = 40, 12


class StabilityView(View):
    TITLE = "Stability"
    DEFAULT_CSS = """
    StabilityView {
        Note { height: 2; padding: 0 1; }
        Grid { grid-size: 2 2; grid-rows: 2fr 3fr; }
        Scatter { row-span: 2; }
    }
    """
    _shown: object = None

    def compose(self) -> ComposeResult:
        yield Note()
        with Grid():
            yield Scatter()
            yield Pane(draw_leads, id="leads").with_tooltip(FLUCTUATION.help)
            yield Pane(draw_flips, id="flips").with_tooltip(OFF.help)

    def show(self, frame: Frame, selection: Selection) -> None:
        report, state = frame.report, selection.state
        if self._shown == (shown := (report, frame.limit, state)):
            return
        self._shown = shown
        for pane in self.query(Pane):
            pane.show(frame, selection)
        self.query_one(Note).say(
            (f"State {state_label(frame.world, state)}: ", "strong bold"),
            (sentences.explain_verdict(report, state), verdict_ink(report.verdicts[state])),
            f"\n{sentences.describe_cost(report)}",
        )

    def hint(self) -> str:
        return self.frame.limit.sentence if self.frame.limit else ""


class Scatter(Pane):
    """Both axes are alike, so the diagonal is the verdict's own test: fluctuation < gap."""

    _states: Ints = np.zeros(0, int)  # those that are drawn; the least stable are the last

    def draw(self, canvas: Canvas) -> None:
        report, verdicts = self.frame.report, self.frame.report.verdicts.verdict
        counts = sentences.count_verdicts(report)
        legend = [(f" {_POINTS[it][0]} {words} ", verdict_ink(it)) for it, words in counts]
        legends = (legend[:kept] for kept in range(len(legend), 0, -1))
        title = [("Gap", "strong"), (" (up) against ", "dim"), ("fluctuation", "strong")]
        self.set_titles(title, first_fitting(canvas.width - 4, *legends))
        gaps, dips = GAP.of(report), FLUCTUATION.of(report)
        states = np.flatnonzero(gaps + dips > 0)
        self._states = states = states[np.argsort(verdicts[states], kind="stable")[::-1]]
        if not len(states):
            return canvas.notice("Each state appears here once one of its actions leads another.")
        sizes = np.array([dips[states], gaps[states]])
        in_view = sizes[sizes > sizes.max() * 1e-5]  # the rest sit at the edge
        axis = Axis.around(in_view / 1.5, in_view * 1.5, log=True)
        plot = Plot(canvas, axis, axis)
        starts, ends = _draw_diagonal(plot)
        # A cell is coarser than the line, so a point that is close to it moves to its own side.
        columns, rows = plot.cells(*sizes)
        left, right = np.minimum(columns, starts[rows] - 1), np.maximum(columns, ends[rows] + 1)
        columns = np.where(sizes[0] < sizes[1], left, right).clip(0, max(plot.area.width - 1, 0))
        self._places = np.column_stack([plot.area.left + columns, rows])
        cells = dict(zip(map(tuple, self._places.tolist()), verdicts[states].tolist(), strict=True))
        for (x, y), verdict in cells.items():
            canvas.write(x, y, *_POINTS[verdict])
        return self._name_points(canvas)

    def _name_points(self, canvas: Canvas) -> None:
        """The selected one and, in a small world, any other that has room beside it."""
        report, is_named = self.frame.report, self._states == self.selection.state
        is_named |= len(self._states) * _CELLS_FOR_A_NAME <= canvas.width * canvas.height
        for state, (x, y) in zip(self._states[is_named], self._places[is_named], strict=True):
            name, row = state_label(report.world, state, 10), "".join(canvas.rows[y].chars)
            start = x + 2 if x + 2 + len(name) <= canvas.width else x - len(name) - 1
            if state == self.selection.state:
                mark, ink = _POINTS[report.verdicts[state]]
                canvas.write(x, y, mark, ink + " reverse")
                canvas.write(start, y, name, ink + " reverse")
            elif row[start - 1 : start + len(name) + 1].isspace():
                canvas.write(start, y, name, "dim")
            elif row[max(x - len(name) - 2, 0) : x].isspace():
                canvas.write(x - len(name) - 1, y, name, "dim")

    def _nearest(self, x: int, y: int) -> int:
        distances = np.hypot(*((self._places - (x, y)) * (1, 2)).T)  # a cell is twice as high
        return int(self._states[::-1][distances[::-1].argmin()])

    def explain(self, x: int, y: int) -> str | None:
        if not len(self._states):
            return None
        state, report = self._nearest(x, y), self.frame.report
        figures = (f"{it.label} {it.text(report, state)}" for it in (GAP, FLUCTUATION, OFF, COST))
        return "\n".join([f"State {report.world.state_names[state]}", *figures])

    def on_click(self, event: events.Click) -> None:
        if len(self._states) and (place := event.get_content_offset(self)) is not None:
            self.post_message(Select(state=self._nearest(*place)))


def _draw_diagonal(plot: Plot) -> tuple[Ints, Ints]:
    """Shades the unstable side. Returns the line's first and last column in each row."""
    area, sizes = plot.area, np.geomspace(plot.x.low, plot.x.high, 1000)
    plot.line(sizes, sizes, "dim")
    columns, rows = plot.cells(sizes, sizes)
    starts, ends = np.full(area.height + 1, area.width), np.zeros(area.height + 1, int)
    np.minimum.at(starts, rows, columns)
    np.maximum.at(ends, rows, columns)
    for row in range(area.height):
        area.part((starts[row] + ends[row] + 1) // 2, row, height=1).shade("band")
    area.write(1, 0, "stable", "stable italic")
    area.right(area.height - 1, ("unstable ", "unstable italic"))
    return starts, ends


def draw_leads(pane: Pane, canvas: Canvas) -> None:
    """A histogram of the best action's lead. Under it, a bar from the gap is the fluctuation."""
    report, state = pane.frame.report, pane.selection.state
    ink, pairs = verdict_ink(report.verdicts[state]), report.world.pairs(state)
    comparison = sentences.compare_gap(report, state)
    pane.set_titles([("The best action's lead", "strong")], [(comparison, ink)])
    gap, dip = GAP.of(report)[state], FLUCTUATION.of(report)[state]
    tables, is_best = (
        joined(report.run.window.recent_history(), pairs).tables,
        report.gaps.leading[pairs],
    )
    if not (gap + dip > 0 and len(tables)):
        return canvas.notice("No action leads another here.")
    leads = tables[:, is_best].max(axis=1) - tables[:, ~is_best].max(axis=1)
    axis = Axis.around(leads, gap, gap - dip, -max(leads.max(), gap) / 8)
    per_column = (axis.high - axis.low) / max(canvas.width - 4, 1)
    zero, rows = int(np.ceil(-axis.low / per_column)), canvas.height - 2
    draw_histogram(canvas.part(0, 0, height=rows), zero + leads / per_column, "series0", zero, ink)
    # The bar passes zero just when the state is unstable.
    start, end = (zero + int(it // per_column) for it in (gap - dip, gap))
    start = max(start, zero + 1) if dip < gap else min(start, zero - 1)
    canvas.write(0, rows, "─" * zero + "┼" + "─" * (canvas.width - zero - 1), "faint")
    canvas.write(start, rows, "━" * (end - start) + "●", ink)
    canvas.write(zero, rows + 1, "0", "strong")
    canvas.write(max(end - 1, zero + 2), rows + 1, "gap", ink)
    return None


def draw_flips(pane: Pane, canvas: Canvas) -> None:
    """The curves of the limit's own runs: the selected state's, over those that flip first."""
    frame, state, limit = pane.frame, pane.selection.state, pane.frame.limit
    foot = [("this state's limit: ", "dim"), (limit.of(state).brief, "strong")] if limit else []
    pane.set_titles([("Time off first place against η", "strong")], foot)
    if not limit or np.isnan(limit.flip_shares).all():
        why = limit.sentence if limit else "The limit is not measured."
        return canvas.notice("Measuring the limit…" if frame.status.measuring else why)
    eta, y = (
        frame.settings.eta,
        Axis(STABLE_FLIP_SHARE / 100, 1, True, lambda it: f"{short(100 * it)} %"),
    )
    plot = Plot(canvas, Axis.around(limit.etas, eta, log=True), y)
    plot.band(eta, eta, y.low, y.high)
    for other in [*limit.order[:_MOST_CURVES], state]:
        curve = limit.curve(other)
        etas, shares = curve["eta"], np.maximum(curve["flip_share"], y.low)
        plot.line(etas, shares, "series0" if other == state else "faint")
    plot.level(STABLE_FLIP_SHARE, "unstable")
    holds = shares < STABLE_FLIP_SHARE
    draw_marks(plot, etas[holds], shares[holds], *_POINTS[Verdict.STABLE])
    draw_marks(plot, etas[~holds], shares[~holds], *_POINTS[Verdict.UNSTABLE])
    plot.label(eta, y.low, "η now", "accent")
    if (verdict := frame.report.verdicts[state]) in JUDGED:
        plot.label(eta, OFF.of(frame.report)[state], "●", _POINTS[verdict][1])
    return None
