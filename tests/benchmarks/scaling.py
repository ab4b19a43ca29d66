"""What ten times the cells, or ten times the steps, cost in processor time and memory."""

import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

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
        # A fresh process for each, or only the largest would pay for new pages of memory.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            times = [_least(list(pool.map(_times, [warm_up] * 3, [it] * 3))) for it in mazes]
        _costs(warm_up)
        peaks = [_traced(_costs, maze) for maze in mazes]
    for index, side in enumerate(SIDES[1:]):
        sizes = f"{side}×{side} / {SIDES[index]}×{SIDES[index]}"
        for kind, costs in (("time", times), ("memory", peaks)):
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


def _times(warm_up, maze):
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
