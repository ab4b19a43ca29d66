"""What a sweep follows over time: the return, the table's error, or the share of an action."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.errors import InputError, at, suggestion
from sarsa_tui.learning.layout import NONE
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

LONGEST_LINEAR = 1000  # a longer curve has its points, and its axis, on a logarithmic scale
_POINTS = 100


@dataclass(frozen=True)
class CurveKind:
    name: str  # as it is typed
    title: str
    in_episodes: bool
    pair: int = NONE  # whose share it is
    is_error: bool = False

    @property
    def unit(self) -> str:
        return "episode" if self.in_episodes else "step"

    @property
    def is_return(self) -> bool:
        return self.pair == NONE and not self.is_error

    def edges(self, last: int) -> Ints:
        """The episodes, or steps, at which the points end. Single returns are too noisy to show."""
        if last <= LONGEST_LINEAR:
            spread = np.linspace(0, last, (_POINTS if self.is_return else last) + 1)
        elif self.is_return:
            spread = np.geomspace(32, last, _POINTS // 2)
        else:
            spread = np.geomspace(1, last, _POINTS)
        return np.unique(spread[spread > 0.5].round()).astype(np.int64)


class MeanCurve(NamedTuple):
    at: Floats  # episodes, or steps in a world without any
    mean: Floats
    error: Floats


def curve_kind(world: World, settings: Settings, name: object = "return") -> CurveKind:
    in_episodes, text = world.has_episodes_under(settings), str(name).strip()
    if text.lower() == "return":
        title = "Return per episode" if in_episodes else "Reward per step"
        return CurveKind("return", title, in_episodes)
    if text.lower() == "error":
        return CurveKind("error", "RMS error of Q", in_episodes, is_error=True)
    # A name may have a colon of its own.
    colons = [place for place, letter in enumerate(text) if letter == ":"]
    splits = [(text[:place].strip(), text[place + 1 :].strip()) for place in colons]
    if not splits:
        hint = suggestion(text, ("return", "error"))
        raise InputError(f"curve must be return, error or STATE:ACTION, not '{text}'{hint}")
    state, action = max(splits, key=lambda split: (split[0] in world.state_index, len(split[0])))
    with at("curve"):
        pair = world.pair(state, action)
    return CurveKind(f"{state}:{action}", f"Share of {action} in {state}", in_episodes, pair)


def mean_curve(edges: Ints, sums: Floats, seeds: int) -> tuple[MeanCurve, float, float]:
    """The curve as far as every seed got, then its average over the run and the error of that.

    `sums` has the rows of `ratio_sums`, with a column for the whole run and one for each edge.
    """
    reached, amount, count, amount_squared, product, count_squared = sums
    count = np.where(count > 0, count, np.nan)
    mean = amount / count
    scatter = amount_squared - 2 * mean * product + mean**2 * count_squared
    scatter[scatter < 1e-14 * amount_squared] = 0  # only rounding is left
    error = np.sqrt(scatter * seeds / (seeds - 1 or math.nan)) / count
    kept = np.flatnonzero((reached[1:] == seeds) & np.isfinite(mean[1:]))
    curve = MeanCurve(edges[kept].astype(float), mean[1:][kept], error[1:][kept])
    return curve, float(mean[0]), float(error[0])


def curve_limits(curves: list[MeanCurve]) -> tuple[float, float, float]:
    """The last time, and the range worth showing: first episodes can be a hundred times worse."""
    drawn = [curve for curve in curves if len(curve.at)]
    late = np.concatenate([curve.mean[len(curve.mean) // 2 :] for curve in drawn])
    every = np.concatenate([curve.mean for curve in drawn])
    poor = np.quantile(late, 0.2)
    low = max(every.min(), min(late.min(), poor - max(every.max() - poor, abs(poor))))
    return max(curve.at[-1] for curve in drawn), float(low), float(every.max())
