"""The covariance Σ of the table, from the Lyapunov equation D·J·Σ + Σ·Jᵀ·D + η·diag(d·v) = 0.

Divided by d(x) + d(y), entry x, y of it is well scaled however unevenly the pairs are visited:

    Σ = Y + Yᵀ + diag(η·v/2),      Y[x,y] = d(x)/(d(x) + d(y)) · (γ·P·M)[x,y],      M = G·Σ

The unknown is M, which has a row for each state rather than for each pair.
"""

from collections.abc import Callable
from itertools import count, pairwise

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import LinearOperator, bicgstab

from sarsa_tui.arrays import Floats
from sarsa_tui.theory.linear import LinearSolver, Unsolved
from sarsa_tui.theory.linearised import Linearised
from sarsa_tui.theory.work import Work

_TOLERANCE = 1e-7
_MOST_PRODUCTS = 20_000
# Matrix products that the solver needs for each step that a fluctuation travels. It is a low
# estimate: corridors need 4.5 to 6.
_PRODUCTS_PER_STEP = 4
_BLOCK = 200_000  # entries of Y that are made at a time, so that they stay in the processor's cache


def covariance(linear: Linearised, work: Work) -> Floats:
    """Σ over the reached pairs, at η = 1."""
    size = len(linear.d)
    product_work = size * (1.5 * size + 0.7 * linear.moves.nnz + linear.slope.nnz)
    expected = round(_PRODUCTS_PER_STEP * _reach(linear)) if linear.v.any() else 0
    other_work = 40 * size**2 + len(linear.states) ** 3 / 5  # includes the work of the shift
    work.require(other_work + expected * product_work)
    work.spend(other_work)

    pair_size, state_size = _sizes(linear, work)
    moves = diags_array(_inverse(pair_size)) @ linear.moves @ diags_array(state_size)
    slope = diags_array(_inverse(state_size)) @ linear.slope @ diags_array(pair_size)
    moves, slope = moves.tocsr(), slope.tocsr()
    own = (np.sqrt(linear.v / 2) * _inverse(pair_size)) ** 2
    visit_ratio = linear.d[:, None] / np.add.outer(linear.d, linear.d)
    blocks = [(s, x, moves[x], slope[s, x]) for s, x in _blocks(linear)]
    products = count()

    def left_side(flat: Floats) -> Floats:
        if (done := next(products)) > _MOST_PRODUCTS:
            raise Unsolved("the iteration for the covariance did not converge")
        work.spend(product_work)
        work.report(done, 2 * expected, "rounds towards the predictions")
        m = flat.reshape(slope.shape)
        result = m.copy()
        for states, pairs, block_moves, block_slope in blocks:
            y = block_moves @ m
            y *= visit_ratio[pairs]
            result[states] -= block_slope @ y
            result[:, pairs] -= slope @ y.T
        return result.ravel()

    m = _solved(left_side, (slope @ diags_array(own)).toarray().ravel())
    y = visit_ratio * (moves @ m.reshape(slope.shape))
    scaled = y + y.T + np.diag(own)
    if slope.min() < 0:  # otherwise errors always die out
        _check_stable(scaled)
    return pair_size[:, None] * scaled * pair_size


def _reach(linear: Linearised) -> float:
    """How many steps a fluctuation travels: across the world, or until the discount ends it."""
    links, gamma = abs(linear.slope) @ linear.moves, linear.settings.gamma
    far, steps = 0, np.zeros(1)
    for _ in range(2):  # the state farthest from any other is at one end
        steps = dijkstra(links, directed=False, indices=far, unweighted=True)
        far = int(np.where(np.isfinite(steps), steps, 0).argmax())
    faded = 1.5 * np.log(_TOLERANCE) / np.log(gamma) if gamma < 1 else np.inf  # 1.5 is measured
    return float(min(steps[far], faded))


def _blocks(linear: Linearised) -> list[tuple[slice, slice]]:
    """The reached states cut into consecutive blocks, each with its pairs."""
    first = np.append(np.searchsorted(linear.state, np.arange(len(linear.states))), len(linear.d))
    step = max(1, _BLOCK * len(linear.states) // len(linear.d) ** 2)
    edges = [*range(0, len(linear.states), step), len(linear.states)]
    return [(slice(a, b), slice(first[a], first[b])) for a, b in pairwise(edges)]


def _sizes(linear: Linearised, work: Work) -> tuple[Floats, Floats]:
    """Rough sizes of the fluctuations. In these units, the smallest is solved as well as any."""
    weights = abs(linear.slope)
    weights = diags_array(_inverse(weights.sum(axis=1))) @ weights
    moves = linear.settings.gamma * 0.999 * linear.moves
    states = np.abs(LinearSolver(weights @ moves, work)(weights @ linear.v))
    return np.sqrt(linear.v + moves @ states), np.sqrt(states)


def _inverse(values: Floats) -> Floats:
    return np.divide(1, values, out=np.zeros(len(values)), where=values > 0)


def _solved(left_side: Callable[[Floats], Floats], right_side: Floats) -> Floats:
    """BiCGSTAB can break down or lose track of its residual, so it restarts until that is small."""
    operator = LinearOperator((len(right_side),) * 2, left_side, dtype=float)
    m, allowed = right_side, 10 * _TOLERANCE * np.linalg.norm(right_side)
    while not np.linalg.norm(right_side - left_side(m)) <= allowed:
        m, _ = bicgstab(operator, right_side, m, rtol=_TOLERANCE, maxiter=2000)
    return m


def _check_stable(scaled: Floats) -> None:
    """The solution is a covariance only if errors die out, at the rates of these updates."""
    try:
        np.linalg.cholesky(scaled + 1e-4 * np.eye(len(scaled)))
    except np.linalg.LinAlgError:
        reason = "a run slowly swings away from it, as its actions are updated so unevenly"
        raise Unsolved(f"it solves the Bellman equation, but {reason}") from None
