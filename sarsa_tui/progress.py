"""A line of progress for long calls from Python, in a notebook or on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from time import monotonic

from sarsa_tui.numbers import count

Progress = Callable[[int, int, str], object]  # takes what is done, the total and their unit

_QUIET_SECONDS, _REDRAW_SECONDS = 1.0, 0.2
_BAR, _WIDTH = 20, 70


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Short calls, calls from other threads and scripts whose output is kept show nothing."""
    in_notebook = "ipykernel" in sys.modules
    stream = sys.stdout if in_notebook else sys.stderr  # a notebook shows stderr as an error
    is_watched = current_thread() is main_thread() and (in_notebook or (stream and stream.isatty()))
    due, is_shown = monotonic() + _QUIET_SECONDS, False

    def show(done: int, total: int, unit: str) -> None:
        nonlocal due, is_shown
        if is_watched and monotonic() >= due:
            due, is_shown = monotonic() + _REDRAW_SECONDS, True
            bar = "#" * min(_BAR * done // max(total, 1), _BAR)
            line = f"[{bar:<{_BAR}}] {count(done)} of {count(total)} {unit}"
            print(f"\r{line:<{_WIDTH}}", end="", file=stream, flush=True)

    try:
        yield show
    finally:
        if is_shown:
            print(f"\r{'':<{_WIDTH}}\r", end="", file=stream, flush=True)
