"""Softmax: π ∝ exp(β·Q)."""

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


def probabilities(world: World, settings: Settings, q: Floats) -> Floats:
    return normalised_exp(world, settings.beta * below_top(world, q))


def slope(world: World, settings: Settings, q: Floats) -> Floats:
    """π·(1 + β·(Q − V)), counted from the top so that a huge β has no rounding to multiply."""
    pi, below = probabilities(world, settings, q), below_top(world, q)
    return pi * (1 + settings.beta * (below - world.to_pairs(world.state_sum(pi * below))))


class Softmax(NamedTuple):
    """A weight is exp(β·Q − offset), with an offset near the state's top so that none overflows.

    The offset moves in coarse steps, so an update seldom costs more than one exp.
    """

    beta: float
    offsets: Floats  # for each state

    choose, mixture = choose_by_weight, mixture_of_weights  # type: ignore[misc]

    def reweigh(self, table: Table, state: Index, changed: Index) -> None:
        q, ranking = table.q, table.rankings[state]
        offset = np.floor(self.beta * q[ranking.greedy] / 64 + 0.5) * 64
        if offset == self.offsets[state]:
            table.weights[changed] = math.exp(self.beta * q[changed] - offset)
        else:
            self.offsets[state] = offset
            for pair in pairs_of(ranking):
                table.weights[pair] = math.exp(self.beta * q[pair] - offset)


POLICY = Policy(
    "softmax",
    ("beta",),
    lambda world, settings: Softmax(settings.beta, np.full(world.n_states, np.nan)),
    probabilities,
    slope,
    unique_solution=False,
)
