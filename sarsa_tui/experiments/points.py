"""A point of a sweep: what its seeds showed, and what theory expects."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.experiments.batches import curve_edges
from sarsa_tui.experiments.plan import Cell, Plan
from sarsa_tui.experiments.tally import Tally, weighted_rms
from sarsa_tui.theory.results import Prediction, Theory

# The shares that states which still settle may have of the steps, and of the square of σ or the
# shift: a rare state that is far off can outweigh all the others.
MOST_SETTLING, MOST_SETTLING_SQUARES = 0.05, 0.25
FEWEST_ERRORS = 2  # noise alone gives a shift of about one error bar
_ROUNDING = 1e-12


class Law(NamedTuple):
    """A figure that theory makes proportional to a power of η."""

    figure: str
    title: str
    power: float


LAWS = (Law("update_rms", "update", 1), Law("sigma", "σ", 0.5), Law("shift", "shift", 1))


class Curve(NamedTuple):
    at: Floats  # episodes, or steps in a world without any
    mean: Floats
    error: Floats


@dataclass(frozen=True, eq=False)
class Point:
    """Its fields are the keys of the JSON and the columns of the CSV. What is missing is nan."""

    algorithm: str
    eta: float
    epsilon: float
    beta: float
    seeds: int
    steps: float
    episodes: float
    stable_share: float
    stable_share_error: float
    sigma: float
    sigma_error: float
    update_rms: float
    update_rms_error: float
    shift: float
    shift_error: float
    mean_return: float
    mean_return_error: float
    settling_share: float
    settled: bool
    shift_resolved: bool
    predicted_sigma: float
    predicted_update_rms: float
    predicted_shift: float
    critical_eta: float
    curve: Curve = field(repr=False)

    def row(self) -> dict[str, Any]:
        return {it.name: getattr(self, it.name) for it in fields(self) if it.name != "curve"}

    def of(self, law: Law) -> tuple[float, float, float]:
        """Measured, its error, and predicted."""
        name = law.figure
        row = vars(self)
        return row[name], row[f"{name}_error"], row[f"predicted_{name}"]

    def counts_for(self, law: Law) -> bool:
        """Whether it belongs in the fit."""
        return self.settled and self.of(law)[0] > 0 and (self.shift_resolved or law != LAWS[-1])


def curve_limits(curves: list[Curve]) -> tuple[float, float, float]:
    """The last time, and the range worth showing: first episodes can be a hundred times worse."""
    drawn = [curve for curve in curves if len(curve.at)]
    late = np.concatenate([curve.mean[len(curve.mean) // 2 :] for curve in drawn])
    every = np.concatenate([curve.mean for curve in drawn])
    poor = np.quantile(late, 0.2)
    low = max(every.min(), min(late.min(), poor - max(every.max() - poor, abs(poor))))
    return max(curve.at[-1] for curve in drawn), float(low), float(every.max())


def theory_eta(plan: Plan) -> float:
    """Theory is computed once for a line, where its expansion is best, and then scaled."""
    return min(plan.etas)


def critical_eta(theory: Theory, which: int = 0) -> float:
    """The η below which every state should be stable."""
    prediction = _prediction(theory, which)
    return float(np.fmin.reduce(prediction.critical_eta)) if prediction else math.nan


def make_point(plan: Plan, cell: Cell, theory: Theory, tally: Tally) -> Point:
    figures: dict[str, Any] = {}
    for name in ("stable_share", "sigma", "update_rms", "mean_return"):
        figures[name], figures[f"{name}_error"] = float(tally[name].value), float(tally[name].error)
    figures["shift"], figures["shift_error"] = _shift(tally)

    # The seeds must agree on which of several solutions they are near.
    which = int(tally["solution"].value) if tally["solution"].squares == 0 else None
    prediction = _prediction(theory, which)
    for law in LAWS:
        scaled = _predicted(prediction, law) * (cell.eta / theory_eta(plan)) ** law.power
        figures[f"predicted_{law.figure}"] = scaled
        for name in (law.figure, f"{law.figure}_error", f"predicted_{law.figure}"):
            figures[name] *= not figures[name] < _ROUNDING * float(tally["scale"].value)

    settling, curve = float(tally["settling_share"].value), tally["curve"]
    sigma_holds, shift_holds = (
        float(tally[name].value) <= MOST_SETTLING_SQUARES
        for name in ("settling_sigma", "settling_shift")
    )
    reached = np.isfinite(curve.value)
    return Point(
        algorithm=cell.line.algorithm,
        eta=cell.eta,
        **{"epsilon": math.nan, "beta": math.nan, plan.level_name: cell.line.level} | figures,
        seeds=plan.seeds,
        steps=float(tally["steps"].value),
        episodes=float(tally["episodes"].value),
        settling_share=settling,
        settled=settling <= MOST_SETTLING and sigma_holds and not plan.settings.eta_decay,
        shift_resolved=shift_holds and figures["shift"] > FEWEST_ERRORS * figures["shift_error"],
        critical_eta=critical_eta(theory, which or 0),
        curve=Curve(
            curve_edges(plan, cell)[1:][reached], curve.value[reached], curve.error[reached]
        ),
    )


def _shift(tally: Tally) -> tuple[float, float]:
    """Seeds are averaged before squaring, so that their noise cancels rather than adds up."""
    offset, visits = tally["offset"], tally["visits"].value
    between = weighted_rms(offset.error, visits)
    within = weighted_rms(np.sqrt(tally["offset_variance"].value / offset.seeds), visits)
    shift = float(weighted_rms(offset.value, visits))
    return shift, float(np.fmax(between, within)) if math.isfinite(shift) else math.nan


def _prediction(theory: Theory, which: int | None) -> Prediction | None:
    return theory.predictions[which] if theory.predictions and which is not None else None


def _predicted(prediction: Prediction | None, law: Law) -> float:
    if prediction is None or (values := getattr(prediction, law.figure)) is None:
        return math.nan
    return float(weighted_rms(getattr(values, "total", values), prediction.occupancy))
