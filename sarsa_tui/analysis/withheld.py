"""Where a prediction or an error bar does not hold, and so is not shown.

The predictions assume that every ranking stays as it is in Q°. While another action is first, a
state's value is off, and each state that leads there inherits a part of that error. A prediction is
withheld where this disturbance could rival it. The measured figure itself has no say in that.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sarsa_tui.analysis.ahead import sum_ahead, target_shares
from sarsa_tui.analysis.measure import Measured, rounding
from sarsa_tui.analysis.verdicts import Verdict, Verdicts, first_that_applies
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Prediction, Solution
from sarsa_tui.worlds.world import World

# The largest disturbance that is tolerated, as a part of the prediction.
# These values come from comparing predictions with long runs.
_OF_SIGMA, _OF_SHIFT = 0.7, 0.25
_SHARP = 0.25  # past this variance of log π, a smooth policy acts as if it flipped


class Withheld(IntEnum):
    """Why a figure is not shown."""

    NO = 0
    UNAVAILABLE = 1
    UNVISITED = 2
    SETTLING = 3
    UNSTEADY = 4
    FLIPS_HERE = 5
    FLIPS_AHEAD = 6

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", " ")

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Withheld.NO: "",
    Withheld.UNAVAILABLE: "Theory has no prediction here.",
    Withheld.UNVISITED: "The agent has not been here during the window.",
    Withheld.SETTLING: "The values here have not settled yet.",
    Withheld.UNSTEADY: "The values have no steady state: η decays, or they have diverged.",
    Withheld.FLIPS_HERE: "The theory needs a fixed ranking, and this state's flips upset it.",
    Withheld.FLIPS_AHEAD: "The theory needs a fixed ranking, and flips further on upset it.",
}


class Disturbance(NamedTuple):
    """About how far flips move each pair's value."""

    own: Floats  # the flips of its own state
    ahead: Floats  # those of the states that follow
    matters: Bools  # for each state: whether the policy there changes with the ranking


def unsettled(verdicts: Verdicts) -> Ints:
    """For each state, why it has no steady averages, if it has none."""
    cases = {
        Withheld.UNVISITED: verdicts.among(Verdict.UNVISITED),
        Withheld.UNSTEADY: verdicts.among(Verdict.NONE),
        Withheld.SETTLING: verdicts.among(Verdict.SETTLING),
    }
    return first_that_applies(cases, Withheld.NO, len(verdicts.verdict))


def disturbance(
    world: World, settings: Settings, measured: Measured, solution: Solution, prediction: Prediction
) -> Disturbance:
    policy, q = settings.behaviour, np.nan_to_num(solution.q)
    # How much of the policy's weight moves in a flip, when acting and in the targets.
    acting = 1.0 * (prediction.log_pi_variance > _SHARP)
    if not policy.is_smooth:
        acting = np.abs(1 - policy.uniform_share(world, settings))
    learning = np.ones(world.n_states) if settings.rule.off_policy else acting

    first = world.to_pairs(world.best_pair(np.where(solution.best, measured.mean, -np.inf)))
    wrongly_first = measured.greedy_share * (np.arange(world.n_pairs) != first)
    size = q[first] - q + np.hypot(measured.sigma, measured.sigma[first])
    of_value = learning * world.state_sum(wrongly_first * size)
    # An action is updated far more often while it is first, and that drags its average down.
    chosen = np.maximum(measured.visits, 1) / world.to_pairs(np.maximum(measured.state_visits, 1))
    updates_while_first = np.minimum(wrongly_first * world.to_pairs(acting) / chosen, 1)
    return Disturbance(
        own=world.to_pairs(of_value) + updates_while_first * size,
        ahead=sum_ahead(world, settings.gamma, target_shares(world, settings, measured), of_value),
        matters=acting + learning > 0,
    )


def sigma_withheld(
    world: World, measured: Measured, verdicts: Verdicts, flips: Disturbance, sigma: Floats
) -> Ints:
    """For each state, a Withheld."""
    reasons = _flip_reasons(world, flips, _OF_SIGMA * sigma + rounding(measured.mean))
    reasons[verdicts.among(Verdict.UNSTABLE) & flips.matters] = Withheld.FLIPS_HERE
    return first_reason(unsettled(verdicts), reasons)


def shift_withheld(world: World, measured: Measured, flips: Disturbance, shift: Floats) -> Ints:
    """For each state, a Withheld. A disturbance that is lost in the noise is always tolerated."""
    unnoticed = np.fmin(measured.mean_error / 2, measured.sigma / 10)
    tolerance = np.maximum(_OF_SHIFT * np.abs(shift), unnoticed)
    return _flip_reasons(world, flips, tolerance + rounding(measured.mean))


def first_reason(reasons: Ints, further_reasons: Ints) -> Ints:
    return np.where(reasons != Withheld.NO, reasons, further_reasons)


def _flip_reasons(world: World, flips: Disturbance, tolerance: Floats) -> Ints:
    """For each state, whether its own flips or those ahead move a value by more than this."""
    too_much = flips.own + flips.ahead > tolerance
    cases = {
        Withheld.FLIPS_HERE: world.state_sum(too_much & (flips.own > flips.ahead)) > 0,
        Withheld.FLIPS_AHEAD: world.state_sum(too_much) > 0,
    }
    return first_that_applies(cases, Withheld.NO, world.n_states)
