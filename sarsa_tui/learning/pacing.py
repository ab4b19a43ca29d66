"""Cuts a job into calls of about 0.1 s, since a compiled call cannot be interrupted."""

from collections.abc import Iterator
from time import monotonic

_SECONDS, _GROWTH = 0.1, 8


def call_sizes(size: int, most: int) -> Iterator[int]:
    """Each follows from the last one's time: with traces, a step can cost 1,000 plain ones."""
    while True:
        began = monotonic()
        yield size
        seconds = max(monotonic() - began, _SECONDS / _GROWTH)
        size = min(max(int(size * _SECONDS / seconds), 1), most)
