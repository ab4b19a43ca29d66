"""Marks, a histogram, labelled bars of either sign, and several curves on one plot."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.experiments.curves import LONGEST_LINEAR, MeanCurve, curve_limits
from sarsa_tui.numbers import count, signed
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.themes import series


def draw_marks(plot: Plot, xs: Floats | Ints, ys: Floats, mark: str, ink: str) -> None:
    for x, y in np.unique(plot.cells(xs, ys), axis=1).T.tolist():
        plot.area.write(x, y, mark, ink)


def draw_histogram(canvas: Canvas, places: Floats, ink: str, edge: int = 0, tail: str = "") -> None:
    """`places` are columns. No bin spans `edge`, left of which bars are hatched in `tail` ink."""
    wide = max(canvas.width // int(2 * np.sqrt(len(places)) + 1), 1)  # few samples need wide bins
    bin_of_column = (np.arange(canvas.width) - edge) // wide
    counts = ((places - edge) // wide == bin_of_column[:, None]).sum(axis=1)
    eighths = np.ceil(counts / counts.max(initial=1) * canvas.height * 8).astype(int)
    for row in range(canvas.height):
        fills = np.clip(eighths - 8 * (canvas.height - 1 - row), 0, 8).tolist()
        canvas.write(0, row, "".join(" ▁▂▃▄▒▒▒▒"[fill] for fill in fills[:edge]), tail)
        canvas.write(edge, row, "".join(" ▁▂▃▄▅▆▇█"[fill] for fill in fills[edge:]), ink)


class Bar(NamedTuple):
    name: str
    value: float
    ink: str
    remark: str = ""  # shown if there is room


def draw_bars(canvas: Canvas, bars: Sequence[Bar]) -> None:
    sizes = np.nan_to_num([0, *(bar.value for bar in bars)])
    indent, pitch = max(len(bar.name) for bar in bars) + 1, max(canvas.height // len(bars), 1)
    area = canvas.part(indent + 10, 0, canvas.width - indent - 11)  # after name and value
    thickness = min(max(pitch - 2, 1), 5)
    places = (sizes - sizes.min()) / (np.ptp(sizes) or 1) * (area.width - 1)
    zero, *ends = places.round().astype(int).tolist()
    for index, (bar, end) in enumerate(zip(bars, ends, strict=True)):
        top = index * pitch + max(canvas.height - pitch * (len(bars) - 1) - thickness, 0) // 2
        canvas.write(1, top + thickness - 1, f"{bar.name:{indent}}{signed(bar.value):>8}", bar.ink)
        for y in range(top, top + thickness):
            area.write(min(end, zero + 1), y, "█" * abs(end - zero), bar.ink)
            area.write(zero, y, "│", "dim")
        if pitch > 2:
            canvas.write(1, top + thickness, bar.remark, "dim")


def draw_curves(canvas: Canvas, curves: Mapping[str, MeanCurve], x: Axis | None = None) -> None:
    """Each curve is labelled with its key. Unless `x` is given, they run over time."""
    drawn = [(series(n), name, it) for n, (name, it) in enumerate(curves.items()) if len(it.at)]
    if not drawn:
        return canvas.notice("Nothing to plot yet.")
    last, low, high = curve_limits(list(curves.values()))
    if x is None:
        first = min(curve.at[0] for *_, curve in drawn)
        is_long = last > LONGEST_LINEAR and last > 20 * first
        x = Axis(first if is_long else 0, max(last, 2), is_long, count)
    plot = Plot(canvas, x, Axis.around(low, high))
    row = (plot.y.high - plot.y.low) / max(plot.area.height, 1)
    for ink, _, (at, mean, error) in drawn:
        for n in np.flatnonzero(2 * error > row).tolist():  # the line covers a narrower band
            plot.band(at[max(n - 1, 0)], at[n], mean[n] - error[n], mean[n] + error[n])
        plot.line(at, np.maximum(mean, plot.y.low), ink)
    for place, (ink, name, curve) in enumerate(drawn, 1):
        # Staggered, because settled curves tend to end at the same height.
        index = len(curve.at) * place // (len(drawn) + 1)
        plot.label(curve.at[index], curve.mean[index], name, ink + " bold reverse")
    return None
