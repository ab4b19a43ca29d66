"""Cuts a job into calls of about 0.1 s, since a compiled call cannot be interrupted."""

from collections.abc import Iterator
from time import monotonic

LONGEST_CALL = 1 << 22  # steps; a longer `Run.advance` shows a progress line of its own
_SECONDS, _GROWTH = 0.1, 8


def call_sizes(size: int, most: int = LONGEST_CALL) -> Iterator[int]:
    """Each size is set by how long the last call took, since steps differ 1,000-fold in cost."""
    while True:
        began = monotonic()
        yield size
        seconds = max(monotonic() - began, _SECONDS / _GROWTH)
        size = min(max(int(size * _SECONDS / seconds), 1), most)
