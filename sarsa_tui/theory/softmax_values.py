"""The stable solutions of the softmax Bellman equation, by Newton's method from several starts."""

from contextlib import suppress

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackError, LinearOperator, eigs

from sarsa_tui.arrays import Floats
from sarsa_tui.settings import Settings
from sarsa_tui.theory.greedy_values import ROUNDING, Problem, Values, greedy_values
from sarsa_tui.theory.linear import Resolvent, Unsolved
from sarsa_tui.theory.policy import policy, state_values, value_slope

_SMALL = 200  # states: up to here, more starts and all eigenvalues cost next to nothing
_ROUNDS = 40


def softmax_values(problem: Problem, settings: Settings) -> list[Values]:
    """Highest first. A solution that none of the starts leads to is missed."""
    found: list[Values] = []
    for start in _starts(problem):
        with suppress(Unsolved):
            if new := _settle(problem, settings, start, found):
                found.append(new)
    if not found:
        advice = "; at γ = 1 the values may grow for ever" if problem.gamma == 1 else ""
        raise Unsolved(f"no stable solution was found for softmax{advice}")
    return sorted(found, key=lambda values: -values.value.sum())


def _starts(problem: Problem) -> list[Floats]:
    """The values of a good and of the uniform policy, and in a small world points around them."""
    n = problem.world.n_states
    starts = []
    for share in (0.0, 1.0):
        with suppress(Unsolved):
            value = greedy_values(problem, np.full(n, share), 20 if n <= _SMALL else 2).value
            starts.append(np.where(np.isfinite(value), value, 0))
    if starts and n <= _SMALL:
        high, low = starts[0], starts[-1]
        blends = [-1.0, 0.5, *np.random.default_rng(0).integers(2, size=(4, n))]
        starts += [low + blend * (high - low) for blend in blends]
    return [*starts, np.zeros(n)] if n <= _SMALL or not starts else starts


def _settle(
    problem: Problem, settings: Settings, value: Floats, known: list[Values]
) -> Values | None:
    """The stable solution that these values lead to, unless it is known already."""
    world = problem.world
    live = problem.graph.owners(problem.pairs)

    def residual(value: Floats) -> Floats:
        return live * state_values(world, settings, problem.q(value)) - value

    sweeps = 20
    for _ in range(_ROUNDS):
        # Sweeps follow the learner's own drift, away from unstable solutions and out of dead ends.
        for _ in range(sweeps):
            value = value + 0.8 * residual(value)
        if any(_is_close(value, old) for old in known):
            break
        q, miss = problem.q(value), residual(value)
        flow = problem.flow(value_slope(world, settings, q) * problem.pairs)
        solve = Resolvent(flow)
        step = solve(miss)
        if np.abs(miss).max() <= ROUNDING * np.abs(q * problem.pairs).max():
            solve.check_horizon()
            if not _is_stable(flow, solve):
                break
            weights = policy(world, settings, q) * problem.pairs
            return Values(value + step, problem.rounding(weights, solve))
        for damping in (1, 0.5, 0.25, 0.1):
            if np.linalg.norm(residual(value + damping * step)) < np.linalg.norm(miss):
                value = value + damping * step
                break
        else:
            weights = policy(world, settings, q) * problem.pairs
            value = value + Resolvent(problem.flow(weights))(miss)
            sweeps = min(2 * sweeps, 200)
    return None


def _is_close(value: Floats, to: Values) -> bool:
    return bool(np.abs(value - to.value).max() <= 1e-6 * np.abs(value).max() + to.rounding.max())


def _is_stable(flow: csr_array, solve: Resolvent) -> bool:
    """Whether small errors die out. In a large world only the slowest of them is examined."""
    if flow.shape[0] <= _SMALL:
        return bool(np.linalg.eigvals(flow.toarray()).real.max() < 1)
    inverse = LinearOperator(flow.shape, solve, dtype=float)
    try:
        slowest = eigs(inverse, 1, v0=np.ones(flow.shape[0]), ncv=8, tol=0.1, maxiter=20)[0]
    except ArpackError:
        return True
    return bool(slowest[0].real > 0)
