"""Arrays in files: numpy's .npz and .npy, and MATLAB's .mat."""

import math
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.formats.arrays import array_world, orders_for
from sarsa_tui.worlds.formats.text import Likeness, checked_file, first_few, reading
from sarsa_tui.worlds.world import About, World

MAX_ENTRIES = 100_000_000  # of one array in a file, zeros included
# The names that each array may have in a file. The earlier one wins.
_NAMES = {
    "P": ("P", "T", "transitions", "p", "t", "arr_0"),
    "R": ("R", "rewards", "reward", "r", "arr_1"),
    "gamma": ("gamma", "discount"),
    "start": ("start",),
}

_Shapes = Mapping[str, tuple[int, ...]]


def numpy_likeness(head: bytes) -> Likeness:
    return Likeness.SURE if head.startswith((b"PK\x03\x04", npy.MAGIC_PREFIX)) else Likeness.NONE


def matlab_likeness(head: bytes) -> Likeness:
    is_matlab = head.startswith(b"MATLAB ") and head[126:128] in (b"IM", b"MI")
    return Likeness.SURE if is_matlab else Likeness.NONE


def read_numpy(
    path: Path, about: About, axes: str | None = None, rewards: str | None = None
) -> World:
    with path.open("rb") as file:
        is_single = file.read(len(npy.MAGIC_PREFIX)) == npy.MAGIC_PREFIX
    if is_single:
        return _read_npy(path, replace(about, format="arrays (.npy)"), axes, rewards)
    if rewards:
        raise InputError("an .npz file holds its own rewards, R, so --rewards cannot give them")
    with _unreadable(".npz"), zipfile.ZipFile(path) as archive:
        members = {name.removesuffix(".npy"): name for name in archive.namelist()}
        if members.keys() & {"[Content_Types].xml", "content.xml"}:
            raise InputError("this is a workbook or a document; save the table as CSV")
        wanted = _with_known_names(members)
        shapes = {name: _header(archive.open(members[name]))[0] for name in wanted}
        chosen, about = _chosen(shapes, list(members), replace(about, format="arrays (.npz)"))
        orders_for(shapes[chosen["P"]], axes)
        for part, name in chosen.items():
            if math.prod(shapes[name]) > math.prod(shapes[chosen["P"]]):
                raise InputError(f"{part} of shape {shapes[name]} is larger than P")
        found: dict[str, Any] = {
            part: _array(part, archive.open(members[name])) for part, name in chosen.items()
        }
    return array_world(about=about, axes=axes, **found)


def _read_npy(path: Path, about: About, axes: str | None, rewards: str | None) -> World:
    if not rewards:
        raise InputError(
            "an .npy file holds one array, but a world needs P and R: give R's file with "
            "--rewards FILE, or save both with np.savez('model.npz', P=P, R=R)"
        )
    with _unreadable(".npy"), path.open("rb") as file:
        P = _array("P", file)
    with reading(rewards), checked_file(rewards).open("rb") as file, _unreadable(".npy"):
        R = _array("R", file)
    return array_world(P, R, about, axes=axes)


def read_matlab(path: Path, about: About, axes: str | None = None) -> World:
    from scipy import io

    with _unreadable(".mat"), path.open("rb") as file:
        if io.matlab.matfile_version(file)[0] > 1:
            raise InputError("MATLAB's version 7.3 is not read: save('model.mat', 'P', 'R', '-v7')")
        shapes = {name: shape for name, shape, _ in io.whosmat(file)}
        known = {name: shapes[name] for name in _with_known_names(shapes)}
        chosen, about = _chosen(known, list(shapes), replace(about, format="arrays (.mat)"))
        for part, name in chosen.items():
            _check_entries(part, shapes[name])
        stored = io.loadmat(file, variable_names=list(chosen.values()))
        found = {part: _from_matlab(stored[name]) for part, name in chosen.items()}
        if isinstance(found["P"], list):  # a cell array, with a matrix for each action
            axes = axes or "ass"
        elif found["P"].ndim == 2:  # MATLAB drops a last axis of length 1
            found["P"] = found["P"][..., None]
            if np.shape(found["R"]) == found["P"].shape[:2]:
                found["R"] = found["R"][..., None]
        if np.size(found.get("start", ())) == 1:
            found["start"] = found["start"] - 1.0
    about = about.assuming("States and actions are numbered from 0, not from 1.")
    return array_world(about=about, axes=axes, usual_axes="ssa", **found)


def _from_matlab(value: Any) -> Any:
    if hasattr(value, "toarray"):
        return value.toarray()
    return list(value.ravel()) if value.dtype == object else value


@contextmanager
def _unreadable(suffix: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib and the parsers have a dozen kinds between them
        raise InputError(f"not a readable {suffix} file ({error})") from None


def _with_known_names(arrays: Mapping[str, Any]) -> list[str]:
    known = {name.lower() for names in _NAMES.values() for name in names}
    return [name for name in arrays if name.lower() in known]


def _chosen(shapes: _Shapes, every: list[str], about: About) -> tuple[dict[str, str], About]:
    """The file's names for P, R, gamma and start. The arrays that are left out are noted."""
    chosen = {}
    for part, names in _NAMES.items():
        found = [
            it for name in names for it in shapes if name in (it, it.lower() if it[1:] else it)
        ]
        if part in ("P", "R"):  # p may be a single chance, and T a horizon
            found.sort(key=lambda name: math.prod(shapes[name]) == 1)
        if part == "P":
            found.sort(key=lambda name: len(shapes[name]) != 3)
        if found:
            chosen[part] = found[0]
    if not {"P", "R"} <= chosen.keys():
        raise InputError(f"it needs arrays called P and R, but holds {first_few(every) or 'none'}")
    if unused := [name for name in every if name not in chosen.values()]:
        used = f"The model is read from {chosen['P']} and {chosen['R']}"
        about = about.assuming(f"{used}; left out: {first_few(unused)}.")
    return chosen, about


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    is_first_version = npy.read_magic(file) == (1, 0)
    read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read(file)
    return shape, dtype


def _array(part: str, file: IO[bytes]) -> np.ndarray:
    """The header is checked first, since a small file may unpack to a vast one."""
    shape, dtype = _header(file)
    if dtype.kind not in "biuf":
        raise InputError(f"{part} must hold plain numbers; pickled objects are never loaded")
    _check_entries(part, shape)
    file.seek(0)
    return npy.read_array(file)


def _check_entries(part: str, shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MAX_ENTRIES:
        raise InputError(f"{part} of shape {shape} is past the limit of {MAX_ENTRIES:,} numbers")
