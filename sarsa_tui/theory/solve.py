"""The exact solution Q°: the fixed point of the Bellman equation that the learner aims at."""

import numpy as np

from sarsa_tui.arrays import Bools
from sarsa_tui.settings import Settings
from sarsa_tui.theory.endless import Graph
from sarsa_tui.theory.greedy_values import Problem, Values, greedy_values
from sarsa_tui.theory.linear import Unsolved
from sarsa_tui.theory.policy import TIE_TOLERANCE, uniform_share
from sarsa_tui.theory.results import Solution, Theory
from sarsa_tui.theory.softmax_values import softmax_values
from sarsa_tui.worlds.world import World


def solve(world: World, settings: Settings) -> Theory:
    """Every stable solution that is found, or a note that says why there is none."""
    try:
        with np.errstate(all="ignore"):
            return _solve(world, settings)
    except Unsolved as reason:
        return Theory(solution_note=f"No exact solution: {reason}.")


def _solve(world: World, settings: Settings) -> Theory:
    notes = []
    if settings.algorithm == "q-learning":
        settings = settings.changed({"epsilon": 0})
    elif settings.epsilon_decay and settings.epsilon and not settings.softmax:
        settings = settings.changed({"epsilon": 0})
        notes.append("ε decays, so Q° is the limit at ε = 0.")

    graph = Graph(world)
    finite, stops = graph.every_pair, np.zeros(world.n_states, bool)
    explores = settings.softmax or settings.epsilon > 0
    if settings.gamma == 1:
        finite, stops = _finite_exploring(graph) if explores else _finite_greedy(graph)
    if not finite.all():
        notes.append(_no_finite_value(graph, finite))
    if not finite.any():
        return Theory(solution_note=" ".join(notes))
    if stops.any():
        notes.append("At γ = 1 loops that pay nothing allow many solutions; here they count as 0.")

    pairs = finite & ~world.to_pairs(stops) if explores else finite
    problem = Problem(graph, settings.gamma, pairs, stops)
    if settings.softmax:
        found = softmax_values(problem, settings)
    else:
        found = [greedy_values(problem, uniform_share(world, settings))]
    if len(found) > 1:
        notes.append(f"Softmax has at least {len(found)} stable solutions here.")
    solutions = tuple(_solution(problem, values, finite) for values in found)
    return Theory(solutions, solution_note=" ".join(notes))


def _finite_exploring(graph: Graph) -> tuple[Bools, Bools]:
    """The pairs with a finite value at γ = 1 when every action is tried, and the idle states."""
    world = graph.world
    stops = ~graph.reaches(graph.owners((world.mean_reward != 0) | graph.may_end))
    trapped = graph.reaches(~graph.can_finish(graph.every_pair, stops))
    return world.to_pairs(~trapped), stops


def _finite_greedy(graph: Graph) -> tuple[Bools, Bools]:
    """The pairs with a finite optimal value at γ = 1, and the states that can idle for ever."""
    world = graph.world
    looping = graph.closed(~graph.may_end)
    bounded = graph.every_pair
    if (world.mean_reward[looping] > 0).any():
        # Free to stop anywhere, the agent keeps to a loop only if it gains by it.
        problem = Problem(graph, 1.0, looping, np.ones(world.n_states, bool))
        gaining = np.isinf(greedy_values(problem, np.zeros(world.n_states)).value)
        bounded = ~world.to_pairs(graph.reaches(gaining))
    stops = graph.owners(graph.closed(looping & bounded & (world.mean_reward == 0)))
    return graph.surely_finishing(bounded, stops), stops


def _no_finite_value(graph: Graph, finite: Bools) -> str:
    lacking = np.flatnonzero(~graph.owners(finite))
    name = graph.world.state_names[lacking[0]]
    where = f"state {name}" + (f" and {len(lacking) - 1:,} more" if len(lacking) > 1 else "")
    return f"No finite value: at γ = 1, rewards can add up for ever from {where}."


def _solution(problem: Problem, values: Values, finite: Bools) -> Solution:
    world = problem.world
    if np.isinf(values.value).any():
        raise Unsolved("rounding hides whether an endless loop gains or loses; lower γ")
    q = np.where(finite, problem.q(values.value), -np.inf)
    top = world.state_max(q)
    tolerance = TIE_TOLERANCE * np.abs(top) + 10 * world.state_max(values.rounding * finite)
    best = finite & (q >= world.to_pairs(top - tolerance))
    gap = top - world.state_max(np.where(best, -np.inf, q))
    return Solution(
        q=np.where(finite, q, np.nan),
        value=np.where(np.isfinite(top), values.value, np.nan),
        best=best,
        gap=np.where(np.isfinite(gap), gap, np.nan),
    )
