"""Prints the table of docs/theory.md that holds predictions against runs."""

import numpy as np

from sarsa_tui.api import Run, report
from tests.theory.examples import random_world, solved

CASES = [
    ("bandit", 2e7, {"beta": 2, "eta": 0.02}),
    ("slippery-4x3", 6e7, {"beta": 3, "gamma": 0.95, "eta": 0.03}),
    *[(random_world(seed), 2e7, {"beta": 1.5, "eta": 0.1}) for seed in range(5)],
]


def miss(measured, predicted):
    return np.linalg.norm(measured - predicted) / np.linalg.norm(measured)


def misses(source, steps, **changes):
    world, settings, _ = solved(source, q0="exact", **changes)
    run = Run(world, settings)
    run.advance(int(steps))
    result = report(run)
    pairs, states = result.pairs, result.states
    shift = pairs["mean"] - pairs["exact"]
    return {
        "σ": miss(pairs["sigma"], pairs["predicted_sigma"]),
        "bias term": miss(states["bias_term"], states["predicted_bias_term"]),
        "shift": miss(shift, pairs["predicted_shift"]),
        "curvature alone": miss(shift, pairs["shift_curvature"]),
    }


if __name__ == "__main__":
    for source, steps, changes in CASES:
        found = misses(source, steps, **changes)
        print(source, changes, *(f"{name} {x:.1%}" for name, x in found.items()))
