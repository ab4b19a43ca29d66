"""Value iteration, which large grids use, gives what policy iteration does, for little work."""

import numpy as np
import pytest
from pytest import approx

from sarsa_tui.settings import Settings
from sarsa_tui.theory import value_iteration
from sarsa_tui.theory.solve import solve
from sarsa_tui.theory.work import Work
from tests.theory.examples import open_grid, scattered_grid, winding_maze

WORLDS = {
    "open": lambda side: open_grid(side, step_reward=-1),
    "slippery": lambda side: open_grid(side, slip=0.2, step_reward=-0.04),
    "only the goal pays": lambda side: open_grid(side, slip=0.1),
    "slippery maze": lambda side: winding_maze(side, slip=0.2, step_reward=-1),
    "walls and pits": lambda side: scattered_grid(side, slip=0.2, step_reward=-0.01),
}
SETTINGS = [Settings(gamma=1), Settings(gamma=1, epsilon=0), Settings(gamma=0.99), Settings()]


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda it: f"{it.gamma}-{it.epsilon}")
@pytest.mark.parametrize("name", WORLDS)
def test_both_methods_agree(name, settings, monkeypatch):
    world = WORLDS[name](30)
    (expected,) = solve(world, settings, Work()).solutions
    monkeypatch.setattr(value_iteration, "FEWEST_STATES", 0)
    monkeypatch.setattr(value_iteration, "_most_updates", lambda states: 1e7)
    monkeypatch.setattr("sarsa_tui.theory.solve.policy_iteration", None)
    (found,) = solve(world, settings, Work()).solutions
    assert found.q == approx(expected.q, rel=1e-10, abs=1e-13, nan_ok=True)
    assert np.array_equal(found.best, expected.best)


@pytest.mark.parametrize("settings", SETTINGS[:3], ids=lambda it: f"{it.gamma}-{it.epsilon}")
@pytest.mark.parametrize("name", ["open", "slippery maze", "walls and pits"])
def test_the_work_for_each_outcome_is_small(name, settings):
    world, work = WORLDS[name](160), Work()
    assert solve(world, settings, work).solutions
    assert work.spent < 400 * len(world.next_state)


def test_the_optimal_values_of_an_open_grid_are_its_distances():
    world = open_grid(101, step_reward=-1)
    (solution,) = solve(world, Settings(gamma=1, epsilon=0), Work()).solutions
    steps = 200 - world.cells[: world.n_states].sum(axis=1)
    assert solution.value.tolist() == (1 - steps).tolist()


def test_an_agent_that_mostly_wanders_is_left_to_policy_iteration():
    world = open_grid(101)
    (solution,) = solve(world, Settings(gamma=0.9999, epsilon=1), Work()).solutions
    assert world.state_sum(solution.q) / 4 == approx(solution.value, rel=1e-9)
