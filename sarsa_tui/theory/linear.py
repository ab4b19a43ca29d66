"""The sparse matrices of a world, and a linear solver that suits their shape."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import SuperLU, bicgstab, splu

from sarsa_tui.arrays import Floats
from sarsa_tui.worlds.world import World

# A value that adds up this many steps has lost all but six of its digits to rounding.
LONGEST_HORIZON = 1e10
_RESIDUAL = 1e-14


class Unsolved(ArithmeticError):
    """There is no trustworthy answer. The message says why, to the user."""


def transitions(world: World, weight: Floats | float = 1.0) -> csr_array:
    """P, pairs × states, with a weight on each outcome. Outcomes that end the episode drop out."""
    goes_on = ~world.ends
    places = world.outcome_pair[goes_on], world.next_state[goes_on]
    shape = world.n_pairs, world.n_states
    return csr_array(((world.probability * weight)[goes_on], places), shape=shape)


def by_state(world: World, weight: Floats) -> csr_array:
    """States × pairs: multiplying by it sums over each state's actions, with these weights."""
    shape = world.n_states, world.n_pairs
    matrix = csr_array((weight, np.arange(world.n_pairs), world.first_pair), shape, copy=True)
    matrix.eliminate_zeros()
    return matrix


class Resolvent:
    """Solves x = b + flow·x.

    Grids factorise cheaply but mix slowly. Random graphs fill their factors in, but mix so quickly
    that a Krylov method needs few steps. The band width tells the two apart.
    """

    def __init__(self, flow: csr_array) -> None:
        self.matrix = eye_array(flow.shape[0], format="csr") - flow
        self._iterate = flow.shape[0] > 500 and not _is_narrow(self.matrix)

    def __call__(self, b: Floats) -> Floats:
        x = self._refined(self._krylov, b) if self._iterate else None
        if x is None:
            self._iterate = False
            x = self._refined(self._factors.solve, b)
        if x is None:
            raise Unsolved(_TOO_LONG)
        return x

    def check_horizon(self) -> None:
        if np.abs(self(np.ones(self.matrix.shape[0]))).max() > LONGEST_HORIZON:
            raise Unsolved(_TOO_LONG)

    def _refined(self, approximate: Callable[[Floats], Floats], b: Floats) -> Floats | None:
        x, residual = np.zeros_like(b), b
        for _ in range(5):
            size = np.abs(residual).max()
            if size <= _RESIDUAL * np.abs(x).max():
                return x
            if not np.isfinite(size):
                break
            x = x + size * approximate(residual / size)
            residual = b - self.matrix @ x
        return None

    def _krylov(self, b: Floats) -> Floats:
        # BiCGSTAB breaks down on sparse right sides unless it starts off them.
        guess = np.random.default_rng(0).random(len(b))
        return bicgstab(self.matrix, b, guess, rtol=1e-8, maxiter=1000)[0]

    @cached_property
    def _factors(self) -> SuperLU:
        try:
            # Pivots on the diagonal keep even the tiniest values, far from any reward, accurate.
            return splu(self.matrix.tocsc(), diag_pivot_thresh=0.01)
        except RuntimeError:
            raise Unsolved(_TOO_LONG) from None


def _is_narrow(matrix: csr_array) -> bool:
    order = reverse_cuthill_mckee(matrix)
    place = np.argsort(order)
    rows, columns = matrix.nonzero()
    return bool(np.abs(place[rows] - place[columns]).mean() < 3 * np.sqrt(len(order)))


_TOO_LONG = "rewards add up over so many steps that rounding swamps the values; lower γ"
