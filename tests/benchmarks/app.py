"""The real app in a 140×40 terminal: frames a second flat out, and the time from key to screen.

`python -m tests.benchmarks.app CHECKOUT` measures the version in that folder too.
"""

import re
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from sarsa_tui.worlds.write import to_toml
from tests.benchmarks.generated import field
from tests.benchmarks.terminal import in_terminal

SECONDS = 4
RIGHT, LEFT = "\x1b[C", "\x1b[D"
# After each painting, the app writes what it shows. Version 0.1 has no `main` screen.
_TELLING_APP = """
import time, textual.app, sarsa_tui.cli
def tell(app):
    it = getattr(app, "main", app)
    shown = it.frame.now.steps, it.frame.settings.eta, it.selection.state, time.thread_time()
    app._driver.write("<<%r %r %r %r>>" % shown)
    app._driver.flush()
textual.app.App.post_display_hook = tell
sarsa_tui.cli.main()
"""


class Painting(NamedTuple):
    steps: float
    eta: float
    state: float
    cpu: float  # of the screen's thread
    arrived: float


class Terminal:
    def __init__(self, process, output):
        self.process, self.paintings = process, []
        Thread(target=self._read, args=[output], daemon=True).start()

    def _read(self, output):
        for chunk in output:
            for told in re.findall(rb"<<([-+\d. e]+)>>", chunk):
                self.paintings.append(Painting(*map(float, told.split()), time.perf_counter()))

    def press(self, keys):
        self.process.stdin.write(keys.encode())

    def until(self, is_wanted):
        """The first painting from now on that is as wanted."""
        seen = max(len(self.paintings) - 1, 0)
        while not (found := next(filter(is_wanted, self.paintings[seen:]), None)):
            assert self.process.poll() is None, "the app has ended"
            time.sleep(0.005)
        return found

    def latency(self, keys, name):
        """The median over several presses, in milliseconds."""
        delays = []
        for key in keys * (10 // len(keys)):
            before, began = getattr(self.paintings[-1], name), time.perf_counter()
            self.press(key)
            delays.append(self.until(lambda it, b=before: getattr(it, name) != b).arrived - began)
            time.sleep(0.2)
        return 1000 * statistics.median(delays)


@contextmanager
def world_names():
    with tempfile.TemporaryDirectory() as folder:
        (large := Path(folder, "large.toml")).write_text(to_toml(field(200)), encoding="utf-8")
        yield {"12 cells": "slippery-4x3", "40,000 cells": str(large)}


def _figures(world, folder):
    with in_terminal("-c", _TELLING_APP, world, folder=folder) as (process, output):
        app = Terminal(process, output)
        app.until(lambda _: True)
        app.press("+" * 10 + " ")
        app.until(lambda it: it.steps > 2e7)
        first = len(app.paintings) - 1
        time.sleep(SECONDS)
        shown = app.paintings[first:]
        frames = len({it.steps for it in shown}) - 1 or 1
        yield "frames a second", frames / SECONDS, "≥ 25"
        yield "million steps a second", (shown[-1].steps - shown[0].steps) / SECONDS / 1e6, ""
        yield "ms of the screen's thread a frame", 1e3 * (shown[-1].cpu - shown[0].cpu) / frames, ""
        for state in ("running", "paused"):
            yield f"ms for an arrow, {state}", app.latency([RIGHT, LEFT], "state"), "≤ 67"
            yield f"ms for a change of η, {state}", app.latency("[]", "eta"), "≤ 67"
            app.press(" " if state == "running" else "")
            time.sleep(1)
        yield "ms for a step", app.latency("s", "steps"), "≤ 67"


def measure(other=None):
    with world_names() as worlds:
        for size, world in worlds.items():
            others = [it for _, it, _ in _figures(world, other)] if other else []
            for what, figure, target in list(_figures(world, None)):
                beside = f" (the other version: {others.pop(0):.1f})" if other else ""
                yield f"{size}, {what}{beside}", figure, target


if __name__ == "__main__":
    for row in measure(*sys.argv[1:]):
        print("{:<90} {:6.1f}  {}".format(*row), flush=True)
