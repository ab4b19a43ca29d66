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


def greedy_values(problem: Problem, share: Floats, enough: int = _ROUNDS) -> Values:
    """At γ = 1, a state that can reach an endless loop that gains is worth inf.

    For a rough answer, say how many improvements are `enough`.
    """
    world, graph = problem.world, problem.graph
    # A policy that finishes briskly is well conditioned, and only strict gains replace it.
    can_end = graph.can_finish(problem.pairs, np.zeros_like(problem.stops))
    choice = graph.way_out(problem.pairs, problem.stops & ~can_end)
    barred = np.where(problem.pairs, 0, -np.inf)
    unbounded, caution = np.zeros(world.n_states, bool), 1
    for round_ in range(_ROUNDS):
        weights = _weights(world, choice, share)
        if problem.gamma == 1 and (share > 1).any():
            _check_finishes(graph, choice, weights)
        solve = Resolvent(problem.flow(weights))
        value = solve(world.state_sum(weights * world.mean_reward))
        if round_ == 0 and (quits := problem.stops & (value < 0)).any():
            choice[quits] = STOP
            continue
        rounding = problem.rounding(weights, solve)
        slack = caution * world.state_max(rounding * problem.pairs)
        better = _improved(problem, share, barred, choice, value, slack, round_)
        if better is None or round_ == enough:
            solve.check_horizon()
            return Values(np.where(unbounded, np.inf, value), rounding)
        if problem.gamma == 1 and not share.any():
            stuck, gaining = _loops(graph, better)
            if gaining.any():
                unbounded |= graph.reaches(gaining, problem.pairs)
                choice[unbounded], barred[world.to_pairs(unbounded)] = STOP, -np.inf
                continue
            if stuck.any():  # rounding made a free loop look like a gain
                caution *= 10
                continue
        choice = better
    solve.check_horizon()
    raise Unsolved("policy iteration did not settle")


def _check_finishes(graph: Graph, choice: Ints, weights: Floats) -> None:
    """Exploring only the other actions at ε = 1, the agent never takes the way out."""
    if not graph.can_finish(weights > ROUNDING, choice == STOP).all():
        reason = "never taking its greedy action, the agent can wander for ever; lower ε or γ"
        raise Unsolved(reason)


def _loops(graph: Graph, choice: Ints) -> tuple[Bools, Bools]:
    """The states from which this choice never finishes, and those where it keeps earning."""
    chosen = np.isin(np.arange(graph.world.n_pairs), choice)
    stuck = ~graph.can_finish(chosen, choice == STOP)
    if not stuck.any():
        return stuck, stuck
    may_earn = graph.reaches(graph.owners(chosen & (graph.world.mean_reward > 0)), chosen)
    return stuck, stuck & ~graph.reaches(~may_earn, chosen)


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
