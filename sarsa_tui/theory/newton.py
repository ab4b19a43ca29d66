"""The stable solutions of the Bellman equation of a smooth policy, by Newton's method."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy.sparse.linalg import ArpackError, LinearOperator, eigs

from sarsa_tui.arrays import Floats
from sarsa_tui.settings import Settings
from sarsa_tui.theory.equation import ROUNDING, Equation, Values
from sarsa_tui.theory.linear import LinearSolver, Unsolved
from sarsa_tui.theory.policy_iteration import policy_iteration
from sarsa_tui.theory.value_iteration import value_iteration

_SMALL = 200  # states: up to here, more starts and all eigenvalues cost next to nothing
_ROUNDS = 40


def smooth_values(equation: Equation, settings: Settings) -> list[Values]:
    """Highest first. A solution that none of the starts leads to is missed."""
    found: list[Values] = []
    for start in _starts(equation):
        with suppress(Unsolved):
            if new := _solution_from(equation, settings, start, found):
                found.append(new)
        if found and settings.behaviour.unique_solution:
            break
    if not found:
        advice = "; at γ = 1 the values may grow for ever" if equation.gamma == 1 else ""
        raise Unsolved(f"no stable solution was found for {settings.behaviour.title}{advice}")
    return sorted(found, key=lambda values: -values.value.sum())


def _starts(equation: Equation) -> Iterator[Floats]:
    """The values of a good and of the uniform policy, and in a small world points around them."""
    n = equation.world.n_states
    starts, greedy = [], np.zeros(n)
    rounds = 20 if n <= _SMALL else 2
    for share in (greedy, np.ones(n)):
        try:
            values = value_iteration(equation, share) if share is greedy else None
            value = (values or policy_iteration(equation, share, rounds)).value
        except Unsolved:
            continue
        starts.append(np.where(np.isfinite(value), value, 0))
        yield starts[-1]
    if starts and n <= _SMALL:
        high, low = starts[0], starts[-1]
        for blend in (-1.0, 0.5, *np.random.default_rng(0).integers(2, size=(4, n))):
            yield low + blend * (high - low)
    if n <= _SMALL or not starts:
        yield np.zeros(n)


def _solution_from(
    equation: Equation, settings: Settings, value: Floats, known: list[Values]
) -> Values | None:
    """The stable solution that these values lead to, unless it is known already."""
    world, policy = equation.world, settings.behaviour
    live = equation.graph.states_of(equation.pairs)

    def residual(value: Floats) -> Floats:
        equation.work.spend(15 * world.n_pairs)
        return live * policy.values(world, settings, equation.q(value)) - value

    def weights(q: Floats) -> Floats:
        return policy.probabilities(world, settings, q) * equation.pairs

    sweeps = 20
    for round_ in range(_ROUNDS):
        equation.work.report(round_, 8, "rounds towards Q°")
        # Sweeps follow the learner's own drift, away from unstable solutions and out of dead ends.
        for _ in range(sweeps):
            value = value + 0.8 * residual(value)
        if any(_is_close(value, old) for old in known):
            break
        q, miss = equation.q(value), residual(value)
        slope = policy.slope(world, settings, q) * equation.pairs
        solve = equation.solver(slope)
        step = solve(miss)
        if np.abs(miss).max() <= ROUNDING * np.abs(q * equation.pairs).max():
            solve.check_horizon()
            if not (policy.unique_solution or _is_stable(solve)):
                break
            return Values(value + step, equation.rounding(weights(q), solve))
        if slope.min() >= 0 and policy.unique_solution:  # then the step is one of policy iteration
            value = value + step
            continue
        for damping in (1, 0.5, 0.25, 0.1):
            if np.linalg.norm(residual(value + damping * step)) < np.linalg.norm(miss):
                value = value + damping * step
                break
        else:
            value = value + equation.solver(weights(q))(miss)
            sweeps = min(2 * sweeps, 200)
    return None


def _is_close(value: Floats, to: Values) -> bool:
    return bool(np.abs(value - to.value).max() <= 1e-6 * np.abs(value).max() + to.rounding.max())


def _is_stable(solve: LinearSolver) -> bool:
    """Whether small errors die out. In a large world only the slowest of them is examined."""
    n = solve.matrix.shape[0]
    if n <= _SMALL:
        return bool(np.linalg.eigvals(solve.matrix.toarray()).real.min() > 0)
    inverse = LinearOperator((n, n), solve, dtype=float)
    try:
        slowest = eigs(inverse, 1, v0=np.ones(n), ncv=8, tol=0.1, maxiter=20)[0]
    except ArpackError:
        return True
    return bool(slowest[0].real > 0)
