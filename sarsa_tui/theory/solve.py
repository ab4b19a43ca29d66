"""The exact solution Q°: the fixed point of the Bellman equation that the learner aims at."""

import numpy as np

from sarsa_tui.arrays import Bools
from sarsa_tui.settings import Settings
from sarsa_tui.theory.bellman import TIE_TOLERANCE, epsilon_decays
from sarsa_tui.theory.equation import Equation, Values
from sarsa_tui.theory.graph import Graph
from sarsa_tui.theory.linear import Unsolved
from sarsa_tui.theory.newton import smooth_values
from sarsa_tui.theory.policy_iteration import policy_iteration
from sarsa_tui.theory.results import Solution, Theory
from sarsa_tui.theory.value_iteration import value_iteration
from sarsa_tui.theory.work import Work
from sarsa_tui.worlds.world import World


def solve(world: World, settings: Settings, work: Work) -> Theory:
    """Every stable solution that is found, or a note that says why there is none."""
    try:
        with np.errstate(all="ignore"):
            return _solve(Graph(world, work), settings.target)
    except Unsolved as reason:
        return Theory(solution_note=f"No exact solution: {reason}.")


def _solve(graph: Graph, settings: Settings) -> Theory:
    world, policy, notes = graph.world, settings.behaviour, []
    if epsilon_decays(settings):
        settings = settings.changed({"epsilon": 0})
        notes.append("ε decays, so Q° is the limit at ε = 0.")

    finite, idle = graph.every_pair, np.zeros(world.n_states, bool)
    explores = policy.explores(settings)
    if settings.gamma == 1:
        finite, idle = _finite_exploring(graph) if explores else _finite_greedy(graph)
    if not finite.all():
        notes.append(_no_finite_value(graph, finite))
    if not finite.any():
        return Theory(solution_note=" ".join(notes))
    if idle.any():
        notes.append("At γ = 1 loops that pay nothing allow many solutions; here they count as 0.")

    pairs = finite & ~world.to_pairs(idle) if explores else finite
    equation = Equation(graph, settings.gamma, pairs, idle)
    if policy.is_smooth:
        found = smooth_values(equation, settings)
    else:
        share = policy.uniform_share(world, settings)
        found = [value_iteration(equation, share) or policy_iteration(equation, share)]
    if len(found) > 1:
        notes.append(
            f"{policy.title.capitalize()} has at least {len(found)} stable solutions here."
        )
    solutions = tuple(_solution(equation, values, finite) for values in found)
    return Theory(solutions, solution_note=" ".join(notes))


def _finite_exploring(graph: Graph) -> tuple[Bools, Bools]:
    """The pairs with a finite value at γ = 1 when every action is tried, and the idle states."""
    world = graph.world
    if graph.reaches(graph.states_of(graph.may_end)).all():
        return graph.every_pair, np.zeros(world.n_states, bool)
    idle = ~graph.reaches(graph.states_of((world.mean_reward != 0) | graph.may_end))
    trapped = graph.reaches(~graph.can_finish(graph.every_pair, idle))
    return world.to_pairs(~trapped), idle


def _finite_greedy(graph: Graph) -> tuple[Bools, Bools]:
    """The pairs with a finite optimal value at γ = 1, and the states that can idle for ever."""
    world = graph.world
    looping = graph.closed_subset(~graph.may_end)
    bounded = graph.every_pair
    if (world.mean_reward[looping] > 0).any():
        # Free to stop anywhere, the agent keeps to a loop only if it gains by it.
        equation = Equation(graph, 1.0, looping, np.ones(world.n_states, bool))
        gaining = np.isinf(policy_iteration(equation, np.zeros(world.n_states)).value)
        bounded = ~world.to_pairs(graph.reaches(gaining))
    idle = graph.states_of(graph.closed_subset(looping & bounded & (world.mean_reward == 0)))
    return graph.surely_finishing(bounded, idle), idle


def _no_finite_value(graph: Graph, finite: Bools) -> str:
    lacking = np.flatnonzero(~graph.states_of(finite))
    name = graph.world.state_names[lacking[0]]
    where = f"state {name}" + (f" and {len(lacking) - 1:,} more" if len(lacking) > 1 else "")
    return f"No finite value: at γ = 1, rewards can add up for ever from {where}."


def _solution(equation: Equation, values: Values, finite: Bools) -> Solution:
    world = equation.world
    if np.isinf(values.value).any():
        raise Unsolved("rounding hides whether an endless loop gains or loses; lower γ")
    q = np.where(finite, equation.q(values.value), -np.inf)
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
