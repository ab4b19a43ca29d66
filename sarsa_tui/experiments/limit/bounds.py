"""From the flip shares at a ladder of η to what they say of each state's limit, and the world's."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.experiments.limit.rungs import Readings
from sarsa_tui.numbers import short

_ERRORS = 1.6  # a share is clearly on one side of 1 % when it is this many standard errors off
_HOVERING = 2.5 * STABLE_FLIP_SHARE  # the most that a hovering share may be, errors included
_RANGE = 1.7  # bounds further apart than this factor are given as a range
_LEAST_SHARE, _MOST_SHARE = 1e-4, 0.4  # beyond these, a share says little about how far off 1 % is


class Status(StrEnum):
    MEASURED = "measured"
    BELOW = "below"
    ABOVE = "above"
    NO_RIVAL = "no rival"
    NOT_MEASURED = "not measured"


class Bounds(NamedTuple):
    """What is known of one limit."""

    status: Status
    stable_below: float | None = None  # the best estimate, if it was measured
    stable_to: float = 0.0  # the limit lies between these two
    unstable_from: float = np.inf

    @property
    def is_range(self) -> bool:
        return self.status is Status.MEASURED and self.unstable_from > _RANGE * self.stable_to

    @property
    def brief(self) -> str:
        low, high = short(self.stable_to, 2), short(self.unstable_from, 2)
        if self.stable_below is not None:
            return f"{low} to {high}" if self.is_range else short(self.stable_below, 2)
        bound = {Status.BELOW: f" {high}", Status.ABOVE: f" {low}"}
        return self.status.value + bound.get(self.status, "")


@dataclass(frozen=True, eq=False)
class StateBounds:
    """The fields of Bounds as arrays over the states, with nan for None."""

    has_rival: Bools
    stable_below: Floats
    stable_to: Floats
    unstable_from: Floats
    hovers: Bools  # stable_to is a rung at which the share was under 1 %, but not clearly so
    guess: Floats  # where the limit is only known to lie below: about where. Otherwise inf

    def __getitem__(self, state: int) -> Bounds:
        low, high = float(self.stable_to[state]), float(self.unstable_from[state])
        if not self.has_rival[state]:
            return Bounds(Status.NO_RIVAL)
        if low > 0 and high < np.inf:
            return Bounds(Status.MEASURED, float(self.stable_below[state]), low, high)
        status = Status.ABOVE if low > 0 else Status.BELOW if high < np.inf else Status.NOT_MEASURED
        return Bounds(status, None, low, high)


def state_bounds(etas: Floats, ladder: Readings, has_rival: Bools, vouching: Floats) -> StateBounds:
    """`etas` ascend. A stable rung bounds a state's limit only at an η up to its `vouching` one."""
    if not len(etas):
        zero = np.zeros(len(has_rival))
        return StateBounds(has_rival, zero + np.nan, zero, zero + np.inf, zero > 0, zero + np.inf)
    share = ladder.mean(ladder.off_share)
    error = _ERRORS * ladder.mean(np.sqrt(ladder.variance))
    # On the way from the right ranking to a wrong one, the two actions must have traded places.
    share = np.where(ladder.mean(ladder.misranked) > 0.5, _MOST_SHARE, share)
    rungs, judged = np.arange(len(etas))[:, None], np.isfinite(share) & has_rival

    unstable = _lowest(judged & (share - error >= STABLE_FLIP_SHARE))
    # A large share, however uncertain, is not overruled by a calm rung above it.
    doubtful = np.minimum(unstable, _lowest(judged & (share >= _HOVERING)))
    holds = judged & (share < STABLE_FLIP_SHARE) & (rungs < doubtful)
    vouches = etas[:, None] <= vouching
    is_clear = holds & (share + error < STABLE_FLIP_SHARE)
    clear = np.where((is_clear & vouches).any(axis=0), _highest(is_clear), -1)
    # A share that hovers just under 1 % is never clear. The lowest rung must do, if it held.
    least_judged = np.minimum(_lowest(judged), len(etas) - 1)
    hovers = (clear < 0) & _pick(holds & vouches & (share + error < _HOVERING), least_judged)
    stable = np.where(hovers, least_judged, clear)
    has_low, has_high = stable >= 0, unstable < len(etas)

    def crossing(shares: Floats, below: Ints, above: Ints) -> Floats:
        return _interpolate(etas, shares, np.maximum(below, 0), np.minimum(above, len(etas) - 1))

    between = judged & (rungs >= stable) & (rungs <= unstable)
    flipping = _lowest(between & (share >= STABLE_FLIP_SHARE))
    estimate = crossing(share, _highest(between & (rungs < flipping)), flipping)
    low = crossing(share + error, stable, _lowest(between & (rungs > stable)))
    high = crossing(share - error, _highest(between & (rungs < unstable)), unstable)

    measured = has_low & has_high
    padded = np.concatenate([etas, [np.inf, 0.0]])  # what the indices for "none" lead to
    guess = etas[least_judged] * _depth(_pick(share, least_judged)) / _depth(STABLE_FLIP_SHARE)
    return StateBounds(
        has_rival=has_rival,
        stable_below=np.where(measured, np.clip(estimate, low, high), np.nan),
        stable_to=np.where(measured, low, padded[stable]),
        unstable_from=np.where(measured, high, padded[unstable]),
        hovers=hovers,
        guess=np.where(has_high & ~has_low, guess, np.inf),
    )


def world_bounds(states: StateBounds) -> tuple[Bounds, int | None]:
    """The least limit over the states, and the state that has it.

    States that are too rarely visited to be judged at that η are left out, unless their flips at
    a larger η suggest a lower limit.
    """
    if not states.has_rival.any():
        return Bounds(Status.NO_RIVAL), None
    estimates = np.nan_to_num(states.stable_below, nan=np.inf)
    high, is_bounded = float(states.unstable_from.min()), states.stable_to > 0
    if states.guess.min() < estimates.min():
        at_the_bound = np.where(states.unstable_from == high, np.minimum(states.guess, 1), np.inf)
        return Bounds(Status.BELOW, unstable_from=high), int(at_the_bound.argmin())
    if np.isfinite(estimates).any():
        lows = np.where(np.isfinite(estimates), states.stable_to, np.inf)
        bounds = Bounds(Status.MEASURED, min(float(estimates.min()), high), float(lows.min()), high)
        return bounds, int((lows if bounds.is_range else estimates).argmin())
    if is_bounded.any():
        return Bounds(Status.ABOVE, stable_to=float(states.stable_to[is_bounded].min())), None
    return Bounds(Status.NOT_MEASURED), None


def _depth(share: Floats | float) -> Floats:
    """Φ⁻¹(share)²: the squared margin of a Gaussian lead, which is nearly linear in 1/η."""
    from scipy.special import ndtri

    return ndtri(np.clip(share, _LEAST_SHARE, _MOST_SHARE)) ** 2


def _interpolate(etas: Floats, shares: Floats, below: Ints, above: Ints) -> Floats:
    """For each state, the η between two rungs at which its share is 1 %."""
    low, high = _depth(_pick(shares, below)), _depth(_pick(shares, above))
    part = np.divide(low - _depth(STABLE_FLIP_SHARE), low - high, out=low * 0, where=low > high)
    return 1 / (1 / etas[below] + np.clip(part, 0, 1) * (1 / etas[above] - 1 / etas[below]))


def _pick(values: np.ndarray, rungs: Ints) -> np.ndarray:
    return values[rungs, np.arange(len(rungs))]


def _lowest(chosen: Bools) -> Ints:
    """For each state, the lowest chosen rung; one past the highest if there is none."""
    return np.where(chosen.any(axis=0), chosen.argmax(axis=0), len(chosen))


def _highest(chosen: Bools) -> Ints:
    """For each state, the highest chosen rung; −1 if there is none."""
    return len(chosen) - 1 - _lowest(chosen[::-1])
