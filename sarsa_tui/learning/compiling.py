"""How the step loop is compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from llvmlite import ir
from numba import njit
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled here allocates, so it can do without reference counts and their atomic updates.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def entry(function: Function) -> Function:
    """Called from Python: releases the GIL, and is kept on disk between launches."""
    # numba watches only the function's own file, and would keep running an outdated callee.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += f"_{zlib.crc32(sources):x}"
    try:
        return njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the home folder can be written to
        return njit(nogil=True, **_OPTIONS)(function)


def inner(function: Function) -> Function:
    """Called only from compiled code."""
    return njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    return njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


@intrinsic
def either(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no` for 64-bit numbers, with no branch to guess at a coin toss."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = builder.select(
            values[0], *(builder.bitcast(v, ir.IntType(64)) for v in values[1:])
        )
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return builder.bitcast(chosen, values[1].type)

    return yes(condition, yes, yes), emit
