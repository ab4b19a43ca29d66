"""The exact values of ε-greedy, and so the optimal ones, by policy iteration over the states.

A policy is a choice of greedy pair for each state: V = (1 − share)·Q(choice) + share·mean Q.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.theory.endless import STOP, Graph
from sarsa_tui.theory.linear import Resolvent, Unsolved, by_state
from sarsa_tui.worlds.world import World

# Two sums that differ by less than this share of their terms may be equal.
ROUNDING = 1e-13
_ROUNDS = 100


@dataclass(frozen=True, eq=False)
class Problem:
    """A Bellman equation, cut down to the part that has finite values."""

    graph: Graph
    gamma: float
    pairs: Bools  # those that may be chosen; a state with none is worth 0
    stops: Bools  # states that may loop for ever at no cost, and so are worth at least 0

    @property
    def world(self) -> World:
        return self.graph.world

    def q(self, values: Floats) -> Floats:
        return self.world.mean_reward + self.graph.moves @ (self.gamma * values)

    def flow(self, weights: Floats) -> csr_array:
        return by_state(self.world, self.gamma * weights) @ self.graph.moves

    def rounding(self, weights: Floats, solve: Resolvent) -> Floats:
        """For each pair, how far rounding may have moved Q, even where its terms cancel to 0."""
        paid = self.world.over_outcomes(np.abs(self.world.reward))
        sizes = np.abs(solve(self.world.state_sum(weights * paid)))
        return ROUNDING * (paid + self.graph.moves @ (self.gamma * sizes))


@dataclass(frozen=True, eq=False)
class Values:
    value: Floats  # for each state
    rounding: Floats  # for each pair


def greedy_values(problem: Problem, share: Floats) -> Values:
    """At γ = 1, a state that can reach an endless loop that gains is worth inf."""
    world, graph = problem.world, problem.graph
    choice = graph.way_out(problem.pairs, problem.stops)
    barred = np.where(problem.pairs, 0, -np.inf)
    unbounded = np.zeros(world.n_states, bool)
    for round_ in range(_ROUNDS):
        weights = _weights(world, choice, share)
        solve = Resolvent(problem.flow(weights))
        value = solve(world.state_sum(weights * world.mean_reward))
        rounding = problem.rounding(weights, solve)
        slack = world.state_max(rounding * problem.pairs)
        better = _improved(problem, share, barred, choice, value, slack, round_)
        if better is None:
            solve.check_horizon()
            return Values(np.where(unbounded, np.inf, value), rounding)
        choice = better
        if problem.gamma == 1 and not share.any():
            # Only strict gains are taken up, so a policy that stops finishing gains for ever.
            chosen = _weights(world, choice, share) > 0
            unbounded |= graph.reaches(~graph.can_finish(chosen, choice == STOP), problem.pairs)
            choice[unbounded], barred[world.to_pairs(unbounded)] = STOP, -np.inf
    raise Unsolved("policy iteration did not settle")


def _weights(world: World, choice: Ints, share: Floats) -> Floats:
    acts = choice != STOP
    weights = world.to_pairs(acts * share / world.action_counts)
    weights[choice[acts]] += 1 - share[acts]
    return weights


def _improved(
    problem: Problem,
    share: Floats,
    barred: Floats,
    choice: Ints,
    value: Floats,
    slack: Floats,
    round_: int,
) -> Ints | None:
    """A better choice, if there is one. Sweeps carry news further than one step, and cheaply."""
    world, choice = problem.world, choice.copy()
    greedy_part, mean_part = 1 - share, share / world.action_counts
    for sweep in range(32 << min(round_, 7)):
        q = problem.q(value)
        ranked = q + barred
        top, held = world.state_max(ranked), q[choice] * (choice != STOP)
        gains = top > held + slack
        if gains.any():
            pairs = np.flatnonzero(ranked == world.to_pairs(np.where(gains, top, np.nan)))
            choice[world.pair_state[pairs]] = pairs
        elif sweep == 0:
            return None
        elif sweep > round_:
            break
        value = greedy_part * np.where(gains, top, held) + mean_part * world.state_sum(q)
        value *= choice != STOP
    return choice
