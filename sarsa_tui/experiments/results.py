"""The finished points of a sweep, the power laws fitted to them, and both as JSON and CSV."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.analysis.exact import Columns
from sarsa_tui.analysis.export import csv_text
from sarsa_tui.analysis.serialise import dumps, strict
from sarsa_tui.arrays import Floats
from sarsa_tui.experiments.plan import Cell, Line, Plan
from sarsa_tui.experiments.points import LAWS, Law, Point, critical_eta
from sarsa_tui.numbers import fit
from sarsa_tui.theory.results import Theory

_COLUMNS = [it.name for it in fields(Point) if it.name != "curve"]


class Fit(NamedTuple):
    """figure = factor·η^slope, by least squares on the logarithms."""

    slope: float
    slope_error: float  # from the scatter about the line, so it takes three points
    factor: float
    points: int

    def __str__(self) -> str:
        error = f" ± {fit(max(self.slope_error, 0.01), 6, 2)}" * math.isfinite(self.slope_error)
        return fit(self.slope, 6, 2) + error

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


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Nothing in it changes, so it can be read while the sweep goes on."""

    plan: Plan
    theories: Mapping[Line, Theory] = field(default_factory=dict)
    finished: Mapping[Cell, Point] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Sweep of {self.plan.world.about.name}: see points, columns and fits>"

    @property
    def complete(self) -> bool:
        return len(self.finished) == len(self.plan.cells)

    @cached_property
    def points(self) -> list[Point]:
        return [self.finished[cell] for cell in self.plan.cells if cell in self.finished]

    @cached_property
    def columns(self) -> Columns:
        return {name: np.array([getattr(it, name) for it in self.points]) for name in _COLUMNS}

    @cached_property
    def fits(self) -> list[dict[str, Any]]:
        return [
            {"algorithm": line.algorithm, self.plan.level_name: line.level, "figure": law.figure}
            | self.fit(line, law)._asdict()
            | {"predicted_slope": law.power}
            for line in self.plan.lines
            for law in LAWS
        ]

    def along(self, line: Line) -> list[Point]:
        """From the smallest η up."""
        cells = (Cell(line, eta) for eta in sorted(self.plan.etas))
        return [self.finished[cell] for cell in cells if cell in self.finished]

    def fit(self, line: Line, law: Law) -> Fit:
        points = [point for point in self.along(line) if point.counts_for(law)]
        return fit_power([it.eta for it in points], [it.of(law)[0] for it in points])

    def critical_eta(self, line: Line) -> float:
        return critical_eta(self.theories.get(line, Theory()))

    def stable_etas(self, line: Line) -> int | None:
        """How many of the plan's η should be stable; None if theory cannot say."""
        critical = self.critical_eta(line)
        return None if math.isnan(critical) else sum(eta <= critical for eta in self.plan.etas)

    def to_json(self) -> str:
        plan = self.plan
        swept = ("eta", "epsilon", "beta", "algorithm")
        document = {
            "world": plan.world.about.name,
            "title": plan.world.title,
            "settings": {k: v for k, v in asdict(plan.settings).items() if k not in swept},
            "complete": self.complete,
            "curve_unit": "episodes" if plan.has_episodes else "steps",
            "points": [
                it.row() | {"curve": {k: v.tolist() for k, v in it.curve._asdict().items()}}
                for it in self.points
            ],
            "fits": self.fits,
        }
        return dumps(strict(document))

    def to_csv(self) -> str:
        rows = (strict(point.row()) for point in self.points)
        return csv_text(_COLUMNS, ([row[name] for name in _COLUMNS] for row in rows))
