"""Replaying a million steps, against reading them with Python's csv module."""

import csv
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

import sarsa_tui
from tests.benchmarks.generated import field
from tests.benchmarks.loop import best_seconds


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        deque(csv.reader(file), maxlen=0)


def ratios(world, path):
    run = sarsa_tui.open_run(world)
    run.advance(1e6)
    writing = best_seconds(lambda: sarsa_tui.save_log(run, path), tries=1)
    reading = best_seconds(lambda: read(path))
    name = run.world.about.name
    yield f"Writing the log of {name} ÷ reading it with csv", writing / reading, ""
    replaying = best_seconds(lambda: sarsa_tui.replay(path, world=world))
    yield f"Replaying it ({replaying:.1f} s)", replaying / reading, "≤ 5"

    with path.open(encoding="utf-8", newline="") as file:
        rows = [row[1:7] for row in csv.reader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    reading = best_seconds(lambda: read(path))
    replaying = best_seconds(lambda: sarsa_tui.replay(path))
    yield f"Six of its columns, without a world ({replaying:.1f} s)", replaying / reading, "≤ 5"
    line = [sys.executable, "-m", "sarsa_tui", "replay", path]
    whole = best_seconds(lambda: subprocess.check_output(line), tries=2)
    yield f"The same as a whole process ({whole:.1f} s)", whole / reading, ""


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for world in ("slippery-4x3", field(100)):
            yield from ratios(world, Path(folder, "log.csv"))
