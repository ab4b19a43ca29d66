"""Hands numba the functions that `compiling` has marked."""

import inspect
import zlib
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from llvmlite import ir
from numba import njit
from numba.extending import intrinsic, overload

from sarsa_tui.compiling import either

Function = Callable[..., Any]

# Nothing compiled here allocates, so it can do without reference counts and their atomic updates.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).parent
_SHARED_SOURCES = ("jit.py", "agents/**/*.py", "learning/*.py")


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
    """Empties the list."""
    while marked:
        _register(*marked.pop())


def _register(function: Function, mark: str) -> None:
    @wraps(function)
    def implementation(*types: Any, **_: Any) -> Function:
        if mark == "dispatched":
            return inspect.getattr_static(types[0].instance_class, function.__name__)
        return function

    options = _OPTIONS | {"forceinline": mark != "out of line"}
    overload(function, jit_options=options, strict=False)(implementation)


@intrinsic
def _select(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        as_integers = (builder.bitcast(value, ir.IntType(64)) for value in values[1:])
        chosen = builder.select(values[0], *as_integers)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return builder.bitcast(chosen, values[1].type)

    return yes(condition, yes, yes), emit


@overload(either, jit_options=_OPTIONS | {"forceinline": True}, strict=False)
def _either(condition: Any, yes: Any, no: Any) -> Function:
    return lambda condition, yes, no: _select(condition, yes, no)
