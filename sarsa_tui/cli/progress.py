"""A progress bar on stderr, for long jobs on a terminal only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from sarsa_tui.numbers import count

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int, str], None]]:
    """Yields a function of (done, total, unit)."""
    bar = Progress(console=Console(stderr=True), transient=True)
    task, began = bar.add_task(""), time.monotonic()

    def show(done: int, total: int, unit: str) -> None:
        bar.update(task, completed=done, total=total, description=f"{count(done)} {unit}")
        if (
            time.monotonic() - began > _QUIET_SECONDS
            and sys.stderr.isatty()
            and not bar.live.is_started
        ):
            bar.start()
            bar.console.show_cursor()  # or a kill would leave it hidden

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
