"""The sparse matrices of a world, and a linear solver that suits their shape."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import SuperLU, bicgstab, splu

from sarsa_tui.arrays import Floats
from sarsa_tui.theory.work import Work
from sarsa_tui.worlds.world import World

# A value that adds up this many steps has lost all but six of its digits to rounding.
LONGEST_HORIZON = 1e10
_RESIDUAL = 1e-14
_TOO_LONG = "rewards add up over so many steps that rounding swamps the values; lower γ"


class Unsolved(ArithmeticError):
    """There is no trustworthy answer. The message says why, to the user."""


def transitions(world: World, weight: Floats | float = 1.0) -> csr_array:
    """P, pairs × states, with a weight on each outcome. Outcomes that end the episode drop out."""
    chances = np.where(world.ends, 0, world.probability * weight)
    columns = np.where(world.ends, 0, world.next_state)
    matrix = csr_array(
        (chances, columns, world.first_outcome.copy()), (world.n_pairs, world.n_states)
    )
    matrix.eliminate_zeros()
    matrix.sum_duplicates()
    return matrix


def by_state(world: World, weight: Floats) -> csr_array:
    """States × pairs: multiplying by it sums over each state's actions, with these weights."""
    shape = world.n_states, world.n_pairs
    matrix = csr_array((weight, np.arange(world.n_pairs), world.first_pair), shape, copy=True)
    matrix.eliminate_zeros()
    return matrix


class LinearSolver:
    """Solves x = b + flow·x.

    Grids factorise cheaply but mix slowly. Random graphs fill their factors in, but mix so quickly
    that a Krylov method needs few steps. The band width tells the two apart.
    """

    def __init__(self, flow: csr_array, work: Work) -> None:
        work.spend(60 * flow.nnz)
        self.matrix, self._work = eye_array(flow.shape[0], format="csr") - flow, work
        is_small = flow.shape[0] <= 500
        self._band = 0.0 if is_small else band_width(self.matrix)
        self._iterate = not is_narrow(self._band, flow.shape[0])

    def __call__(self, b: Floats) -> Floats:
        x = self._refined(self._krylov, b) if self._iterate else None
        if x is None:
            self._iterate = False
            x = self._refined(self._substitute, b)
        if x is None:
            raise Unsolved(_TOO_LONG)
        return x

    def check_horizon(self) -> None:
        """Refuses a flow under which a value adds up too many steps to be accurate."""
        if np.abs(self(np.ones(self.matrix.shape[0]))).max() > LONGEST_HORIZON:
            raise Unsolved(_TOO_LONG)

    def _refined(self, approximate: Callable[[Floats], Floats], b: Floats) -> Floats | None:
        """Corrects an approximate solution until its residual is tiny. None if that fails."""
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

        def count(_: Floats) -> None:
            self._work.spend(4 * self.matrix.nnz + 10 * len(b))

        return bicgstab(self.matrix, b, guess, rtol=1e-8, maxiter=1000, callback=count)[0]

    def _substitute(self, b: Floats) -> Floats:
        self._work.spend(2 * self._factors.nnz)
        return self._factors.solve(b)

    @cached_property
    def _factors(self) -> SuperLU:
        self._work.spend(self.matrix.shape[0] * (300 + 20 * self._band) + self._band**3)
        try:
            # Pivots on the diagonal keep even the tiniest values, far from any reward, accurate.
            return splu(self.matrix.tocsc(), diag_pivot_thresh=0.01)
        except RuntimeError:
            raise Unsolved(_TOO_LONG) from None


def band_width(matrix: csr_array) -> float:
    """The entries' mean distance from the diagonal, with the states in a good order."""
    order = reverse_cuthill_mckee(matrix)
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    rows, columns = matrix.nonzero()
    return float(np.abs(place[rows] - place[columns]).sum() / max(len(rows), 1))


def is_narrow(band: float, states: int) -> bool:
    """Whether this band width is like that of a grid."""
    return band < 3 * states**0.5
