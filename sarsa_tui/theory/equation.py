"""The Bellman equation in the form that the solvers take, and what they return."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.theory.graph import Graph
from sarsa_tui.theory.linear import LinearSolver, by_state
from sarsa_tui.theory.work import Work
from sarsa_tui.worlds.world import World

# Two sums that differ by less than this share of their terms may be equal.
ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Values:
    """A solution of the equation."""

    value: Floats  # for each state
    rounding: Floats  # for each pair, how far rounding may have moved its Q


@dataclass(frozen=True, eq=False)
class Equation:
    """The Bellman equation for the part of a world that has finite values."""

    graph: Graph
    gamma: float
    pairs: Bools  # those that may be chosen; a state with none is worth 0
    idle: Bools  # states that may loop for ever at no cost, and so are worth at least 0

    @property
    def world(self) -> World:
        return self.graph.world

    @property
    def work(self) -> Work:
        return self.graph.work

    @cached_property
    def reward_size(self) -> Floats:
        """For each pair, the mean of |reward|."""
        return self.world.over_outcomes(np.abs(self.world.reward))

    def q(self, values: Floats) -> Floats:
        """Each pair's Q, given each state's V."""
        self.work.spend(2 * self.graph.moves.nnz + 10 * self.world.n_pairs)
        return self.world.mean_reward + self.graph.moves @ (self.gamma * values)

    def flow(self, weights: Floats) -> csr_array:
        """γ·P between the states, if each pair has this weight."""
        return by_state(self.world, self.gamma * weights) @ self.graph.moves

    def solver(self, weights: Floats) -> LinearSolver:
        return LinearSolver(self.flow(weights), self.work)

    def rounding(self, weights: Floats, solve: LinearSolver) -> Floats:
        """How far rounding may move each Q under this policy.

        That depends on the sizes of all rewards to come, and not on Q, in which they may cancel.
        """
        return self.rounding_from_sizes(solve(self.world.state_sum(weights * self.reward_size)))

    def rounding_from_sizes(self, sizes: Floats) -> Floats:
        """The same, given each state's sum of |reward| to come."""
        return ROUNDING * (self.reward_size + self.graph.moves @ (self.gamma * np.abs(sizes)))
