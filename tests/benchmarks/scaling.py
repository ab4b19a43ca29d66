"""What ten times the cells, or ten times the steps, cost in processor time and memory."""

import os
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import sarsa_tui
from sarsa_tui.analysis.report import make_report
from sarsa_tui.theory.compute import compute_theory
from tests.benchmarks.theory import open_maze

SIDES = (100, 316, 1000)
STEPS = 10**6


def measure():
    with tempfile.TemporaryDirectory() as folder:
        mazes = [open_maze(Path(folder), side, side) for side in SIDES]
        warm_up = open_maze(Path(folder), 101, 101)
        # numpy asks for huge pages for large arrays, and a virtual machine is slow to give them.
        times = {"time": _times(warm_up, mazes, huge_pages="1")}
        times["time without huge pages"] = _times(warm_up, mazes, huge_pages="0")
        _costs(warm_up)
        peaks = [_traced(_costs, maze) for maze in mazes]
    for index, side in enumerate(SIDES[1:]):
        sizes = f"{side}×{side} / {SIDES[index]}×{SIDES[index]}"
        for kind, costs in (*times.items(), ("memory", peaks)):
            for stage, cost in costs[index + 1].items():
                yield f"{kind}, {stage}, {sizes}", cost / costs[index][stage], "about 10 at most"
    few, many = (_traced(_peak_of_run, steps) for steps in (10**7, 10**8))
    yield "memory, 1e8 steps / 1e7 steps", many / few, "about 1"


def _costs(maze):
    """Each stage's time; or while memory is traced, the peak up to its end."""
    costs, began = {}, time.process_time()

    def finished(stage):
        nonlocal began
        costs[stage] = tracemalloc.get_traced_memory()[1] or time.process_time() - began
        began = time.process_time()

    world = sarsa_tui.load_world(maze)
    finished("load")
    run = sarsa_tui.Run(world, world.about.settings)
    run.advance(1)
    finished("first step")
    run.advance(STEPS)
    began = time.process_time()
    theory = compute_theory(world, run.settings, steps=STEPS)
    assert theory.solutions
    finished("Q°")
    report = make_report(run, theory)
    assert all((report.summary, report.states, report.pairs))
    finished("report")
    return costs


def _times(warm_up, mazes, huge_pages):
    """Each in a fresh process, or only the largest maze would pay for new pages of memory."""
    with (
        patch.dict(os.environ, NUMPY_MADVISE_HUGEPAGE=huge_pages),
        ProcessPoolExecutor(1, max_tasks_per_child=1) as pool,
    ):
        return [_least(list(pool.map(_warm_costs, [warm_up] * 2, [it] * 2))) for it in mazes]


def _warm_costs(warm_up, maze):
    _costs(warm_up)  # imports, and loads the compiled code
    return _costs(maze)


def _least(tries):
    return {stage: min(costs[stage] for costs in tries) for stage in tries[0]}


def _peak_of_run(steps):
    sarsa_tui.run("cliff", steps=steps)
    return tracemalloc.get_traced_memory()[1]


def _traced(job, argument):
    tracemalloc.start()
    result = job(argument)
    tracemalloc.stop()
    return result


if __name__ == "__main__":
    for what, ratio, target in measure():
        print(f"{what:<78} {ratio:>9,.2f}  {target}", flush=True)
