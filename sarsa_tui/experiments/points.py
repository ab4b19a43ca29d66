"""A point of a sweep: what its seeds showed, and what theory expects where it holds."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.analysis.measure import weighted_rms
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.experiments import SWEPT
from sarsa_tui.experiments.curves import MeanCurve, mean_curve
from sarsa_tui.experiments.laws import LAWS, SHIFT, PowerLaw
from sarsa_tui.experiments.limit.rungs import Readings
from sarsa_tui.experiments.means import Means
from sarsa_tui.experiments.plan import Plan, row_names
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Theory
from sarsa_tui.worlds.world import World

# A point counts as settled while the states that are not have at most these shares of its steps
# and of a figure's square. A rare state that is far off can outweigh all the others.
MOST_SETTLING, MOST_DOUBTFUL_SQUARES = 0.05, 0.25
FEWEST_ERRORS = 2  # noise alone gives a shift of about one error bar
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Point:
    """The fields up to `curve` are the JSON's keys and the CSV's columns. A missing one is nan."""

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
    omega: float
    lam: float
    traces: str | None
    n_step: float
    verdict: str | None
    judged_seeds: int
    curve_mean: float
    curve_mean_error: float
    curve: MeanCurve = field(repr=False)
    flips: Readings | None = field(repr=False)  # None if no state got a verdict

    @property
    def judgement(self) -> Verdict:
        return Verdict[self.verdict.upper()] if self.verdict else Verdict.NONE

    def row(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in COLUMNS}

    def of(self, law: PowerLaw) -> tuple[float, float, float]:
        """Measured, its error, and predicted."""
        name, row = law.figure, vars(self)
        return row[name], row[f"{name}_error"], row[f"predicted_{name}"]

    def counts_for(self, law: PowerLaw) -> bool:
        """Whether it belongs in the fit."""
        return self.settled and self.of(law)[0] > 0 and (self.shift_resolved or law != SHIFT)


COLUMNS = [it.name for it in fields(Point) if it.repr]


def make_point(plan: Plan, settings: Settings, theory: Theory, means: Means) -> Point:
    def is_small(name: str) -> bool:
        return float(means[name]) <= MOST_DOUBTFUL_SQUARES

    figures = _swept(settings)
    for name in ("steps", "episodes", "settling_share"):
        figures[name] = float(means[name])
    for name in ("stable_share", "sigma", "update_rms", "mean_return"):
        figures[name], figures[f"{name}_error"] = float(means[name]), float(means[name].error)
    figures["shift"], figures["shift_error"] = _shift(means)
    edges = plan.curve.edges(plan.work_at(settings.eta))
    curve, curve_mean, curve_mean_error = mean_curve(edges, means["curve"], plan.seeds)

    # The seeds must agree on which of several solutions they are near.
    which = int(means["solution"].value) if means["solution"].squares == 0 else None
    prediction = theory.predictions[which or 0] if theory.predictions else None
    for law in LAWS:
        predicted, values = f"predicted_{law.figure}", law.predicted(prediction)
        figures[predicted] = math.nan
        holds = which is not None and is_small(f"withheld_{law.figure}")
        if holds and prediction and values is not None:
            figures[predicted] = float(weighted_rms(values, prediction.occupancy))
        for name in (law.figure, f"{law.figure}_error", predicted):
            if figures[name] < _ROUNDING * float(means["scale"]):
                figures[name] = 0.0

    is_steady = figures["settling_share"] <= MOST_SETTLING and not settings.eta_decay
    is_above_noise = figures["shift"] > FEWEST_ERRORS * figures["shift_error"]
    return Point(
        **figures,
        seeds=plan.seeds,
        judged_seeds=means["stable_share"].seeds,
        verdict=_verdict(plan.world, means),
        settled=is_steady and is_small("settling_sigma"),
        shift_resolved=is_above_noise and is_small("settling_shift"),
        critical_eta=float(np.fmin.reduce(prediction.critical_eta)) if prediction else math.nan,
        curve=curve,
        flips=means.get("flips"),
        curve_mean=curve_mean,
        curve_mean_error=curve_mean_error,
    )


def _swept(settings: Settings) -> dict[str, Any]:
    """Those of other rules and policies are missing."""
    values = {name: getattr(settings, name) for name in SWEPT}
    missing = {name: None if isinstance(it, str) else math.nan for name, it in values.items()}
    return missing | {name: values[name] for name in ("eta", *row_names(settings))}


def _verdict(world: World, means: Means) -> str | None:
    """The seeds are pooled, as for the limit, so that one unlucky run does not decide."""
    if math.isnan(means["stable_share"]):  # η decays, or a run has diverged
        return None
    if not (flips := means.get("flips")):
        return Verdict.SETTLING.word
    if (flips.mean(flips.off_share) >= STABLE_FLIP_SHARE).any():
        return Verdict.UNSTABLE.word
    is_unjudged = (world.state_sum(means["visits"].value) > 0) & (flips.weight == 0)
    return (Verdict.SETTLING if is_unjudged.any() else Verdict.STABLE).word


def _shift(means: Means) -> tuple[float, float]:
    """Seeds are averaged before squaring, so that their noise cancels rather than adds up."""
    offset, visits = means["offset"], means["visits"].value
    between = weighted_rms(offset.error, visits)
    within = weighted_rms(means["offset_error"].value / math.sqrt(offset.seeds), visits)
    shift = float(weighted_rms(offset.value, visits))
    return shift, float(np.fmax(between, within)) if math.isfinite(shift) else math.nan
