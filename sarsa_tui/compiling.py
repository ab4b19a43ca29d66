"""Marks for the functions that numba compiles. numba is not imported until one is called."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

SCRATCH_LENGTH = 256

# What was marked since `jit` last looked, each with the name of its mark.
marked: list[tuple[Callable[..., Any], str]] = []
_preparing = Lock()


def entry(function: Function) -> Function:
    """Called from Python. It releases the GIL, and its machine code is kept on disk."""
    compiled = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        from sarsa_tui import jit

        with _preparing:
            jit.register(marked)
            compiled = compiled or jit.cached(function)
        return compiled(*arguments)

    return cast(Function, call)


def inlined(function: Function) -> Function:
    """Called from compiled code, and merged into its caller."""
    marked.append((function, "inlined"))
    return function


def out_of_line(function: Function) -> Function:
    """Called from compiled code, but seldom: merging it would only crowd the caller."""
    marked.append((function, "out of line"))
    return function


def dispatched(function: Function) -> Function:
    """Stands for the method of the same name of its first argument, a NamedTuple.

    The method is chosen while compiling, so the call costs nothing.
    """
    marked.append((function, "dispatched"))
    return function


@inlined
def either(condition: Any, yes: Any, no: Any) -> Any:
    """Chooses between two 64-bit numbers of one type. Compiled, it takes no branch."""
    return yes if condition else no


@inlined
def rarely(condition: Any) -> Any:
    """The condition. Compiled, the code that it guards is kept out of the way."""
    return condition


@inlined
def prefetch(array: Any, index: Any) -> None:
    """Compiled, it starts to load this entry into the processor's cache."""


def scratch(dtype: Any) -> Any:
    """SCRATCH_LENGTH unset numbers, which last until the compiled caller returns."""
    raise NotImplementedError("only compiled code can call this")
