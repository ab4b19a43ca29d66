"""Hands numba the functions that `compiling` has marked."""

import inspect
import zlib
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from numba import njit
from numba.extending import overload

from sarsa_tui.intrinsics import COMPILED_FORMS

Function = Callable[..., Any]

# Nothing compiled here allocates, so it can do without reference counts and their atomic updates.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).parent
_SHARED_SOURCES = ("jit.py", "intrinsics.py", "agents/**/*.py", "learning/*.py")


def cached(function: Function) -> Function:
    # numba watches only the function's own file, and would keep running an outdated callee.
    function.__qualname__ += f"_{_checksum():x}"
    try:
        compiled = njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the home folder can be written to
        return njit(nogil=True, **_OPTIONS)(function)

    def call(*arguments: Any) -> Any:
        try:
            return compiled(*arguments)
        except (EOFError, UnpicklingError):  # a cache file is empty or cut off
            compiled.recompile()
            return compiled(*arguments)

    return call


@cache
def _checksum() -> int:
    paths = sorted(path for pattern in _SHARED_SOURCES for path in _PACKAGE.glob(pattern))
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))


def register(marked: list[tuple[Function, str]]) -> None:
    """Makes the marked functions known to numba, and takes them off the list."""
    while marked:
        _register(*marked.pop())


def _register(function: Function, mark: str) -> None:
    @wraps(function)
    def implementation(*types: Any, **_: Any) -> Function:
        if mark == "dispatched":
            return inspect.getattr_static(types[0].instance_class, function.__name__)
        return COMPILED_FORMS.get(function, function)

    options = _OPTIONS | {"forceinline": mark != "out of line"}
    overload(function, jit_options=options, strict=False)(implementation)
