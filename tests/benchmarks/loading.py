"""How the time and memory to load a file grow, and how a CSV compares with the csv module."""

import csv
import math
import tempfile
import time
import tracemalloc
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from sarsa_tui.worlds.load import load_world
from tests.worlds.support import WRITERS, random_rows

SIZES = (100_000, 1_000_000)
LINEAR = "about 10, which is linear"


def measure() -> Iterator[tuple[str, float, str]]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = paths = [Path(folder) / str(size) for size in SIZES]
        for kind in ("csv", "cs747", "cassandra", "toml", "npz", "grid"):
            for path, size in zip(paths, SIZES, strict=True):
                path.write_bytes(_content(kind, size))
            seconds = _seconds(load_world, large)
            growth = f"{kind}, 1 M against 100 k transitions"
            yield f"load time, {growth}", seconds / _seconds(load_world, small), LINEAR
            yield f"load memory, {growth}", _peak(large) / _peak(small), LINEAR
            if kind == "csv":
                yield (
                    "CSV load against csv.reader",
                    seconds / _seconds(_iterate, large),
                    "at most 5",
                )


def _content(kind: str, size: int) -> bytes:
    if kind == "grid":
        side = math.isqrt(size // 12)  # four actions, each with three outcomes
        return b"S" + b"\n".join([b"F" * side] * side)[1:-1] + b"G"
    if kind == "npz":  # dense, or the file would grow faster than its transitions
        states = math.isqrt(size // 4)
        return WRITERS[kind](random_rows(0, states, 4, states))
    return WRITERS[kind](random_rows(0, size // 20, 4, 5))


def _iterate(path: Path) -> None:
    with path.open(newline="", encoding="utf-8") as file:
        deque(csv.reader(file), maxlen=0)


def _seconds(job: Callable[[Path], object], path: Path) -> float:
    """The best of as many runs as fit in three seconds of processor time."""
    times: list[float] = []
    while sum(times) < 3:
        before = time.process_time()
        job(path)
        times.append(time.process_time() - before)
    return min(times)


def _peak(path: Path) -> int:
    """Tracing slows the readers severalfold, which makes this the long part of the benchmark."""
    tracemalloc.start()
    load_world(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
