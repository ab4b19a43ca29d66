"""Mellowmax (Asadi and Littman, 2017): softmax with a β for each state, chosen so that

    Σ π·Q = log(mean(exp(ω·Q))) / ω

The right side is a contraction, so the Bellman equation has one solution. Below, x = ω·(Q − max Q)
and π ∝ exp(t·x). The t = β/ω that solves it lies between 0 and 1, and is found by Newton's method
on log(Σ π·x), which is nearly straight in t. A step that leaves the bracket is a bisection instead.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sarsa_tui.agents.bits import Index
from sarsa_tui.agents.policy import Policy
from sarsa_tui.agents.ranking import pairs_of
from sarsa_tui.agents.table import Table
from sarsa_tui.agents.weights import below_top, choose_by_weight, mixture_of_weights, normalised_exp
from sarsa_tui.arrays import Floats

if TYPE_CHECKING:
    from sarsa_tui.settings import Settings
    from sarsa_tui.worlds.world import World

_ROUNDS, _TOLERANCE = 100, 1e-12


def values(world: World, settings: Settings, q: Floats) -> Floats:
    x = settings.omega * below_top(world, q)
    return world.state_max(q) + _log_mean_exp(world, x) / settings.omega


def slope(world: World, settings: Settings, q: Floats) -> Floats:
    return normalised_exp(world, settings.omega * below_top(world, q))


def probabilities(world: World, settings: Settings, q: Floats) -> Floats:
    x = settings.omega * below_top(world, q)
    wanted = _log_mean_exp(world, x)
    t, low, high = np.zeros_like(wanted), np.zeros_like(wanted), np.ones_like(wanted)
    for _ in range(_ROUNDS):
        pi = normalised_exp(world, world.to_pairs(t) * x)
        mean, square = world.state_sum(pi * x), world.state_sum(pi * x * x)
        is_open = np.abs(mean - wanted) > -_TOLERANCE * wanted
        if not is_open.any():
            break
        low, high = np.where(mean < wanted, t, low), np.where(mean < wanted, high, t)
        with np.errstate(all="ignore"):
            newton = t - np.log(mean / wanted) * mean / (square - mean * mean)
        better = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
        t = np.where(is_open, better, t)
    return pi


def _log_mean_exp(world: World, x: Floats) -> Floats:
    return np.log1p(world.state_sum(np.expm1(x)) / world.action_counts)


class Mellowmax(NamedTuple):
    omega: float

    choose, mixture = choose_by_weight, mixture_of_weights  # type: ignore[misc]

    def reweigh(self, table: Table, state: Index, changed: Index) -> None:
        q, ranking = table.q, table.rankings[state]
        top, total = q[ranking.greedy], 0.0
        for pair in pairs_of(ranking):
            total += math.expm1(self.omega * (q[pair] - top))
        wanted, t, low, high = math.log1p(total / ranking.count), 0.0, 0.0, 1.0
        for _ in range(_ROUNDS):
            total, mean, square = 0.0, 0.0, 0.0
            for pair in pairs_of(ranking):
                x = self.omega * (q[pair] - top)
                table.weights[pair] = weight = math.exp(t * x) if t * x else 1.0
                total, mean, square = total + weight, mean + weight * x, square + weight * x * x
            mean, square = mean / total, square / total
            if abs(mean - wanted) <= -_TOLERANCE * wanted:
                break
            low, high = (t, high) if mean < wanted else (low, t)
            newton = t - math.log(mean / wanted) * mean / (square - mean * mean)
            t = newton if low < newton < high else (low + high) / 2


POLICY = Policy(
    "mellowmax",
    ("omega",),
    lambda world, settings: Mellowmax(settings.omega),
    probabilities,
    slope,
    has_predictions=False,
    closed_form_values=values,
)
