"""Stability: each state's lead against its fluctuation, and the selected state's leads in full."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.sentences import explain_verdict
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.learning.window import joined
from sarsa_tui.theory.results import STABLE_MARGIN
from sarsa_tui.tui.commands import Layer
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span, wrap
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.panes.colouring import colouring
from sarsa_tui.tui.symbols import MARKS, action_label, state_label, verdict_ink, verdict_span

_MOST_NAMED = 30
_POINTS = [(MARKS[it] if MARKS[it] in "✓!=" else "○", verdict_ink(it) + " bold") for it in Verdict]


class Stability(Layer):
    title = "Stability"

    def draw(self, sheet: Sheet) -> None:
        points, histogram = sheet.split_x(sheet.width * 55 // 100)
        _draw_points(points, self.app.frame, self.app.selection)
        _draw_leads(histogram, self.app.frame, self.app.selection)


class _Cloud(NamedTuple):
    states: Ints  # the least stable last, so that they show where points share a cell
    sigmas: Floats
    leads: Floats
    x: Axis
    y: Axis


@lru_cache(maxsize=1)
def _cloud(report: Report) -> _Cloud | None:
    ranking, verdicts = report.ranking, report.verdicts.verdict
    states = np.flatnonzero((ranking.rival_lead > 0) & (verdicts != Verdict.UNVISITED))
    if not len(states):
        return None
    states = states[np.argsort(-verdicts[states].astype(np.int8), kind="stable")]
    leads, sigmas = ranking.rival_lead[states], ranking.rival_sigma[states]
    # What hardly fluctuates sits at the edge. The margin line always crosses the plot.
    leads = np.maximum(leads, leads.max() * 1e-5)
    sigmas = np.maximum(sigmas, min(leads.min() / 100, leads.max() * 1e-4))
    x = Axis.around(sigmas, np.median(leads) / STABLE_MARGIN, log=True)
    return _Cloud(states, sigmas, leads, x, Axis.around(leads, log=True))


def _draw_points(sheet: Sheet, frame: Frame, focus: Focus) -> None:
    report, title = frame.report, ("Lead (y) against its fluctuation (x)",)
    inside = sheet.box(*title, foot=colouring(report, 0).legend(sheet.width - 4), margin=0)
    if not (cloud := _cloud(report)):
        return inside.notice("Each state appears here once its best action leads.")
    plot, edge = Plot(inside, cloud.x, cloud.y), np.array([cloud.x.low, cloud.x.high])
    plot.line(edge, STABLE_MARGIN * edge, "dim", dashed=True)
    plot.area.write(1, 0, f"margin above {STABLE_MARGIN:g}", "dim italic")
    plot.area.right(plot.area.height - 1, (f"margin below {STABLE_MARGIN:g}", "dim italic"))

    area, states, (columns, rows) = plot.area, cloud.states, plot.cells(cloud.sigmas, cloud.leads)
    verdicts = np.full((area.height + 1, area.width + 1), -1)
    verdicts[rows, columns] = report.verdicts.verdict[states]
    for row, column in np.argwhere(verdicts >= 0).tolist():
        area.write(column, row, *_POINTS[verdicts[row, column]])

    is_selected, is_taken = states == focus.state, verdicts >= 0
    for point in np.argsort(~is_selected)[
        : _MOST_NAMED if len(states) <= _MOST_NAMED else is_selected.sum()
    ]:
        name, column, row = state_label(frame.world, states[point], 10), columns[point], rows[point]
        start = column + 1 if column + len(name) < area.width else column - len(name)
        is_crowded = is_taken[row, start : start + len(name) + 1].any()
        if is_selected[point]:
            if is_crowded and not is_taken[row, max(column - len(name), 0) : column].any():
                start = column - len(name) if column >= len(name) else start
            mark, ink = _POINTS[report.verdicts[focus.state]]
            area.write(column, row, mark, ink + " reverse")
            area.write(start, row, name, ink + " reverse")
        elif is_crowded:
            continue
        else:
            area.write(start, row, name, "dim")
        is_taken[row, start : start + len(name) + 1] = True  # and a gap before the next name

    def select(column: int, row: int) -> None:
        focus.select(int(states[np.hypot(columns - column, 2 * (rows - row)).argmin()]))

    return area.on_click(select)


def _draw_leads(sheet: Sheet, frame: Frame, focus: Focus) -> None:
    report, world, state = frame.report, frame.world, focus.state
    verdict, figures = verdict_span(report.verdicts[state]), report.states
    name = state_label(world, state, max(sheet.width - 25, 4))
    inside = sheet.box("State ", (name, "strong bold"), "  ", verdict)
    sentence = explain_verdict(report, state, partial(action_label, world))
    best, rival = int(report.measured.best[state]), int(report.ranking.rival[state])
    if rival < 0 or not report.measured.samples:
        return inside.notice(sentence)

    lead, sigma = report.ranking.rival_lead[state], report.ranking.rival_sigma[state]
    lines: list[list[Span]] = [
        [("lead ", "dim"), f"{numbers.small(lead)} ± {numbers.small(sigma)}"],
        [
            ("margin ", "dim"),
            (numbers.margin(figures["margin"][state]), "strong bold"),
            (f"  theory {numbers.margin(figures['predicted_margin'][state])}", "theory"),
        ],
        [("critical η ", "dim"), (numbers.small(figures["critical_eta"][state]), "theory")],
    ]
    chart, words = inside.split_y(-len(lines) - len(wrap(sentence, inside.width)))
    for y, spans in enumerate(lines):
        words.line(y, spans)
    words.paragraph(len(lines), sentence, verdict[1])

    pairs = world.pairs(state)
    tables = joined(report.run.window.recent_history(), pairs).tables
    leads = tables[:, best - pairs.start] - tables[:, rival - pairs.start]
    names = (action_label(world, pair, 10) for pair in (best, rival))
    chart.write(0, 0, "Q({}) − Q({}) over the window".format(*names))
    if behind := float((leads < 0).mean()):
        chart.write(0, 1, f"▒ below zero: {numbers.percent(behind)}", "unstable")
    return _draw_histogram(chart.part(0, 2, height=chart.height - 3), leads)


def _draw_histogram(sheet: Sheet, values: Floats) -> None:
    """Zero is always in view, on the edge between two columns."""
    if sheet.width < 8 or sheet.height < 3:
        return
    axis, rows = Axis.around(values, 0, -values.max() / 8), sheet.height - 2
    per_column = (axis.high - axis.low) / (sheet.width - 1)
    zero = int(np.ceil(-axis.low / per_column))
    wide = max(sheet.width // int(2 * np.sqrt(len(values))), 1)  # few samples need wide bins
    bins, bin_of_column = (
        np.floor(values / per_column / wide),
        (np.arange(sheet.width) - zero) // wide,
    )
    counts = (np.clip(bins, *bin_of_column[[0, -1]]) == bin_of_column[:, None]).sum(axis=1)
    eighths = np.ceil(counts / counts.max() * rows * 8).astype(int)
    for row in range(rows):
        fills = np.clip(eighths - 8 * (rows - 1 - row), 0, 8).tolist()
        sheet.write(0, row, "".join(" ▁▂▃▄▒▒▒▒"[fill] for fill in fills[:zero]), "unstable")
        sheet.write(zero, row, "".join(" ▁▂▃▄▅▆▇█"[fill] for fill in fills[zero:]), "stable")
    sheet.write(0, rows, "━" * zero, "unstable")
    sheet.write(zero, rows, "┬" + "─" * (sheet.width - zero - 1), "faint")
    sheet.write(zero, rows + 1, "0", "strong")
    low, high = numbers.short(axis.low, 2), numbers.short(axis.high, 2)
    if len(low) < zero:
        sheet.write(0, rows + 1, low, "dim")
    if zero + 1 + len(high) < sheet.width:
        sheet.right(rows + 1, (high, "dim"))
