"""Arrays P and R as pymdptoolbox has them, in memory or in an .npz file."""

import math
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.assume import first_few, world_with_defaults
from sarsa_tui.worlds.build import Transitions, check_count, check_size
from sarsa_tui.worlds.formats.text import Likeness, numerals
from sarsa_tui.worlds.world import About, World

MAX_ENTRIES = 100_000_000  # of one array in a file, zeros included
_KEYS = {
    "P": ("p", "t", "transitions", "arr_0"),
    "R": ("r", "rewards", "reward", "arr_1"),
    "gamma": ("gamma", "discount"),
    "start": ("start",),
}


def likeness(head: bytes) -> Likeness:
    return Likeness.SURE if head.startswith(b"PK\x03\x04") else Likeness.NONE


def read(path: Path, about: About) -> World:
    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
            found = _arrays_in(archive)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib and numpy's parser have a dozen kinds between them
        raise InputError(f"not a readable .npz file ({error})") from None
    return array_world(about=replace(about, format="arrays (.npz)"), **found)


def _arrays_in(archive: zipfile.ZipFile) -> dict[str, Any]:
    members = {name.lower().removesuffix(".npy"): name for name in archive.namelist()}
    if "[content_types].xml" in members or "content.xml" in members:
        raise InputError("this is a workbook or a document; save the table as CSV")
    chosen = {
        key: members[name]
        for key, names in _KEYS.items()
        for name in names[::-1]
        if name in members
    }
    if not {"P", "R"} <= chosen.keys():
        raise InputError(
            f"it needs arrays called P and R, but holds {first_few(archive.namelist())}"
        )
    for key, name in chosen.items():  # by the headers alone: a small file may unpack to a vast one
        with archive.open(name) as file:
            is_first_version = npy.read_magic(file) == (1, 0)
            header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            shape, _, dtype = header(file)
        if dtype.kind not in "biuf":
            raise InputError(f"{key} must hold plain numbers; pickled objects are never loaded")
        if math.prod(shape) > MAX_ENTRIES:
            raise InputError(f"{key} of shape {shape} is past the limit of {MAX_ENTRIES:,} numbers")
        if key == "P":
            n_actions, n_states = _sizes(shape)
        elif math.prod(shape) > n_actions * n_states**2:
            raise InputError(f"{key} of shape {shape} is larger than P")
    return {key: npy.read_array(archive.open(name)) for key, name in chosen.items()}


def array_world(P: Any, R: Any, about: About, gamma: Any = None, start: Any = None) -> World:
    """P is (A, S, S), or a list of A sparse matrices. R is (S,), (S, A) or like P."""
    matrices = _stack("P", P)
    shape = (len(matrices), *(matrices[0].shape if len(matrices) else ()))
    n_actions, n_states = _sizes(shape)
    if any(matrix.shape != shape[1:] for matrix in matrices):
        raise InputError("the matrices of P must all have the same shape")
    check_size(0, sum(int((matrix != 0).sum()) for matrix in matrices))
    cells = [matrix.nonzero() for matrix in matrices]
    state, following = (np.concatenate(index).astype(int) for index in zip(*cells, strict=True))
    action = np.repeat(np.arange(n_actions), [len(rows) for rows, _ in cells])

    rewards = _stack("R", R)
    reward_shape = (len(rewards), *(rewards[0].shape if len(rewards) else ()))
    if reward_shape == shape and all(matrix.shape == shape[1:] for matrix in rewards):
        reward = _picked(rewards, cells)
    elif reward_shape in ((n_states,), (n_states, n_actions)):
        reward = _floats(rewards[(state, action)[: rewards.ndim]])
    else:
        expected = f"({n_states},), ({n_states}, {n_actions}) or {shape}"
        raise InputError(f"R must have the shape {expected}, not {reward_shape}")

    if start is not None:
        start = _floats(start)
        start = 1.0 * (np.arange(n_states) == start) if start.size == 1 < n_states else start
        if start.shape != (n_states,):
            raise InputError(f"start must be a state, or {n_states} probabilities")
    if gamma is not None and np.size(gamma) != 1:
        raise InputError("the discount must be a single number")
    rows = Transitions(
        numerals(n_states), numerals(n_actions), state, action, following,
        _picked(matrices, cells), reward,
        place=lambda row: f"entry [{action[row]}, {state[row]}, {following[row]}]",
    )  # fmt: skip
    return world_with_defaults(
        rows, about, gamma=gamma if gamma is None else gamma.item(), start=start
    )


def _sizes(shape: tuple[int, ...]) -> tuple[int, int]:
    if len(shape) != 3 or shape[1] != shape[2]:
        raise InputError(f"P must have the shape (actions, states, states), not {shape}")
    return check_count(shape[0], "actions"), check_count(shape[1], "states")


def _stack(name: str, given: Any) -> Any:
    """An array of at least one axis, or a list of sparse matrices that can be indexed."""
    try:
        if len(given) and all(hasattr(matrix, "tocsr") for matrix in given):
            return [matrix.tocsr() for matrix in given]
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
    with np.errstate(all="ignore"):  # what does not fit is refused later, as not finite
        return np.asarray(values, float)
