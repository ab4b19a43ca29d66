"""Several learning curves on one plot."""

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.experiments.points import Curve, curve_limits
from sarsa_tui.experiments.words import curve_titles
from sarsa_tui.tui.drawing.palette import series
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span


def draw_curves(sheet: Sheet, curves: dict[str, Curve], has_episodes: bool, if_none: str) -> None:
    """Each name's first word also labels its curve, for those who see no colour."""
    legend: list[Span] = [
        (f"{'  ' * (index > 0)}{name}", series(index)) for index, name in enumerate(curves)
    ]
    has_bands = any((curve.error > 0).any() for curve in curves.values())
    title: list[Span] = [curve_titles(has_episodes)[1], (" · mean ± error" * has_bands, "dim")]
    inside = sheet.box(*title, foot=legend, margin=0)
    if not any(len(curve.at) for curve in curves.values()):
        return inside.notice(if_none)
    last, low, high = curve_limits(list(curves.values()))
    first = min(curve.at[0] for curve in curves.values() if len(curve.at))
    is_long = last > 1000 and last > 20 * first
    x = Axis(first if is_long else 0, max(last, 2), is_long, numbers.count)
    plot = Plot(inside, x, Axis.around(low, high))
    drawn = [(series(n), name, it) for n, (name, it) in enumerate(curves.items()) if len(it.at)]
    for ink, _, curve in drawn:
        _draw_band(plot, curve)
        plot.line(curve.at, np.maximum(curve.mean, plot.y.low), ink)
    for place, (ink, name, curve) in enumerate(drawn, 1):
        # Staggered, because settled curves tend to end at the same height.
        index = len(curve.at) * place // (len(drawn) + 1)
        plot.label(curve.at[index], curve.mean[index], name.split()[0], ink + " bold reverse")
    return None


def _draw_band(plot: Plot, curve: Curve) -> None:
    """Only where it is wider than a row: elsewhere the line itself covers it."""
    row = (plot.y.high - plot.y.low) / max(plot.area.height, 1)
    for index in np.flatnonzero(2 * curve.error > row).tolist():
        mean, error = curve.mean[index], curve.error[index]
        plot.band(curve.at[max(index - 1, 0)], curve.at[index], mean - error, mean + error)
