"""Seeded runs against the predictions, as vectors over the pairs or the states."""

import numpy as np
import pytest

from sarsa_tui.analysis.sentences import theory_notes
from sarsa_tui.api import Run, open_run, report
from tests.theory.agreement import miss, misses
from tests.theory.examples import random_world, solved


@pytest.mark.parametrize("seed", [0, 1, 2, 4])
def test_softmax_fluctuates_and_shifts_as_predicted(seed):
    found = misses(random_world(seed), 2e7, beta=1.5, eta=0.1)
    assert found["σ"] < 0.15
    assert found["bias term"] < 0.15
    assert found["shift"] < 0.25 < found["curvature alone"]


def test_a_world_that_misses_at_a_large_eta_agrees_at_a_smaller_one():
    """World 3 is past the limits above, by terms of higher order in η."""
    large = misses(random_world(3), 2e7, beta=1.5, eta=0.1)
    small = misses(random_world(3), 6e7, beta=1.5, eta=0.03)
    assert small["σ"] < large["σ"] < 0.15
    assert small["bias term"] < 0.15 < large["bias term"] < 0.3
    assert small["shift"] < 0.25


def test_stable_epsilon_greedy_fluctuates_as_predicted():
    run = open_run("slippery-4x3", epsilon=0.2, eta=0.003)
    run.advance(10**8)
    pairs = report(run).pairs
    assert miss(pairs["sigma"], pairs["predicted_sigma"]) < 0.1
    assert not np.isnan([pairs["predicted_sigma"], pairs["predicted_shift"]]).any()


@pytest.mark.parametrize("which", [0, 1])
def test_a_run_is_compared_with_the_solution_that_it_is_near(which):
    world, settings, theory = solved("two-fixed-points", beta=17, eta=1e-5)
    assert len(theory.solutions) == 2
    run = Run(world, settings, q=theory.solutions[which].q)
    run.advance(2 * 10**6)
    result = report(run)
    assert result.which == which
    assert result.pairs["mean"] == pytest.approx(result.pairs["exact"], abs=0.02)
    # The upper one slowly repels the learner, so it has no steady fluctuation.
    assert (result.prediction is None) == (which == 0)


def test_a_run_that_wanders_between_solutions_is_near_neither():
    run = open_run("two-fixed-points", beta=17, eta=0.03)
    run.advance(2 * 10**6)
    result = report(run)
    assert result.which is None
    assert "2 stable solutions, and this run is near none" in " ".join(theory_notes(result))
