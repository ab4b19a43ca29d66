import numpy as np
import pytest
from pytest import approx

import sarsa_tui
from sarsa_tui import Run, Settings, open_run, report
from sarsa_tui.analysis.gaps import second_best
from sarsa_tui.analysis.measure import measure
from sarsa_tui.learning.window import joined
from tests.support import arms, world_of


def policy(world, settings, q):
    return settings.behaviour.probabilities(world, settings, q)


@pytest.mark.parametrize("rule", [{}, {"beta": 4}])
def test_figures_equal_those_of_every_table_written_down(rule):
    """A short run samples every step."""
    run, tables = open_run("slippery-4x3", eta=0.3, **rule), []
    for _ in range(1000):
        run.advance(1)
        tables.append(run.q.copy())
    got, world = report(run), run.world
    tables, updates = np.array(tables[run.window.start :]), run.moment().updates[run.window.start :]
    mean, changes = tables.mean(axis=0), updates["after"] - updates["before"]
    visits = np.bincount(updates["pair"], minlength=world.n_pairs)
    values = world.state_sum(policy(world, run.settings, tables) * tables).mean(axis=0)

    assert got.measured.steps == len(tables) == approx(500, abs=64)
    assert got.pairs["mean"] == approx(mean)
    assert got.measured.sigma == approx(tables.std(axis=0), abs=1e-9)
    assert np.array_equal(got.pairs["visits"], visits)
    seen = visits > 0
    squares = np.bincount(updates["pair"], changes**2, world.n_pairs)
    assert got.pairs["update_rms"][seen] == approx(np.sqrt(squares[seen] / visits[seen]))
    greedy = policy(world, Settings(epsilon=0), tables)
    assert got.measured.greedy_share == approx(greedy.mean(axis=0))
    assert got.states["flips"].sum() == updates["flipped"].sum()
    expected_bias = values - world.state_sum(policy(world, run.settings, mean) * mean)
    assert world.state_sum(got.bias_terms) == approx(expected_bias, abs=1e-9)


@pytest.mark.parametrize("rule", [{}, {"beta": 4}])
def test_gap_fluctuation_and_policy_distance_agree_with_the_kept_tables(rule):
    got = sarsa_tui.run("slippery-4x3", eta=0.1, steps=4e6, **rule)
    world, tables = got.world, joined(got.run.window.recent_history()).tables
    leads = tables[:, got.measured.best] - tables[:, second_best(world, got.measured)]
    assert got.states["gap_sigma"] == approx(leads.std(axis=0), rel=0.12)
    moves = policy(world, got.settings, tables) - policy(world, got.settings, got.pairs["mean"])
    distance = world.state_sum(np.abs(moves)).mean(axis=0) / 2
    assert got.states["policy_distance"] == approx(distance, abs=0.03)


def test_the_bandit_fluctuates_as_its_closed_form_says():
    got = sarsa_tui.run("bandit", epsilon=1, eta=0.05, steps=4e6)
    sigma = np.sqrt(0.05 / (2 - 0.05))
    assert got.pairs["sigma"] == approx([sigma, sigma], rel=0.03)
    assert got.states["gap_sigma"] == approx([sigma * np.sqrt(2)], rel=0.03)


@pytest.mark.parametrize("steps", [3_000, 100_000])
def test_two_error_bars_cover_the_true_mean(steps):
    covered = 0
    for seed in range(100):
        run = open_run("bandit", epsilon=1, eta=0.05, seed=seed)
        run.advance(steps)
        got = measure(run)
        covered += abs(got.mean[0] - 1) <= 2 * got.mean_error[0]
    assert 85 <= covered < 100


def test_a_tiny_fluctuation_survives_beside_a_huge_value():
    run = Run(arms(1e6, 1e6 - 1, noise=0.01), Settings(eta=0.02, epsilon=1, q0=1e6))
    run.advance(2_000_000)
    assert measure(run).sigma == approx([0.01 * np.sqrt(0.02 / 1.98)] * 2, rel=0.03)


def test_memory_does_not_grow_with_the_run():
    run, sizes = open_run("cliff"), []
    for steps in (2**19, 2**24 - 2**19):
        run.advance(steps)
        sizes.append((len(run.window.blocks), len(joined(run.window.history()).steps)))
    assert sizes[0] == sizes[1]


def test_sampling_does_not_lock_on_to_a_cycle():
    world = world_of(("a", "go", "b", 1, 1, 1), ("b", "go", "a", 1, -1, 1))
    run = Run(world, Settings(eta=0.5))
    run.advance(10**6)
    assert np.mean(joined(run.window.recent_history()).steps % 2) == approx(0.5, abs=0.1)
