"""ctrl+c during a long command."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 128 + signal.SIGINT  # the exit status


@contextmanager
def ending_at_once() -> Iterator[None]:
    """Python would hold a ctrl+c back while numba compiles or scipy solves."""
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
