"""The finished points of a sweep, what they show for each row, and both as JSON and CSV."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sarsa_tui.analysis.export import csv_text
from sarsa_tui.analysis.serialise import dumps, strict
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.display import Displayed
from sarsa_tui.experiments import SWEPT
from sarsa_tui.experiments.laws import LAWS, Fit, PowerLaw, fit_power
from sarsa_tui.experiments.limit.bounds import Bounds, Status
from sarsa_tui.experiments.limit.ladder import Ladder
from sarsa_tui.experiments.plan import Plan, row_names
from sarsa_tui.experiments.points import COLUMNS, Point
from sarsa_tui.numbers import MISSING, short
from sarsa_tui.settings import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDEST_STEP = 3.5  # the factor between two η up to which the limit is interpolated


class RowTheory(NamedTuple):
    ladder: Ladder
    notes: tuple[str, ...]  # on what is missing


class Boundary(NamedTuple):
    """A row's stability limit, measured on the row's own runs."""

    bounds: Bounds
    first_state: str | None

    def __str__(self) -> str:
        return MISSING if self.bounds.status is Status.NOT_MEASURED else self.bounds.brief

    def figures(self) -> dict[str, Any]:
        status, stable_below, stable_to, unstable_from = self.bounds
        return {
            "status": status.value,
            "stable_below": stable_below or math.nan,
            "first_state": self.first_state,
            "stable_to": stable_to or math.nan,
            "unstable_from": unstable_from if unstable_from < math.inf else math.nan,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Results(Displayed):
    """Nothing in it changes, so it can be read while the sweep goes on."""

    plan: Plan
    finished: Mapping[tuple[Settings, float], Point] = field(default_factory=dict)  # by row and η
    theories: Mapping[Settings, RowTheory] = field(default_factory=dict)  # of the rows begun
    _boundaries: dict[Settings, Boundary] = field(default_factory=dict, init=False)

    @property
    def complete(self) -> bool:
        return len(self.finished) == self.plan.size

    @cached_property
    def points(self) -> list[Point]:
        found = (self.point(row, eta) for row in self.plan.rows for eta in self.plan.etas)
        return [point for point in found if point]

    @cached_property
    def columns(self) -> dict[str, np.ndarray]:
        return {name: np.array([getattr(it, name) for it in self.points]) for name in COLUMNS}

    @cached_property
    def fits(self) -> list[dict[str, Any]]:
        return [
            _named(row)
            | {"figure": law.figure, **self.fit(row, law)._asdict(), "predicted_slope": law.power}
            for row in self.plan.rows
            for law in LAWS
        ]

    @cached_property
    def limits(self) -> list[dict[str, Any]]:
        return [_named(row) | self.boundary(row).figures() for row in self.plan.rows]

    @cached_property
    def notes(self) -> list[str]:
        """On the theory. One that does not hold for all rows names its own."""
        labels = defaultdict(list)
        for row, theory in self.theories.items():
            for note in filter(None, dict.fromkeys(theory.notes)):
                labels[note].append(self.plan.label(row))
        return [
            note if len(rows) == len(self.theories) else f"{note} ({'; '.join(rows)})"
            for note, rows in labels.items()
        ]

    def point(self, row: Settings, eta: float) -> Point | None:
        return self.finished.get((row, eta))

    def along(self, row: Settings) -> list[Point]:
        """From the smallest η up."""
        return [point for eta in sorted(self.plan.etas) if (point := self.point(row, eta))]

    def fit(self, row: Settings, law: PowerLaw) -> Fit:
        points = [point for point in self.along(row) if point.counts_for(law)]
        return fit_power([it.eta for it in points], [it.of(law)[0] for it in points])

    def boundary(self, row: Settings) -> Boundary:
        if row not in self._boundaries:
            found = Boundary(Bounds(Status.NOT_MEASURED), None)
            if rungs := {point.eta: point.flips for point in self.along(row) if point.flips}:
                limit = self.theories[row].ladder.limit(rungs)
                found = Boundary(_widened(limit.bounds, list(rungs)), limit.first_state)
            self._boundaries[row] = found
        return self._boundaries[row]

    def boundary_column(self, row: Settings) -> int | None:
        """How many of the plan's η lie below the first unstable one; None if there is none."""
        unstable = [it.eta for it in self.along(row) if it.judgement is Verdict.UNSTABLE]
        return sorted(self.plan.etas).index(unstable[0]) if unstable else None

    def compared(self, row: Settings, eta: float, most: int = 3) -> dict[str, Point]:
        """By label: this point and others whose curves are worth drawing beside its own."""
        plan = self.plan
        if len(plan.etas) > 1 and len(plan.ranges["algorithm"]) == 1:
            labels = {
                (row, it): f"η {short(it)}" for it in evenly_chosen(sorted(plan.etas), most, eta)
            }
        else:
            labels = {(it, eta): plan.label(it) for it in evenly_chosen(list(plan.rows), most, row)}
        return {label: self.finished[key] for key, label in labels.items() if key in self.finished}

    def plot(self) -> "Figure":
        """A matplotlib figure: the stability map, or else the curves."""
        from sarsa_tui.plots.sweep import draw_sweep

        return draw_sweep(self)

    def to_json(self) -> str:
        plan = self.plan
        document = {
            "world": plan.world.about.name,
            "title": plan.world.title,
            "settings": {k: v for k, v in asdict(plan.settings).items() if k not in SWEPT},
            "complete": self.complete,
            "curve_of": plan.curve.name,
            "curve_unit": f"{plan.curve.unit}s",
            "notes": self.notes,
            "points": [
                it.row() | {"curve": {k: v.tolist() for k, v in it.curve._asdict().items()}}
                for it in self.points
            ],
            "limits": self.limits,
            "fits": self.fits,
        }
        return dumps(strict(document))

    def to_csv(self) -> str:
        return csv_text(COLUMNS, (list(strict(point.row()).values()) for point in self.points))


def evenly_chosen(items: list[Any], most: int, including: Any = None) -> list[Any]:
    """At most so many, evenly from the first to the last."""
    places = np.linspace(0, len(items) - 1, min(len(items), most)).round().astype(int)
    if including is not None and (wanted := items.index(including)) not in places:
        inner = slice(1, -1) if most > 2 else slice(None)
        places[inner][np.abs(places[inner] - wanted).argmin()] = wanted
    return [items[place] for place in places]


def _widened(bounds: Bounds, etas: list[float]) -> Bounds:
    """Between two η that are far apart, the runs cannot tell where the limit lies."""
    for low, high in pairwise(etas):
        if low <= (bounds.stable_below or 0) <= high and high > _WIDEST_STEP * low:
            low, high = min(low, bounds.stable_to), max(high, bounds.unstable_from)
            return bounds._replace(stable_to=low, unstable_from=high)
    return bounds


def _named(row: Settings) -> dict[str, Any]:
    return {name: getattr(row, name) for name in row_names(row)}
