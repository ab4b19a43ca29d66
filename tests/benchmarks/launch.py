"""From the command to the first frame, against an empty Textual app.

`python -m tests.benchmarks.launch CHECKOUT` also sets it against the version in that folder.
"""

import sys
import tempfile
import time

from tests.benchmarks.app import world_names
from tests.benchmarks.terminal import in_terminal

_EMPTY = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("·")
Empty().run()
"""


def _seconds_to_first_frame(*arguments, folder=None):
    with tempfile.TemporaryDirectory() as cold_cache:
        began = time.perf_counter()
        with in_terminal(*arguments, folder=folder, NUMBA_CACHE_DIR=cold_cache) as (_, output):
            next(chunk for chunk in output if "·".encode() in chunk)  # in the drawn world
            return time.perf_counter() - began


def _ratio(arguments, other_arguments, other_folder=None):
    """Of the quickest launches, taken in turns."""
    times = [
        (
            _seconds_to_first_frame(*arguments),
            _seconds_to_first_frame(*other_arguments, folder=other_folder),
        )
        for _ in range(7)
    ]
    ours, other = map(min, zip(*times, strict=True))
    return f"{ours:.2f} s ÷ {other:.2f} s", ours / other


def measure(other=None):
    times, ratio = _ratio(("-m", "sarsa_tui"), ("-c", _EMPTY))
    yield f"First frame, cold numba cache, against an empty app: {times}", ratio, "≤ 2"
    if other:
        with world_names() as worlds:
            for size, world in worlds.items():
                times, ratio = _ratio(*[("-m", "sarsa_tui", world)] * 2, other)
                yield f"{size}, first frame, against the other version: {times}", ratio, "≤ 1"


if __name__ == "__main__":
    for row in measure(*sys.argv[1:]):
        print("{:<90} {:.2f}  {}".format(*row))
