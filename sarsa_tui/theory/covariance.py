"""The covariance Σ of the table, from the Lyapunov equation D·J·Σ + Σ·Jᵀ·D + η·diag(d·v) = 0.

Divided by d(x) + d(y), entry x, y of it no longer minds how unevenly the pairs are visited:

    Σ = Y + Yᵀ + diag(η·v/2),      Y[x,y] = d(x)/(d(x) + d(y)) · (γ·P·M)[x,y],      M = G·Σ

The unknown is M, which has a row for each state rather than for each pair.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.linalg import LinearOperator, bicgstab

from sarsa_tui.arrays import Floats
from sarsa_tui.theory.linear import Resolvent, Unsolved
from sarsa_tui.theory.linearised import Linearised

_TOLERANCE = 1e-7


def covariance(near: Linearised, checkpoint: Callable[[], None]) -> Floats:
    """Over the reached pairs. `checkpoint` is called often, and may raise to give up."""
    pair_size, state_size = _sizes(near)
    moves = diags_array(_inverse(pair_size)) @ near.moves @ diags_array(state_size)
    slope = diags_array(_inverse(state_size)) @ near.slope @ diags_array(pair_size)
    own = near.v / 2 * _inverse(pair_size) ** 2
    pace = near.d[:, None] / np.add.outer(near.d, near.d)

    def inflow(m: Floats) -> Floats:
        y = moves @ m.reshape(slope.shape)
        y *= pace
        return y

    def left_side(m: Floats) -> Floats:
        checkpoint()
        y = inflow(m)
        return m - (slope @ y + slope @ y.T).ravel()

    y = inflow(_solved(left_side, (slope @ diags_array(own)).toarray().ravel()))
    scaled = y + y.T + np.diag(own)
    if scaled.diagonal().min() < -1e-4:
        raise Unsolved("fluctuations around this solution grow instead of dying out")
    return near.settings.eta * pair_size[:, None] * scaled * pair_size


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
    operator = LinearOperator((len(right_side),) * 2, left_side, dtype=float)
    m = right_side
    for _ in range(3):
        m, _ = bicgstab(operator, right_side, m, rtol=_TOLERANCE, maxiter=500)
        if np.linalg.norm(right_side - left_side(m)) <= 10 * _TOLERANCE * np.linalg.norm(
            right_side
        ):
            return m
    raise Unsolved("the equation for the fluctuations did not converge")
