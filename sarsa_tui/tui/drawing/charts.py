"""A histogram, labelled bars of either sign, and several curves on one plot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.numbers import signed
from sarsa_tui.tui.drawing.canvas import Canvas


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
    remark: str  # shown if there is room


def draw_bars(canvas: Canvas, bars: Sequence[Bar]) -> None:
    sizes = np.nan_to_num([0, *(bar.value for bar in bars)])
    indent, pitch = max(len(bar.name) for bar in bars) + 1, max(canvas.height // len(bars), 1)
    area, thickness = canvas.part(indent + 9, 0), max(pitch - 2, 1)
    places = (sizes - sizes.min()) / (np.ptp(sizes) or 1) * (area.width - 1)
    zero, *ends = places.round().astype(int).tolist()
    for index, (bar, end) in enumerate(zip(bars, ends, strict=True)):
        top = index * pitch + max(canvas.height - pitch * len(bars) + (pitch > 2), 0) // 2
        canvas.write(0, top + thickness - 1, f"{bar.name:{indent}}{signed(bar.value):>8}", bar.ink)
        for y in range(top, top + thickness):
            area.write(min(end, zero + 1), y, "█" * abs(end - zero), bar.ink)
            area.write(zero, y, "│", "dim")
        if pitch > 1:
            canvas.write(0, top + thickness, bar.remark, "dim")
