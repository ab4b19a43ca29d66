"""Stability: each state's gap against its fluctuation, and how the selected one flips with η."""

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.containers import Grid

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.learning.window import joined
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import percent, short
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.drawing.charts import draw_histogram
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import MARKS, state_label, verdict_ink, verdict_span
from sarsa_tui.tui.messages import Select
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.widgets.note import Note
from sarsa_tui.tui.widgets.pane import Pane

GAP, FLUCTUATION, OFF, COST = (STATE_FIGURES[k] for k in ("lead", "dip", "off_share", "flip_cost"))
_POINTS = [(MARKS[it] if it in JUDGED else "○", verdict_ink(it) + " bold") for it in Verdict]
_MOST_NAMED = 50


class StabilityView(View):
    TITLE = "Stability"
    DEFAULT_CSS = """
    StabilityView {
        Note { height: 2; padding: 0 1; }
        Grid { grid-size: 2 2; }
        Scatter { row-span: 2; }
        #world, #cost { display: none; }
        &.-roomy {
            Grid { grid-size: 3 2; grid-columns: 4fr 3fr 3fr; }
            #leads { column-span: 2; }
            #world, #cost { display: block; }
            #state { height: 1; }
        }
    }
    """
    _shown: object = None
    _cost = ""

    def compose(self) -> ComposeResult:
        yield Note(id="world")
        with Grid():
            yield Scatter()
            yield Pane(draw_leads, id="leads").with_tooltip(FLUCTUATION.help)
            yield Pane(draw_flips, id="flips").with_tooltip(OFF.help)
            yield Pane(draw_costs, id="cost").with_tooltip(COST.help)
        yield Note(id="state")

    def on_resize(self) -> None:
        self.set_class(self.size.width >= 120 and self.size.height >= 26, "-roomy")

    def show(self, frame: Frame, selection: Selection) -> None:
        report, state = frame.report, selection.state
        if self._shown == (shown := (report, frame.limit, state)):
            return
        self._shown, self._cost = shown, sentences.describe_cost(report)
        for pane in self.query(Pane):
            pane.show(frame, selection)
        limit = frame.limit.sentence if frame.limit else ""
        stability = (sentences.describe_stability(report), "strong bold")
        self.query_one("#world", Note).say(stability, " ", limit)
        verdict = (sentences.explain_verdict(report, state), verdict_ink(report.verdicts[state]))
        self.query_one("#state", Note).say(f"State {state_label(frame.world, state)}: ", verdict)

    def hint(self) -> str:
        return self._cost


class Scatter(Pane):
    """Both axes are alike, so the diagonal is the verdict's own test: fluctuation < gap."""

    _states: Ints = np.zeros(0, int)  # the least stable last, so that they show in a shared cell

    def draw(self, canvas: Canvas) -> None:
        report, self._states = self.frame.report, np.zeros(0, int)
        counts = sentences.count_verdicts(report)
        legend = [(f" {_POINTS[it][0]} {words} ", verdict_ink(it)) for it, words in counts]
        legends = (legend[:kept] for kept in range(len(legend), 0, -1))
        self.set_titles(
            ["Gap (y) against fluctuation (x)"], first_fitting(canvas.width - 4, *legends)
        )
        gaps, dips, verdicts = GAP.of(report), FLUCTUATION.of(report), report.verdicts.verdict
        states = np.flatnonzero(gaps + dips > 0)
        if not len(states):
            return canvas.notice("Each state appears here once one of its actions leads another.")
        self._states = states = states[np.argsort(-verdicts[states].astype(np.int8), kind="stable")]
        sizes = np.array([dips[states], gaps[states]])
        axis = Axis.around(sizes[sizes > sizes.max() * 1e-5], log=True)  # the rest sit at the edge
        plot = Plot(canvas, axis, axis)
        area = plot.area
        plot.line([axis.low, axis.high], [axis.low, axis.high], "dim")
        line = (area.width * (1 - (np.arange(area.height + 1) + 0.5) / max(area.height, 1))).astype(
            int
        )
        for row, column in enumerate(line.tolist()):
            area.part(column, row, height=1).shade("band")
        area.write(1, 0, "stable", "stable italic")
        area.right(area.height - 1, ("unstable ", "unstable italic"))
        # A cell is coarser than the line, so a point close to it is moved to its own side.
        columns, self._rows_of = plot.cells(*sizes)
        above, beside = sizes[0] < sizes[1], line[self._rows_of]
        columns = np.where(above, np.minimum(columns, beside - 1), np.maximum(columns, beside))
        self._columns, self._left = columns.clip(0), area.left
        return self._draw_points(area, verdicts[states])

    def _draw_points(self, area: Canvas, verdicts: Ints) -> None:
        states, columns, rows = self._states, self._columns, self._rows_of
        cells = np.full((area.height + 1, area.width + 1), -1)
        cells[rows, columns] = verdicts
        is_taken = cells >= 0
        for row, column in np.argwhere(is_taken).tolist():
            area.write(column, row, *_POINTS[cells[row, column]])
        selected = np.flatnonzero(states == self.selection.state).tolist()
        others = range(len(states))[::-1] if len(states) <= _MOST_NAMED else ()
        for point in dict.fromkeys([*selected, *others]):
            name, x, y = (
                state_label(self.frame.world, states[point], 10),
                columns[point],
                rows[point],
            )
            starts = [it for it in (x + 2, x - len(name) - 1) if 0 < it <= area.width - len(name)]
            free = [it for it in starts if not is_taken[y, it - 1 : it + len(name) + 1].any()]
            mark, ink = _POINTS[verdicts[point]]
            if point in selected:
                free = free or starts
                area.write(x, y, mark, ink := ink + " reverse")
            if free:
                area.write(free[0], y, name, ink if point in selected else "dim")
                is_taken[y, free[0] : free[0] + len(name)] = True

    def _nearest(self, x: int, y: int) -> int:
        distances = np.hypot(self._left + self._columns - x, 2 * (self._rows_of - y))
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


def draw_leads(pane: Pane, canvas: Canvas) -> None:
    """The best action's lead over all others during the window, with the fluctuation below it."""
    report, state = pane.frame.report, pane.selection.state
    verdict, pairs = verdict_span(report.verdicts[state]), report.world.pairs(state)
    name, ink = (state_label(report.world, state, 10), "strong bold"), verdict[1]
    titles = (
        [words, name, "  ", verdict] for words in ("The best action's lead in state ", "Lead in ")
    )
    pane.set_titles(
        first_fitting(canvas.width - 4, *titles), [(sentences.compare_gap(report, state), ink)]
    )
    gap, dip = GAP.of(report)[state], FLUCTUATION.of(report)[state]
    tables, leading = (
        joined(report.run.window.recent_history(), pairs).tables,
        report.gaps.leading[pairs],
    )
    if not (gap + dip > 0 and len(tables)):
        return canvas.notice("No action leads another here.")
    leads = tables[:, leading].max(axis=1) - tables[:, ~leading].max(axis=1)
    low, high = min(leads.min(), gap - dip), max(leads.max(), gap)
    axis = Axis.around(min(low, -high / 8), high)
    per_column = (axis.high - axis.low) / max(canvas.width - 2, 1)
    zero, rows = int(np.ceil(-axis.low / per_column)), canvas.height - 2
    draw_histogram(canvas.part(0, 0, height=rows), zero + leads / per_column, "series0", zero, ink)
    canvas.write(0, rows, "─" * canvas.width, "faint")
    # The bar ends left of zero just when the state is unstable.
    start = (
        zero + int((gap - dip) // per_column)
        if dip < gap
        else zero - 1 - int((dip - gap) // per_column)
    )
    end = zero + int(gap // per_column)
    canvas.write(max(start, 0), rows, "┣".ljust(end - max(start, 0), "━")[: end - start] + "●", ink)
    canvas.write(zero, rows + 1, "0", "strong")
    canvas.write(max(end - 1, zero + 2), rows + 1, "gap", ink)
    if canvas.width - max(end, zero + 3) > 10:
        canvas.right(rows + 1, (short(axis.high, 2), "dim"))
    return canvas.write(0, 0, f"▒ {OFF.label} {OFF.text(report, state)}", ink) and None


def draw_flips(pane: Pane, canvas: Canvas) -> None:
    limit, state = pane.frame.limit, pane.selection.state
    foot: list[Span] = [("limit of η: ", "dim"), (limit.of(state).brief, "strong")] if limit else []
    pane.set_titles(["Time off against η"], foot)
    shares = limit.flip_shares[:, state] if limit else np.zeros(0)
    y = Axis(STABLE_FLIP_SHARE / 100, 1, True, percent)
    if plot := _against_eta(pane, canvas, shares, y):
        plot.level(STABLE_FLIP_SHARE, "unstable")
        _draw_state(pane, plot, shares, OFF.of(pane.frame.report)[state])


def draw_costs(pane: Pane, canvas: Canvas) -> None:
    limit, report, state = pane.frame.limit, pane.frame.report, pane.selection.state
    pane.set_titles([f"Flip cost {report.cost_unit}"], ["● now  ", ("⠒⠒ all judged states", "dim")])
    costs = limit.flip_costs if limit else np.zeros((0, report.world.n_states))
    total = np.where(np.isnan(costs).all(axis=1), np.nan, np.nansum(costs, axis=1))
    highest = np.nanmax(total, initial=0) or 1
    y = Axis.around(highest, highest / 1e4, log=True)
    if limit and report.theory and not report.solution:
        canvas.notice("Without Q°, there is nothing to measure a cost against.")
    elif (plot := _against_eta(pane, canvas, total, y)) and limit:
        plot.line(limit.etas, np.maximum(total, y.low), "dim")
        _draw_state(pane, plot, costs[:, state], COST.of(report)[state])


def _against_eta(pane: Pane, canvas: Canvas, values: Floats, y: Axis) -> Plot | None:
    """A plot with the current η shaded, or else the reason why there is nothing to plot."""
    limit, eta = pane.frame.limit, pane.frame.settings.eta
    if not limit or np.isnan(values).all():
        is_known = limit and not pane.frame.status.measuring
        canvas.notice(
            limit.sentence_for(pane.selection.state)
            if limit and is_known
            else "Measuring the limit…"
        )
        return None
    plot = Plot(canvas, Axis.around(limit.etas, eta, log=True), y)
    plot.band(eta, eta, y.low, y.high)
    return plot


def _draw_state(pane: Pane, plot: Plot, values: Floats, now: float) -> None:
    """The selected state's figure at each η of the limit, marked with its verdict there."""
    frame, state = pane.frame, pane.selection.state
    assert frame.limit
    judged = np.isfinite(values)
    etas, values = frame.limit.etas[judged], np.maximum(values[judged], plot.y.low)
    plot.line(etas, values, "series0")
    for eta, value, off in zip(etas, values, frame.limit.flip_shares[judged, state], strict=True):
        plot.label(
            eta, value, *_POINTS[Verdict.STABLE if off < STABLE_FLIP_SHARE else Verdict.UNSTABLE]
        )
    if (verdict := frame.report.verdicts[state]) in JUDGED and np.isfinite(now):
        plot.label(frame.settings.eta, now, "●", verdict_ink(verdict) + " bold")
