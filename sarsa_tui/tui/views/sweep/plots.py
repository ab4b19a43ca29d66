"""The scaling plots of the selected row of the map, and the learning curves around its cell."""

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.experiments.plan import Cell
from sarsa_tui.experiments.points import LAWS, Law
from sarsa_tui.experiments.results import Results
from sarsa_tui.settings import RULE_NAMES
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span
from sarsa_tui.tui.panes.curves import draw_curves

_NOTHING_YET = "No result yet."


def draw_scaling(sheet: Sheet, results: Results, cell: Cell) -> None:
    plots, legend = sheet.split_y(-1)
    width = sheet.width // len(LAWS)
    for index, law in enumerate(LAWS):
        room = width if law != LAWS[-1] else sheet.width
        _draw_law(plots.part(index * width, 0, room), results, cell, law)
    key: list[Span] = [
        (results.plan.label(cell.line), "strong"),
        ("   ● ── fit", "series0"),
        ("   ○ unsettled or noise: left out", "settling"),
        ("   ⠂⠂ theory", "theory"),
    ]
    legend.centre(0, *key)


def _draw_law(sheet: Sheet, results: Results, cell: Cell, law: Law) -> None:
    points, fit = results.along(cell.line), results.fit(cell.line, law)
    title: list[Span] = [law.title, (" ∝ η" if law.power == 1 else " ∝ √η", "theory")]
    inside = sheet.box(*title, foot=[(f"slope {fit}", "series0")], margin=0)
    if not points:
        return inside.notice(_NOTHING_YET)
    etas = np.array([point.eta for point in points])
    value, error, predicted = np.transpose([point.of(law) for point in points])
    if not (value > 0).any():
        return inside.notice("It is zero." if (value == 0).any() else "There is no Q° to go by.")
    x = Axis(min(results.plan.etas) / 1.6, max(results.plan.etas) * 1.6, log=True)
    plot = Plot(inside, x, Axis.around(value, predicted, log=True))
    fitted = etas[[point.counts_for(law) for point in points]]
    plot.line(fitted, fit.at(fitted), "series0")
    if predicted[0] > 0:
        ends = np.array([x.low, x.high])
        plot.line(ends, predicted[0] * (ends / etas[0]) ** law.power, "theory", dashed=True)
    for point, size, spread in zip(points, value, error, strict=True):
        mark, ink = ("●", "series0") if point.counts_for(law) else ("○", "settling")
        if size > 0:
            plot.line([point.eta] * 2, [max(size - spread, plot.y.low), size + spread], ink)
            plot.label(point.eta, size, mark, "accent bold" if point.eta == cell.eta else ink)
    return None


def draw_learning(sheet: Sheet, results: Results, cell: Cell) -> None:
    """The selected cell against the other rules, or else against other η or ε."""
    plan, line = results.plan, cell.line
    if len(plan.algorithms) > 1:
        cells = {
            RULE_NAMES[it]: Cell(line._replace(algorithm=it), cell.eta) for it in plan.algorithms
        }
    elif len(plan.etas) > 1:
        etas = _ends_and(cell.eta, plan.etas)
        cells = {f"η {numbers.short(eta)}": Cell(line, eta) for eta in etas}
    else:
        lines = (line._replace(level=it) for it in _ends_and(line.level, plan.levels))
        cells = {plan.label(it): Cell(it, cell.eta) for it in lines}
    named = zip("ABC", cells.items(), strict=False)
    curves = {
        f"{letter} {name}": results.finished[it].curve
        for letter, (name, it) in named
        if it in results.finished
    }
    draw_curves(sheet, curves, plan.has_episodes, _NOTHING_YET)


def _ends_and(chosen: float, values: tuple[float, ...]) -> list[float]:
    """Three curves at most: more cannot be told apart in braille."""
    ordered = sorted(values)
    middle = ordered[len(ordered) // 2] if chosen in (ordered[0], ordered[-1]) else chosen
    return sorted({ordered[0], middle, ordered[-1]})
