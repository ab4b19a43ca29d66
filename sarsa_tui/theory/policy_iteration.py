"""The exact values of a policy that depends on the ranking alone, by policy iteration.

It improves a choice of greedy pair for each state: V = (1 − share)·Q(choice) + share·mean Q.
"""

import numpy as np

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.theory.equation import ROUNDING, Equation, Values
from sarsa_tui.theory.graph import STOP, Graph
from sarsa_tui.theory.linear import Unsolved
from sarsa_tui.worlds.world import World

_ROUNDS = 100


def policy_iteration(equation: Equation, share: Floats, most_rounds: int = _ROUNDS) -> Values:
    """At γ = 1, a state that can reach an endless loop that gains is worth inf.

    `share` is each state's weight of the uniform policy. For a rough answer, `most_rounds` limits
    the number of improvements.
    """
    world, graph = equation.world, equation.graph
    # A policy that finishes quickly is well conditioned, and only strict gains replace it.
    can_end = graph.can_finish(equation.pairs, np.zeros_like(equation.idle))
    choice = graph.towards_end(equation.pairs, equation.idle & ~can_end)
    barred = np.where(equation.pairs, 0, -np.inf)
    unbounded, slack_factor = np.zeros(world.n_states, bool), 1
    for round_ in range(_ROUNDS):
        equation.work.report(round_, 10, "rounds towards Q°")
        weights = _weights(world, choice, share)
        if equation.gamma == 1 and (share > 1).any():
            _check_finishes(graph, choice, weights)
        solve = equation.solver(weights)
        value = solve(world.state_sum(weights * world.mean_reward))
        if round_ == 0 and (better_idle := equation.idle & (value < 0)).any():
            choice[better_idle] = STOP
            continue
        rounding = equation.rounding(weights, solve)
        slack = slack_factor * world.state_max(rounding * equation.pairs)
        better = _improved(equation, share, barred, choice, value, slack, round_)
        if better is None or round_ == most_rounds:
            solve.check_horizon()
            return Values(np.where(unbounded, np.inf, value), rounding)
        if equation.gamma == 1 and not share.any():
            stuck, gaining = _loops(graph, better)
            if gaining.any():
                unbounded |= graph.reaches(gaining, equation.pairs)
                choice[unbounded], barred[world.to_pairs(unbounded)] = STOP, -np.inf
                continue
            if stuck.any():  # rounding made a free loop look like a gain
                slack_factor *= 10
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
    may_earn = graph.reaches(graph.states_of(chosen & (graph.world.mean_reward > 0)), chosen)
    return stuck, stuck & ~graph.reaches(~may_earn, chosen)


def _weights(world: World, choice: Ints, share: Floats) -> Floats:
    """π for each pair, if these are the greedy ones."""
    acts = choice != STOP
    weights = world.to_pairs(acts * share / world.action_counts)
    weights[choice[acts]] += 1 - share[acts]
    return weights


def _improved(
    equation: Equation,
    share: Floats,
    barred: Floats,
    choice: Ints,
    value: Floats,
    slack: Floats,
    round_: int,
) -> Ints | None:
    """A better choice, if there is one. Sweeps spread a gain further than one step, cheaply."""
    world, choice = equation.world, choice.copy()
    greedy_part, mean_part = 1 - share, share / world.action_counts
    for sweep in range(32 << min(round_, 7)):
        q = equation.q(value)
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
