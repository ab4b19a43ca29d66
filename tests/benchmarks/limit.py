"""How long `limit` takes, as a ratio to a run of 10⁸ steps. Both are whole commands."""

import os
import subprocess
import sys
import time


def seconds(*words):
    """The best of three, on the clock and of the processor. The first call fills the cache."""
    times = []
    for _ in range(3):
        began, used = time.perf_counter(), os.times().children_user
        subprocess.run([sys.executable, "-m", "sarsa_tui", *words], check=True, capture_output=True)
        times.append((time.perf_counter() - began, os.times().children_user - used))
    return [min(column) for column in zip(*times, strict=True)]


def measure():
    run, limit = seconds("run", "slippery-4x3", "--steps", "1e8"), seconds("limit", "slippery-4x3")
    for kind, ours, base in zip(("clock", "processor"), limit, run, strict=True):
        yield f"{kind}: limit {ours:.2f} s ÷ run {base:.2f} s", ours / base, "≤ 3"
