"""A line that shows that a long call is still working, in a notebook or on a terminal.

Short calls, calls from other threads and scripts whose output is kept show nothing.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread, current_thread, main_thread
from time import monotonic
from typing import TextIO

from sarsa_tui.errors import printable
from sarsa_tui.numbers import count

Progress = Callable[[int, int, str], object]  # takes what is done, the total and their unit

_QUIET_SECONDS, _REDRAW_SECONDS = 1.0, 0.2
_BAR, _WIDTH = 20, 70


@contextmanager
def progress_line() -> Iterator[Progress]:
    """For a job that reports how far it is."""
    with _status_line() as write:

        def show(done: int, total: int, unit: str) -> None:
            bar = "#" * min(_BAR * done // max(total, 1), _BAR)
            write(f"[{bar:<{_BAR}}] {count(done)} of {count(total)} {unit}")

        yield show


@contextmanager
def busy(doing: str) -> Iterator[None]:
    """For a job that cannot tell how far it is. A thread counts the seconds."""
    if not _watched_stream():
        yield
        return
    began, finished = monotonic(), Event()

    def count_seconds() -> None:
        while not finished.wait(_REDRAW_SECONDS):
            write(f"{printable(doing)[: _WIDTH - 10]}… {monotonic() - began:.0f} s")

    with _status_line() as write:
        (thread := Thread(target=count_seconds, daemon=True)).start()
        try:
            yield
        finally:
            finished.set()
            thread.join()


@contextmanager
def _status_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that writes over the line. At the end the line is wiped."""
    stream, due, is_shown = _watched_stream(), monotonic() + _QUIET_SECONDS, False

    def overwrite(line: str) -> None:
        with suppress(OSError):  # a terminal that closes does not stop the job
            print(f"\r{line}", end="", file=stream, flush=True)

    def write(line: str) -> None:
        nonlocal due, is_shown
        if stream and monotonic() >= due:
            due, is_shown = monotonic() + _REDRAW_SECONDS, True
            overwrite(line.ljust(_WIDTH))

    try:
        yield write
    finally:
        if is_shown:
            overwrite(" " * _WIDTH + "\r")


def _watched_stream() -> TextIO | None:
    if current_thread() is not main_thread():
        return None
    if "ipykernel" in sys.modules:
        return sys.stdout  # a notebook shows stderr as an error
    return sys.stderr if sys.stderr and sys.stderr.isatty() else None
