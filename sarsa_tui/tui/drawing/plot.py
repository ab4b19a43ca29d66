"""Plots in braille dots, two across and four down in each cell."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.tui.drawing.canvas import Canvas

_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint8)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool = False
    write: Callable[[float], str] | None = None

    @classmethod
    def around(cls, *values: Any, log: bool = False) -> Self:
        """Round limits, which hold still while the data fluctuate. Any data will do, even none."""
        data = np.concatenate([np.ravel(part) for part in values]).astype(float)
        data = data[np.isfinite(data) & ((data > 0) | (not log))]
        low, high = (data.min(), data.max()) if len(data) else (1.0 if log else 0.0, 1.0)
        if log:
            bottom = 1 / _round_up(1.1 / max(low, 1e-300))
            return cls(bottom, _round_up(max(high * 1.1, bottom * 4)), log)
        if high - low <= max(1e-11 * abs(high), 1e-200):
            low, high = low - (abs(low) / 100 or 1), high + (abs(high) / 100 or 1)
        unit = _round_up((high - low) / 10)
        return cls(math.floor(low / unit) * unit, math.ceil(high / unit) * unit)

    def share(self, values: Any) -> Floats:
        """0 at the low end and 1 at the high end."""
        values, low, high = np.asarray(values, float), self.low, self.high
        if self.log:
            values, low, high = np.log(np.maximum(values, 1e-300)), math.log(low), math.log(high)
        return (values - low) / ((high - low) or 1)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if self.log:
            powers = range(math.floor(math.log10(self.low)), math.floor(math.log10(self.high)) + 1)
            for steps in ((1, 2, 5), (1, 3), (1,)):
                values = [step * 10.0**power for power in powers for step in steps]
                values = [it for it in values if self.low * 0.999 <= it <= self.high * 1.001]
                if len(values) <= most:
                    break
            values = values[:: math.ceil(len(values) / most) or 1]
            return [(value, (self.write or numbers.short)(value)) for value in values]
        unit = _round_up((self.high - self.low) / most)
        first, last = math.ceil(self.low / unit - 1e-9), math.floor(self.high / unit + 1e-9)
        values = [n * unit for n in range(first, last + 1)]
        if len(values) < 2 or most <= 2:
            values, unit = [self.low, self.high], _round_up((self.high - self.low) / 12)
        decimals = max(-math.floor(math.log10(unit) + 1e-9), 0)
        write = self.write or (
            numbers.small if decimals > 6 else lambda value: numbers.fit(value, 12, decimals)
        )
        return [(value, write(value)) for value in values]


def _round_up(size: float) -> float:
    """The next of 1, 2, 5, 10, 20 …"""
    power = 10.0 ** math.floor(math.log10(size or 1))
    return next(power * step for step in (1, 2, 5, 10) if power * step >= size * (1 - 1e-9))


class Dots:
    """Later dots give a shared cell their ink."""

    def __init__(self, area: Canvas) -> None:
        self._area, self._patterns = area, np.zeros((area.height, area.width), np.uint8)

    def add(self, across: Floats, down: Floats, ink: str) -> None:
        """Places count in dots from the top left. Those outside are left out."""
        area, across, down = self._area, across.round(), down.round()
        inside = (across >= 0) & (across < 2 * area.width) & (down >= 0) & (down < 4 * area.height)
        x, y = across[inside].astype(int), down[inside].astype(int)
        np.bitwise_or.at(self._patterns, (y // 4, x // 2), _DOTS[y % 4, x % 2])
        rows, columns = np.divmod(np.unique(y // 4 * area.width + x // 2), max(area.width, 1))
        patterns = self._patterns[rows, columns].tolist()
        for row, column, pattern in zip(rows.tolist(), columns.tolist(), patterns, strict=True):
            chars, inks, _ = area.rows[area.top + row]
            chars[area.left + column], inks[area.left + column] = chr(0x2800 + pattern), ink


class Plot:
    """Draws its axes at once. Text covers dots."""

    def __init__(self, canvas: Canvas, x: Axis, y: Axis, x_ticks: bool = True) -> None:
        self.x, self.y = x, y
        rows = max(canvas.height - x_ticks, 0)
        y_ticks = y.ticks(max(rows // 2, 2))
        gutter = max((len(text) for _, text in y_ticks), default=0) + 1
        self.area = area = canvas.part(gutter, 0, height=rows)
        self._dots = Dots(area)
        for row in range(rows):
            canvas.write(gutter - 1, row, "│", "faint")
        for value, text in y_ticks:
            row = self.cell(x.low, value)[1]
            canvas.write(0, row, text.rjust(gutter - 1), "dim")
            canvas.write(gutter - 1, row, "┤", "faint")
        free = 0
        for value, text in x.ticks(max(area.width // 10, 2)) if x_ticks else ():
            column = gutter + self.cell(value, y.low)[0] - len(text) // 2
            column = min(column, canvas.width - len(text))
            if column >= free:
                free = canvas.write(column, rows, text, "dim") + 1

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """The column and row of the nearest cell inside the plot."""
        columns, rows = self.cells([x], [y])
        return int(columns[0]), int(rows[0])

    def cells(self, xs: Any, ys: Any) -> tuple[Ints, Ints]:
        across, down = np.nan_to_num(self._pixels(xs, ys))
        columns = np.clip(across.round() // 2, 0, max(self.area.width - 1, 0))
        rows = np.clip(down.round() // 4, 0, max(self.area.height - 1, 0))
        return columns.astype(int), rows.astype(int)

    def points(self, xs: Any, ys: Any, ink: str) -> None:
        self._dots.add(*self._pixels(xs, ys), ink)

    def line(self, xs: Any, ys: Any, ink: str, dashed: bool = False) -> None:
        """A nan leaves a gap."""
        across, down = self._pixels(xs, ys)
        if len(across) > 1:
            lengths = np.nan_to_num(np.maximum(np.abs(np.diff(across)), np.abs(np.diff(down))))
            ends = np.append(0, np.cumsum(np.ceil(np.clip(lengths, 1, 4000))))
            along = np.arange(0, ends[-1] + 1, 3 if dashed else 1)
            across, down = np.interp(along, ends, across), np.interp(along, ends, down)
        self._dots.add(across, down, ink)

    def level(self, y: float, ink: str = "faint") -> None:
        self.line([self.x.low, self.x.high], [y, y], ink, dashed=True)

    def band(self, x_from: float, x_to: float, y_from: float, y_to: float) -> None:
        if y_to >= self.y.low and y_from <= self.y.high:
            (left, top), (right, bottom) = self.cell(x_from, y_to), self.cell(x_to, y_from)
            self.area.part(left, top, right - left + 1, bottom - top + 1).shade("band")

    def label(self, x: float, y: float, text: str, ink: str = "text") -> None:
        """Starts at the point, or ends at the right edge."""
        column, row = self.cell(x, y)
        self.area.write(max(min(column, self.area.width - len(text)), 0), row, text, ink)

    def _pixels(self, xs: Any, ys: Any) -> tuple[Floats, Floats]:
        across = np.clip(self.x.share(xs), -9, 9) * (2 * self.area.width - 1)
        return across, (1 - np.clip(self.y.share(ys), -9, 9)) * (4 * self.area.height - 1)
