"""Arrays P and R, with their axes in any of the orders that MDP libraries use."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.assume import world_with_defaults
from sarsa_tui.worlds.build import Transitions, check_count, check_size
from sarsa_tui.worlds.formats.text import numerals
from sarsa_tui.worlds.options import AXES
from sarsa_tui.worlds.world import About, World

# For each order, the axes of action, state and next state.
_PLACES = {"ass": (0, 1, 2), "sas": (1, 0, 2), "ssa": (2, 0, 1)}


def array_world(
    P: Any,
    R: Any,
    about: About,
    gamma: Any = None,
    start: Any = None,
    axes: str | None = None,
    usual_axes: str = "ass",
) -> World:
    """P has three axes, or is a list of sparse matrices. R is (S,), (S, A) or like P.

    Without `axes`, the order is the one that fits, and `usual_axes` if several do.
    """
    P, R = _stack("P", P), _stack("R", R)
    axes, about = _axes(P, R, axes, usual_axes, about)
    matrices = _by_action(P, axes)
    n_actions, n_states = len(matrices), matrices[0].shape[0]
    check_size(0, sum(int((matrix != 0).sum()) for matrix in matrices))
    cells = [matrix.nonzero() for matrix in matrices]
    state, following = (np.concatenate(index).astype(int) for index in zip(*cells, strict=True))
    action = np.repeat(np.arange(n_actions), [len(rows) for rows, _ in cells])

    if not _rewards_fit(_shape(P), _shape(R), axes):
        expected = f"({n_states},), ({n_states}, {n_actions}) or {_shape(P)}"
        raise InputError(f"R must have the shape {expected}, not {_shape(R)}")
    if _shape(R) == _shape(P):
        reward = _picked(_by_action(R, axes), cells)
    else:
        reward = _floats(R.ravel()[state] if R.size == n_states else R[state, action])

    if start is not None:
        start = _floats(start).ravel()
        start = 1.0 * (np.arange(n_states) == start) if start.size == 1 < n_states else start
        if start.shape != (n_states,):
            raise InputError(f"start must be a state, or {n_states} probabilities")
    if gamma is not None and np.size(gamma) != 1:
        raise InputError("the discount must be a single number")
    indices = [(action, state, following)[it] for it in np.argsort(_PLACES[axes])]
    rows = Transitions(
        numerals(n_states), numerals(n_actions), state, action, following,
        _picked(matrices, cells), reward,
        place=lambda row: f"entry {[int(index[row]) for index in indices]}",
    )  # fmt: skip
    gamma = None if gamma is None else np.ravel(gamma)[0]
    return world_with_defaults(rows, about, gamma=gamma, start=start)


def orders_for(shape: Sequence[int], wanted: str | None = None) -> list[str]:
    """The orders of axes that P can have, to judge by its shape."""
    allowed = [wanted] if wanted else list(AXES)
    orders = [it for it in allowed if len(shape) == 3 and len(set(_sizes(shape, it)[1:])) == 1]
    if not orders:
        axes = " or ".join(AXES[order] for order in allowed)
        raise InputError(f"P must have the axes {axes}, but its shape is {tuple(shape)}")
    for size, what in zip(_sizes(shape, orders[0]), ("actions", "states"), strict=False):
        check_count(size, what)
    return orders


def _axes(P: Any, R: Any, wanted: str | None, usual: str, about: About) -> tuple[str, About]:
    """The order of the axes. It is noted, unless the user gave it or only 'ass' fits."""
    if isinstance(P, list) or isinstance(R, list):
        if wanted not in (None, "ass"):
            raise InputError("sparse matrices come one for each action, so their axes are 'ass'")
        wanted = "ass"
    orders = sorted(orders_for(_shape(P), wanted), key=lambda order: order != usual)
    if wanted or orders == ["ass"]:
        return orders[0], about
    if len(orders) > 1:
        orders = [order for order in orders if _is_stochastic(P, order)] or orders[:1]
    taken = f"The axes of P are taken as {AXES[orders[0]]}"
    others = " or ".join(f"--axes {order} for {AXES[order]}" for order in orders[1:])
    return orders[0], about.assuming(f"{taken}; give {others}." if others else f"{taken}.")


def _is_stochastic(P: Any, order: str) -> bool:
    with np.errstate(all="ignore"):
        sums = P.sum(axis=_PLACES[order][2], dtype=float)
    return bool(((abs(sums - 1) < 0.01) | (sums == 0)).all())


def _rewards_fit(p_shape: tuple[int, ...], r_shape: tuple[int, ...], order: str) -> bool:
    actions, states, _ = _sizes(p_shape, order)
    return r_shape in (p_shape, (states, actions), (states,), (states, 1), (1, states))


def _sizes(shape: Sequence[int], order: str) -> list[int]:
    return [shape[axis] for axis in _PLACES[order]]


def _shape(stack: Any) -> tuple[int, ...]:
    return (len(stack), *stack[0].shape) if isinstance(stack, list) else stack.shape


def _by_action(stack: Any, order: str) -> Any:
    return stack if isinstance(stack, list) else stack.transpose(_PLACES[order])


def _stack(name: str, given: Any) -> Any:
    """An array of at least one axis, or a list of sparse matrices that can be indexed."""
    try:
        if len(given) and all(hasattr(matrix, "tocsr") for matrix in given):
            if len({matrix.shape for matrix in given}) == 1:
                return [matrix.tocsr() for matrix in given]
            raise ValueError
        stack = np.asarray(list(given) if getattr(given, "dtype", None) == "O" else given)
        if stack.dtype.kind in "biuf" and stack.ndim:
            return stack
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be a rectangular array of real numbers")


def _picked(matrices: Any, cells: list[tuple[Ints, Ints]]) -> Floats:
    pairs = zip(matrices, cells, strict=True)
    parts = [_floats(matrix[cell]).ravel() for matrix, cell in pairs if len(cell[0])]
    return np.concatenate([np.zeros(0), *parts])


def _floats(values: Any) -> Floats:
    try:
        with np.errstate(all="ignore"):  # what does not fit is refused later, as not finite
            return np.asarray(values, float)
    except (TypeError, ValueError):
        raise InputError("start must be a state's number, or probabilities") from None
