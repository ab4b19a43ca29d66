"""From the command to the first frame, against an empty Textual app."""

import tempfile
import time

from tests.benchmarks.terminal import in_terminal

_EMPTY = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("quit")
Empty().run()
"""


def _seconds_to_first_frame(*arguments):
    with tempfile.TemporaryDirectory() as cold_cache:
        began = time.perf_counter()
        with in_terminal(*arguments, NUMBA_CACHE_DIR=cold_cache) as (_, output):
            next(chunk for chunk in output if b"quit" in chunk)
            return time.perf_counter() - began


def measure():
    empty, ours = (
        min(_seconds_to_first_frame(*arguments) for _ in range(7))
        for arguments in (("-c", _EMPTY), ("-m", "sarsa_tui"))
    )
    yield (
        f"First frame, cold numba cache: {ours:.2f} s ÷ an empty app's {empty:.2f}",
        ours / empty,
        "≤ 2",
    )
