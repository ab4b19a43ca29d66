"""The figures that theory makes proportional to a power of η, and fits of that power."""

import math
from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.numbers import fit
from sarsa_tui.theory.results import Prediction


class PowerLaw(NamedTuple):
    figure: str
    title: str
    power: float

    def predicted(self, prediction: Prediction | None) -> Floats | None:
        """For each pair."""
        if prediction is None:
            return None
        if self is SHIFT:
            return prediction.shift.total if prediction.shift else None
        return getattr(prediction, self.figure)


SHIFT = PowerLaw("shift", "shift", 1)
LAWS = (PowerLaw("update_rms", "update", 1), PowerLaw("sigma", "σ", 0.5), SHIFT)


class Fit(NamedTuple):
    """figure = factor·η^slope, by least squares on the logarithms."""

    slope: float
    slope_error: float  # from the scatter about the line, so it takes three points
    factor: float
    points: int

    def __str__(self) -> str:
        slope = fit(self.slope, 6, 2)
        if math.isnan(self.slope_error):
            return slope
        return f"{slope} ± {fit(max(self.slope_error, 0.01), 6, 2)}"

    def at(self, etas: Any) -> Floats:
        return self.factor * np.asarray(etas) ** self.slope


def fit_power(etas: list[float], values: list[float]) -> Fit:
    if len(etas) < 2 or max(etas) < 1.05 * min(etas):
        return Fit(math.nan, math.nan, math.nan, len(etas))
    x, y = np.log(etas), np.log(values)
    across = x - x.mean()
    slope = float(across @ y / (across @ across))
    misses = y - y.mean() - slope * across
    error = math.sqrt(misses @ misses / (across @ across) / (len(x) - 2 or math.nan))
    return Fit(slope, error, math.exp(min(y.mean() - slope * x.mean(), 700)), len(x))
