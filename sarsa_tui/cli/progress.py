"""A progress bar on stderr, for long jobs on a terminal only."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from sarsa_tui.numbers import count

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int, str], None]]:
    """Yields a function of (done, total, unit). A terminal that closes does not stop the job."""
    bar: Progress | None = None
    due = time.monotonic() + _QUIET_SECONDS

    def show(done: int, total: int, unit: str) -> None:
        nonlocal bar, due
        if time.monotonic() < due or not sys.stderr.isatty():
            return
        due = time.monotonic() + _REDRAW_SECONDS
        with suppress(OSError):
            bar = bar or _started_bar()
            text = f"{count(done)} {unit}"
            bar.update(bar.task_ids[0], completed=done, total=total, description=text, refresh=True)

    try:
        yield show
    finally:
        if bar:
            with suppress(OSError):
                bar.stop()


def _started_bar() -> Progress:
    from rich.console import Console  # here, so that a short job does not wait for the import
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
    bar.start()
    bar.add_task("")
    bar.console.show_cursor()  # or a kill would leave it hidden
    return bar
