"""What the theory adds to a run, and the exact values and predictions against scipy's solvers.

Times are processor times, apart from the wait after a ctrl+c.
"""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.linalg import solve_continuous_lyapunov
from scipy.sparse import eye_array
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import spsolve

from sarsa_tui.settings import Settings
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.theory.linear import by_state, transitions
from sarsa_tui.theory.linearised import linearise
from sarsa_tui.theory.solve import solve
from sarsa_tui.theory.work import Work
from tests.theory.examples import open_grid, scattered_grid, winding_maze

SETTINGS = Settings(gamma=0.99, epsilon=0.2, start="anywhere")

_COMMAND = "from sarsa_tui.cli import main; main()"
_START_AND_LOAD = """
import gc, sys
from sarsa_tui.learning.opening import open_run
open_run(sys.argv[1], **dict(zip((it[2:] for it in sys.argv[2::2]), sys.argv[3::2]))).advance(1)
gc.freeze()  # as the command does
"""
# Every figure of the JSON is computed, but not turned into text.
_WITHOUT_PRINTING = f"""
import sarsa_tui.cli.tables
sarsa_tui.cli.tables.print_json = lambda report: (report.summary, report.states, report.pairs)
{_COMMAND}
"""


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield from _commands(Path(folder))
    yield from _against_shortest_paths()
    yield _smooth_policy()
    yield from _predictions()


def open_maze(folder, rows, columns):
    """A text file, with the start and the goal in opposite corners."""
    path = folder / f"{rows}x{columns}.txt"
    path.write_text("S" + "\n".join(["." * columns] * rows)[1:-1] + "G\n")
    return path


def seconds(job, repeats=3):
    def once():
        began = time.process_time()
        job()
        return time.process_time() - began

    return min(once() for _ in range(repeats))


def _child_seconds(program, *words, repeats=3):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def once():
        before, line = used(), [sys.executable, "-c", program, *words]
        subprocess.run(line, stdout=subprocess.DEVNULL, check=True)
        return used() - before

    return min(once() for _ in range(repeats))


def _commands(folder):
    short = "--steps", "1000"
    grid, cliff = (
        _child_seconds(_COMMAND, "run", it, *short) for it in (open_maze(folder, 28, 29), "cliff")
    )
    yield "run --steps 1000, 812 cells / cliff", grid / cliff, "under 2"
    for side, options in ((316, ""), (316, "--slip 0.2"), (316, "--beta 3"), (1000, "")):
        words, repeats = [open_maze(folder, side, side), *options.split()], 1 + (side < 1000)
        loading = _child_seconds(_START_AND_LOAD, *words, repeats=repeats)
        ours = _child_seconds(_WITHOUT_PRINTING, "run", *words, *short, "--json", repeats=repeats)
        what = " ".join(["run --json", *options.split(), f"on {side}×{side}, printing aside"])
        yield f"{what} / start-up and loading", ours / loading, "at most 3"
    waited = _wait_after_ctrl_c(open_maze(folder, 316, 316), learning_seconds=5)
    yield "seconds from ctrl+c to the end of the report, 316×316 maze", waited, "under 1"


def _wait_after_ctrl_c(maze, learning_seconds):
    line = [sys.executable, "-c", _COMMAND, "run", maze, "--steps", "1e15"]
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=theirs, env=environment) as job:
        os.read(ours, 1)  # the progress bar has appeared
        due = time.monotonic() + learning_seconds
        while time.monotonic() < due:
            os.read(ours, 10_000)  # or a full terminal would hold up the run
        job.send_signal(signal.SIGINT)
        began = time.perf_counter()
        assert b"steps" in job.communicate()[0]
        return time.perf_counter() - began


def _against_shortest_paths():
    cases = {
        "open": (open_grid(316, step_reward=-1), 1),
        "winding": (winding_maze(316, step_reward=-1), 1),
        "slippery winding": (winding_maze(316, slip=0.2, step_reward=-1), 0.99),
        "slippery scattered": (scattered_grid(316, slip=0.2, step_reward=-0.01), 0.99),
    }
    for name, (world, gamma) in cases.items():
        ours = seconds(lambda w=world, g=gamma: solve(w, Settings(gamma=g), Work()).solutions[0])
        search = seconds(lambda w=world: dijkstra(_uniform_flow(w).T, indices=0))
        yield f"Q°, {name} 316×316 maze / scipy's Dijkstra search", ours / search, "about 10"


def _uniform_flow(world):
    return by_state(world, np.full(world.n_pairs, 0.25)) @ transitions(world)


def _smooth_policy():
    world = open_grid(100, slip=0.2, step_reward=-0.04)
    matrix = (eye_array(world.n_states) - SETTINGS.gamma * _uniform_flow(world)).tocsc()
    one_solve = seconds(lambda: spsolve(matrix, np.ones(world.n_states)))
    ours = seconds(lambda: solve(world, SETTINGS.changed({"beta": 3}), Work()).solutions[0])
    return "Q°, softmax, 10,000 states / one sparse solve", ours / one_solve, "at most 30"


def _predictions():
    world = open_grid(20, slip=0.2, step_reward=-0.04)
    near = linearise(world, SETTINGS, solve(world, SETTINGS, Work()).solutions[0], Work())
    drift = near.d[:, None] * near.drift(np.eye(len(near.d)))
    dense = seconds(lambda: solve_continuous_lyapunov(drift, -np.diag(near.d * near.v)), 1)
    first = seconds(lambda: compute_theory(world, SETTINGS).predictions[0].sigma, 1)
    again = seconds(lambda: compute_theory(world, replace(SETTINGS, eta=0.01)), 1)
    what = f"all predictions, {world.n_pairs:,} pairs / scipy's dense Lyapunov solver"
    yield what, first / dense, "under 0.5"
    yield "the first predictions / those for another η", first / again, "over 100"


if __name__ == "__main__":
    for what, ratio, target in measure():
        print(f"{what:<78} {ratio:>9,.2f}  {target}", flush=True)
