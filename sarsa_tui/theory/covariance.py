"""The covariance Σ of the table, from the Lyapunov equation D·J·Σ + Σ·Jᵀ·D + η·diag(d·v) = 0.

Divided by d(x) + d(y), entry x, y of it no longer minds how unevenly the pairs are visited:

    Σ = Y + Yᵀ + diag(η·v/2),      Y[x,y] = d(x)/(d(x) + d(y)) · (γ·P·M)[x,y],      M = G·Σ

The unknown is M, which has a row for each state rather than for each pair.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import LinearOperator, bicgstab

from sarsa_tui.arrays import Floats
from sarsa_tui.theory.linear import Resolvent, Unsolved
from sarsa_tui.theory.linearised import Linearised

_TOLERANCE = 1e-7
_PRODUCTS_PER_STEP = 4  # corridors take 4.5 to 6 products for each cell
_BLOCK = 200_000  # entries of Y that are made at a time, so that they stay in the processor's cache


def covariance(near: Linearised, checkpoint: Callable[[], None]) -> Floats:
    """Over the reached pairs. `checkpoint` is called often, and may raise to give up."""
    pair_size, state_size = _sizes(near)
    moves = diags_array(_inverse(pair_size)) @ near.moves @ diags_array(state_size)
    slope = diags_array(_inverse(state_size)) @ near.slope @ diags_array(pair_size)
    moves, slope = moves.tocsr(), slope.tocsr()
    own = (np.sqrt(near.v / 2) * _inverse(pair_size)) ** 2
    pace = near.d[:, None] / np.add.outer(near.d, near.d)
    blocks = [(s, x, moves[x], slope[s, x]) for s, x in _blocks(near)]
    # About a minute's work; but where that cannot be enough, only a try in case nothing is noisy.
    products = int(np.clip(4e9 / pace.size, 800, 20_000))
    budget = iter(range(products if _PRODUCTS_PER_STEP * _reach(near) < products else 10))

    def left_side(flat: Floats) -> Floats:
        checkpoint()
        if next(budget, None) is None:
            raise Unsolved("fluctuations travel too far in this world to be computed in time")
        m = flat.reshape(slope.shape)
        result = m.copy()
        for states, pairs, block_moves, block_slope in blocks:
            y = block_moves @ m
            y *= pace[pairs]
            result[states] -= block_slope @ y
            result[:, pairs] -= slope @ y.T
        return result.ravel()

    m = _solved(left_side, (slope @ diags_array(own)).toarray().ravel())
    y = pace * (moves @ m.reshape(slope.shape))
    scaled = y + y.T + np.diag(own)
    if slope.min() < 0:
        _check_stable(scaled)
    return near.settings.eta * pair_size[:, None] * scaled * pair_size


def _reach(near: Linearised) -> float:
    """How many steps a fluctuation travels: across the world, or until the discount ends it."""
    links, gamma = abs(near.slope) @ near.moves, near.settings.gamma
    far, steps = 0, np.zeros(1)
    for _ in range(2):  # the state farthest from any other is at one end
        steps = dijkstra(links, directed=False, indices=far, unweighted=True)
        far = int(np.where(np.isfinite(steps), steps, 0).argmax())
    faded = 1.5 * np.log(_TOLERANCE) / np.log(gamma) if gamma < 1 else np.inf  # 1.5 is measured
    return float(min(steps[far], faded))


def _blocks(near: Linearised) -> list[tuple[slice, slice]]:
    """Runs of reached states, and their pairs."""
    first = np.append(np.searchsorted(near.state, np.arange(len(near.states))), len(near.d))
    step = max(1, _BLOCK * len(near.states) // len(near.d) ** 2)
    edges = [*range(0, len(near.states), step), len(near.states)]
    return [(slice(a, b), slice(first[a], first[b])) for a, b in pairwise(edges)]


def _sizes(near: Linearised) -> tuple[Floats, Floats]:
    """Rough sizes of the fluctuations. In these units, the faintest is solved as well as any."""
    weights = abs(near.slope)
    weights = diags_array(_inverse(weights.sum(axis=1))) @ weights
    moves = near.settings.gamma * 0.999 * near.moves
    states = np.abs(Resolvent(weights @ moves)(weights @ near.v))
    return np.sqrt(near.v + moves @ states), np.sqrt(states)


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
    """The equation's solution is a covariance only if errors die out at the pace of the visits."""
    try:
        np.linalg.cholesky(scaled + 1e-4 * np.eye(len(scaled)))
    except np.linalg.LinAlgError:
        reason = "a run slowly swings away from it, as its actions are updated so unevenly"
        raise Unsolved(f"it solves the Bellman equation, but {reason}") from None
