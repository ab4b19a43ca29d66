"""Stopping a long command: ctrl+c, a `kill` (SIGTERM) and a closed terminal (SIGHUP) act alike."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

import click


class Interruption:
    """Within it, a signal ends the program at once until `defer` says that there is work to keep.

    Python's own handler would hold a ctrl+c back while numba compiles or scipy solves.
    """

    def __init__(self) -> None:
        self._received = 0  # the first signal's number
        self._on_request: Callable[[], object] | None = None
        self._is_shielded = False
        self._usual: dict[int, Any] = {}

    def __enter__(self) -> Self:
        self._usual = {number: signal.signal(number, signal.SIG_DFL) for number in _stop_signals()}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._usual.items():
            signal.signal(number, handler)

    def defer(self, on_request: Callable[[], object] | None = None) -> None:
        """From now on a signal only asks to stop. A second ctrl+c still ends the program."""
        self._on_request = on_request
        if not self._received:
            for number in self._usual:
                signal.signal(number, self._handle)

    def requested(self) -> bool:
        return self._received > 0

    @contextmanager
    def shielded(self) -> Iterator[None]:
        """For writing files: not even a second ctrl+c ends the program."""
        self._is_shielded = True
        for number in self._usual:
            signal.signal(number, self._handle)
        try:
            yield
        finally:
            self._is_shielded = False
            if self._received:
                signal.signal(signal.SIGINT, signal.SIG_DFL)

    def exit_if_requested(self, how_far: str) -> None:
        if self._received:
            warn(f"Interrupted {how_far}.")
            sys.exit(128 + self._received)

    def _handle(self, number: int, _: object) -> None:
        # Only ctrl+c is meant when it comes again: a logout sends the others several times.
        if not self._is_shielded:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        if not self._received:
            self._received = number
            if self._on_request:
                self._on_request()


def warn(message: str) -> None:
    """Prints to stderr, unless the terminal is gone."""
    with suppress(OSError):
        click.echo(message, err=True)


def _stop_signals() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    # Windows has no SIGHUP, and under nohup it must stay ignored.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    return numbers
