"""The finished points of a sweep, what they show for each row, and both as JSON and CSV."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.analysis.export import csv_text
from sarsa_tui.analysis.serialise import dumps, strict
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.display import Displayed
from sarsa_tui.experiments import SWEPT
from sarsa_tui.experiments.laws import LAWS, Fit, PowerLaw, fit_power
from sarsa_tui.experiments.plan import Plan, row_names
from sarsa_tui.experiments.points import COLUMNS, Point
from sarsa_tui.numbers import MISSING, short
from sarsa_tui.settings import Settings


class Boundary(NamedTuple):
    """The two η of a row between which its stability limit lies; nan where none was seen."""

    stable: float  # the largest η, below the next one, at which every state was stable
    unstable: float  # the least η at which a state was unstable

    def __str__(self) -> str:
        stable, unstable = map(short, self)
        if math.isnan(self.stable):
            return MISSING if math.isnan(self.unstable) else f"below {unstable}"
        return f"above {stable}" if math.isnan(self.unstable) else f"{stable} to {unstable}"


@dataclass(frozen=True, eq=False, repr=False)
class Results(Displayed):
    """Nothing in it changes, so it can be read while the sweep goes on."""

    plan: Plan
    finished: Mapping[tuple[Settings, float], Point] = field(default_factory=dict)  # by row and η
    notes: tuple[str, ...] = ()  # on the theory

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
        keys = ("stable_to", "unstable_from")
        return [
            _named(row) | dict(zip(keys, self.boundary(row), strict=True)) for row in self.plan.rows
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
        stable = math.nan
        for point in self.along(row):
            if point.judgement is Verdict.UNSTABLE:
                return Boundary(stable, point.eta)
            if point.judgement is Verdict.STABLE:
                stable = point.eta
        return Boundary(stable, math.nan)

    def boundary_column(self, row: Settings) -> int | None:
        """How many of the plan's η lie below the first unstable one; None if there is none."""
        unstable = self.boundary(row).unstable
        return None if math.isnan(unstable) else sorted(self.plan.etas).index(unstable)

    def compared(self, row: Settings, eta: float, most: int = 3) -> dict[str, Point]:
        """By label: this point and others whose curves are worth drawing beside its own."""
        plan = self.plan
        if len(plan.etas) > 1 and len(plan.ranges["algorithm"]) == 1:
            labels = {(row, it): f"η {short(it)}" for it in spread(sorted(plan.etas), most, eta)}
        else:
            labels = {(it, eta): plan.label(it) for it in spread(list(plan.rows), most, row)}
        return {label: self.finished[key] for key, label in labels.items() if key in self.finished}

    def to_json(self) -> str:
        plan = self.plan
        document = {
            "world": plan.world.about.name,
            "title": plan.world.title,
            "settings": {k: v for k, v in asdict(plan.settings).items() if k not in SWEPT},
            "complete": self.complete,
            "curve_of": plan.curve.name,
            "curve_unit": f"{plan.curve.unit}s",
            "notes": list(self.notes),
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


def spread(items: list[Any], most: int, including: Any = None) -> list[Any]:
    """At most so many, evenly from the first to the last."""
    places = np.linspace(0, len(items) - 1, min(len(items), most)).round().astype(int)
    if including is not None and (wanted := items.index(including)) not in places:
        inner = slice(1, -1) if most > 2 else slice(None)
        places[inner][np.abs(places[inner] - wanted).argmin()] = wanted
    return [items[place] for place in places]


def _named(row: Settings) -> dict[str, Any]:
    return {name: getattr(row, name) for name in row_names(row)}
