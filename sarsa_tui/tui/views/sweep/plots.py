"""The plots that go with the map's selected cell."""

from string import ascii_uppercase

import numpy as np

from sarsa_tui.experiments.curves import MeanCurve
from sarsa_tui.experiments.points import PowerLaw
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting, span_width
from sarsa_tui.tui.drawing.charts import draw_curves
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.themes import SERIES, series
from sarsa_tui.tui.views.sweep.map import StabilityMap
from sarsa_tui.tui.widgets.pane import Pane

_LAW_HELP = (
    "The selected row against η, on log scales. The line is fitted to the points ●, leaving out "
    "those ○ that have not settled or are mostly noise. + is theory, where it holds."
)


def draw_law(map: StabilityMap, law: PowerLaw, pane: Pane, canvas: Canvas) -> None:
    results, (row, eta) = map.results, map.cell
    points, fit = results.along(row), results.fit(row, law)
    title = [
        law.title,
        (" ∝ η" if law.power == 1 else " ∝ √η", "theory"),
        (f"  {results.plan.label(row)}", "dim"),
    ]
    pane.set_titles(
        first_fitting(canvas.width - 4, title, title[:2]), [(f"slope {fit}", "series0")]
    )
    pane.tooltip = _LAW_HELP
    if not points:
        return canvas.notice("No result yet.")
    value, error, predicted = np.transpose([point.of(law) for point in points])
    if not (value > 0).any():
        return canvas.notice("It is zero." if (value == 0).any() else "There is no Q° to go by.")
    plot = Plot(canvas, _eta_axis(map), Axis.around(value, predicted, log=True))
    plot.area.line(
        0, [(" + theory", "theory")] if (predicted > 0).any() else [(" no theory", "dim")]
    )
    fitted = [point.eta for point in points if point.counts_for(law)]
    plot.line(fitted, fit.at(fitted), "series0")
    for point, size, spread, expected in zip(points, value, error, predicted, strict=True):
        mark, ink = ("●", "series0") if point.counts_for(law) else ("○", "settling")
        if expected > 0:
            plot.label(point.eta, expected, "+", "theory bold")
        if size > 0:
            plot.line([point.eta] * 2, [max(size - spread, plot.y.low), size + spread], ink)
            is_shared = expected > 0 and plot.cell(point.eta, expected) == plot.cell(
                point.eta, size
            )
            plot.label(
                point.eta,
                size,
                "⊕" if is_shared else mark,
                "accent bold" if point.eta == eta else ink,
            )
    return None


def draw_learning(map: StabilityMap, pane: Pane, canvas: Canvas) -> None:
    kind, points = map.results.plan.curve, map.results.compared(*map.cell)
    pane.set_titles([kind.title], [(f"against the {kind.unit}", "dim")])
    _draw_with_legend(canvas, {name: point.curve for name, point in points.items()})


def draw_against_eta(map: StabilityMap, pane: Pane, canvas: Canvas) -> None:
    """Each row's curve, averaged over the whole run, for the rows around the selected one."""
    plan, curves = map.results.plan, {}
    first = max(min(plan.rows.index(map.cell[0]) - SERIES // 2, len(plan.rows) - SERIES), 0)
    for row in plan.rows[first : first + SERIES]:
        points = [it for it in map.results.along(row) if np.isfinite(it.curve_mean)]
        etas, means = (
            np.array([it.eta for it in points]),
            np.array([it.curve_mean for it in points]),
        )
        curves[plan.label(row)] = MeanCurve(etas, means, np.zeros(len(points)))
    pane.set_titles([plan.curve.title], [("the whole run's mean, against η", "dim")])
    _draw_with_legend(canvas, curves, _eta_axis(map))


def _draw_with_legend(canvas: Canvas, curves: dict[str, MeanCurve], x: Axis | None = None) -> None:
    column, row = 1, 0
    for index, name in enumerate(curves):
        entry = (f"{ascii_uppercase[index]} {name}  ", series(index))
        if index and column + span_width([entry]) - 2 > canvas.width:
            column, row = 1, row + 1
        column = canvas.write(column, row, entry[0].rstrip(), entry[1]) + 2
    draw_curves(
        canvas.part(0, row + 1), dict(zip(ascii_uppercase, curves.values(), strict=False)), x
    )


def _eta_axis(map: StabilityMap) -> Axis:
    return Axis(min(map.results.plan.etas) / 1.3, max(map.results.plan.etas) * 1.3, log=True)
