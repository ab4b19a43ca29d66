"""The exact solution against plain sparse solves, and predicted σ against a dense solver."""

import time
from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import solve_continuous_lyapunov
from scipy.sparse import eye_array
from scipy.sparse.linalg import spsolve

from sarsa_tui.settings import Settings
from sarsa_tui.theory.linear import by_state, transitions
from sarsa_tui.theory.linearised import linearise
from sarsa_tui.theory.predict import predict
from sarsa_tui.theory.solve import solve
from tests.theory.examples import open_grid

SETTINGS = Settings(gamma=0.99, epsilon=0.2, start="anywhere")


def measure() -> Iterator[tuple[str, float, str]]:
    yield from _exact_solution()
    yield _predicted_sigma()


def _exact_solution() -> Iterator[tuple[str, float, str]]:
    world = open_grid(100, slip=0.2, step_reward=-0.04)
    flow = by_state(world, np.full(world.n_pairs, 0.25)) @ transitions(world)
    matrix = (eye_array(world.n_states) - SETTINGS.gamma * flow).tocsc()
    one_solve = _seconds(lambda: spsolve(matrix, np.ones(world.n_states)), 5)
    for settings in (SETTINGS, SETTINGS.changed({"beta": 3})):
        ours = _seconds(lambda settings=settings: solve(world, settings).solutions[0], 3)
        what = f"exact solution, 10,000 states, {settings.policy} / one sparse solve"
        yield what, ours / one_solve, "at most 30"


def _predicted_sigma() -> tuple[str, float, str]:
    world = open_grid(23, slip=0.2, step_reward=-0.04)
    theory = solve(world, SETTINGS)
    near = linearise(world, SETTINGS, theory.solutions[0])
    drift = near.d[:, None] * near.drift(np.eye(len(near.d)))
    noise = -SETTINGS.eta * np.diag(near.d * near.v)
    ours = _seconds(lambda: predict(world, SETTINGS, theory).predictions[0].sigma, 1)
    dense = _seconds(lambda: solve_continuous_lyapunov(drift, noise), 1)
    what = f"all predictions, {world.n_pairs:,} pairs / scipy's dense Lyapunov solver"
    return what, ours / dense, "under 0.5"


def _seconds(job: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)
