"""How the time and memory to load a file grow, and how tables compare with the csv module."""

import csv
import math
import resource
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from sarsa_tui.worlds.formats.steps import read_steps
from sarsa_tui.worlds.load import load_world
from tests.worlds.support import WRITERS, random_rows

# The larger size of each kind: cells of a grid, or transitions of a model.
SIZES = {"maze": 10**6, "lake": 10**6, "csv": 10**6, "npz": 10**6}
SIZES |= dict.fromkeys(("cs747", "cassandra", "json", "toml"), 200_000)
LINEAR = "about 10, which is linear"


def measure() -> Iterator[tuple[str, float, str]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "file"
        for kind, size in SIZES.items():
            small, large = (_cost(path, _content(kind, count)) for count in (size // 10, size))
            unit = "cells" if kind in ("maze", "lake") else "transitions"
            growth = f"{kind}, {size:,} {unit} against a tenth"
            yield f"load time, {growth}", large[0] / small[0], LINEAR
            yield f"load memory, {growth}", large[1] / small[1], LINEAR
            if kind == "csv":
                yield "a CSV world against csv.reader", _against_csv(load_world, path), "at most 5"
        step = '"{},3",right,-0.04,"{},4",False,up,0.05\n'
        rows = (step.format(row % 19, row % 17) for row in range(10**6))
        path.write_text("state,action,reward,next_state,done,next_action,eta\n" + "".join(rows))
        yield "a million steps against csv.reader", _against_csv(read_steps, path), "at most 3"


def _content(kind: str, size: int) -> bytes:
    if kind in ("maze", "lake"):
        side, floor = math.isqrt(size), b"." if kind == "maze" else b"F"
        return b"S" + b"\n".join([floor * side] * side)[1:-1] + b"G"
    if kind == "npz":  # dense, or the file would grow faster than its transitions
        states = math.isqrt(size // 4)
        return WRITERS[kind](random_rows(0, states, 4, states))
    return WRITERS[kind](random_rows(0, size // 20, 4, 5))


def _cost(path: Path, content: bytes) -> tuple[float, int]:
    """Seconds and memory, in a new process, which has no freed memory to use again."""
    path.write_bytes(content)
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_load, path).result()


def _load(path: Path) -> tuple[float, int]:
    import_module("scipy.sparse.csgraph")  # only large worlds need it
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    seconds = _seconds(load_world, path)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before


def _against_csv(read: Callable[[Path], object], path: Path) -> float:
    ours, theirs = (min(_seconds(job, path) for _ in range(3)) for job in (read, _iterate))
    return ours / theirs


def _iterate(path: Path) -> None:
    with path.open(newline="", encoding="utf-8") as file:
        deque(csv.reader(file), maxlen=0)


def _seconds(job: Callable[[Path], object], path: Path) -> float:
    before = time.process_time()
    job(path)
    return time.process_time() - before


if __name__ == "__main__":
    for what, ratio, target in measure():
        print(f"{what:<78} {ratio:>9,.2f}  {target}", flush=True)
