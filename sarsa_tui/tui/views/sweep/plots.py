"""The plots that go with the map's selected cell."""

from string import ascii_uppercase

import numpy as np

from sarsa_tui.experiments.curves import MeanCurve
from sarsa_tui.experiments.laws import PowerLaw
from sarsa_tui.experiments.results import evenly_chosen
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.drawing.charts import draw_curves
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.themes import SERIES, series
from sarsa_tui.tui.views.sweep.map import StabilityMap
from sarsa_tui.tui.widgets.pane import Pane

LAW_HELP = (
    "The selected row against η. The line is fitted to the points ●, without those ○ that have "
    "not settled or are mostly noise. + is theory, where it holds, and ⊕ a point that meets it."
)


def draw_law(map: StabilityMap, law: PowerLaw, pane: Pane, canvas: Canvas) -> None:
    (row, eta), results = map.cell, map.results
    points, fit = results.along(row), results.fit(row, law)
    title = [(f"{law.title} against η", "strong"), (f" · {results.plan.label(row)}", "dim")]
    slopes = [(f"slope {fit}", "series0"), (f"  theory {law.power:g}", "theory")]
    room = canvas.width - 4
    pane.set_titles(first_fitting(room, title, title[:1]), first_fitting(room, slopes, slopes[:1]))
    if not points:
        return canvas.notice("No result yet.")
    values, _, predictions = np.transpose([point.of(law) for point in points])
    if not (values > 0).any():
        return canvas.notice("It is zero." if (values == 0).any() else "There is no Q° to go by.")
    plot = Plot(canvas, _eta_axis(map), Axis.around(values, predictions, log=True))
    plot.area.write(1, 0, "+ theory" if (predictions > 0).any() else "no theory", "theory")
    fitted = [point.eta for point in points if point.counts_for(law)]
    plot.line(fitted, fit.at(fitted), "series0")
    for point, value, predicted in zip(points, values, predictions, strict=True):
        mark, ink = ("●", "series0") if point.counts_for(law) else ("○", "settling")
        if predicted > 0:
            plot.label(point.eta, predicted, "+", "theory bold")
            mark = "⊕" if plot.cell(eta, predicted) == plot.cell(eta, value) else mark
        if value > 0:
            plot.label(point.eta, value, mark, "accent bold" if point.eta == eta else ink)
    return None


def draw_over_time(map: StabilityMap, pane: Pane, canvas: Canvas) -> None:
    kind, points = map.results.plan.curve, map.results.compared(*map.cell)
    pane.set_titles([(kind.title, "strong")], [(f"against the {kind.unit}", "dim")])
    _draw_with_legend(canvas, {name: point.curve for name, point in points.items()})


def draw_against_eta(map: StabilityMap, pane: Pane, canvas: Canvas) -> None:
    plan, curves = map.results.plan, {}
    for row in evenly_chosen(list(plan.rows), SERIES, including=map.cell[0]):
        points = [it for it in map.results.along(row) if np.isfinite(it.curve_mean)]
        etas, means = (
            np.array([it.eta for it in points]),
            np.array([it.curve_mean for it in points]),
        )
        curves[plan.label(row)] = MeanCurve(etas, means, np.zeros(len(points)))
    pane.set_titles([(plan.curve.title, "strong")], [("the whole run's mean, against η", "dim")])
    _draw_with_legend(canvas, curves, _eta_axis(map))


def _draw_with_legend(canvas: Canvas, curves: dict[str, MeanCurve], x: Axis | None = None) -> None:
    """Letters tell the curves apart, also without colour."""
    column, row, names = 1, 0, dict(zip(ascii_uppercase, curves, strict=False))
    for index, (letter, name) in enumerate(names.items()):
        if index and column + len(name) + 2 > canvas.width:
            column, row = 1, row + 1
        column = canvas.write(column, row, f"{letter} {name}", series(index)) + 2
    draw_curves(canvas.part(0, row + 1), {letter: curves[it] for letter, it in names.items()}, x)


def _eta_axis(map: StabilityMap) -> Axis:
    return Axis(min(map.results.plan.etas) / 1.3, max(map.results.plan.etas) * 1.3, log=True)
