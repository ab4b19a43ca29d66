"""What sweeps are meant to show, against closed forms and the textbook."""

import math

import numpy as np
import pytest
from pytest import approx

import sarsa_tui
from sarsa_tui.analysis.route import greedy_route


def test_softmax_on_the_bandit_follows_the_three_power_laws():
    found = sarsa_tui.sweep("bandit", beta=2, eta=[0.2, 0.1, 0.05, 0.02], seeds=4, steps=4e6)
    slopes = {fit["figure"]: fit["slope"] for fit in found.fits if fit["points"] == 4}
    assert slopes == {
        "update_rms": approx(1, abs=0.1),
        "sigma": approx(0.5, abs=0.05),
        "shift": approx(1, abs=0.2),
    }
    for name, tolerance in (("update_rms", 0.06), ("sigma", 0.1), ("shift", 0.15)):
        assert found.columns[name] == approx(found.columns[f"predicted_{name}"], rel=tolerance)


def test_everything_is_stable_at_and_below_the_critical_eta():
    world = {"source": "slippery-4x3", "epsilon": 0.2, "start": "anywhere"}
    critical = np.nanmin(sarsa_tui.solve(**world).states["critical_eta"])
    found = sarsa_tui.sweep(**world, eta=[0.05, critical, 0.002], seeds=2, steps="4e4/eta")
    assert found.columns["critical_eta"] == approx(critical)
    assert found.columns["stable_share"][0] < 0.7
    assert found.columns["stable_share"][1:].tolist() == [1, 1]


def test_the_cliff_gives_the_textbook_returns():
    found = sarsa_tui.sweep(
        "cliff", eta=0.5, epsilon=0.1, algorithm="sarsa,q-learning", seeds=200, episodes=500
    )
    assert found.columns["mean_return"] == approx([-27, -49], abs=1.5)
    for point in found.points:
        assert point.episodes == point.curve.at[-1] == 500
        assert point.curve.mean[50:].mean() == approx(point.mean_return)


@pytest.mark.parametrize("seed", range(5))
def test_q_learning_finds_the_shortest_route(seed):
    run = sarsa_tui.open_run("cliff", eta=0.5, algorithm="q-learning", seed=seed)
    assert greedy_route(run.world, run.q) is None
    run.advance(10**6, episodes=500)
    route = [run.world.action_name(pair) for pair in greedy_route(run.world, run.q)]
    assert route == ["up", *["right"] * 11, "down"]


def test_expected_sarsa_aims_at_the_same_values_with_less_noise():
    rules = ["sarsa", "expected-sarsa"]
    exact = [sarsa_tui.solve("slippery-4x3", algorithm=rule).pairs["exact"] for rule in rules]
    assert exact[0] == approx(exact[1])
    found = sarsa_tui.sweep("slippery-4x3", eta=0.005, algorithm=rules, seeds=2).columns
    assert found["sigma"] == approx(found["predicted_sigma"], rel=0.05)
    assert found["sigma"][1] < found["sigma"][0]
    assert (found["shift"] < 0.002).all()

    cliff = sarsa_tui.sweep("cliff", eta=0.5, algorithm=rules, seeds=1, steps=4e6).columns
    assert cliff["predicted_sigma"][1] == 0  # its moves are certain
    assert max(cliff["sigma"][1], cliff["shift"][1]) < 0.02 < 1 < cliff["sigma"][0]


def test_a_random_policy_has_the_closed_form_and_no_shift():
    found = sarsa_tui.sweep("bandit", epsilon=1, eta=[0.5, 0.1], seeds=40, steps=20_000)
    for point in found.points:
        assert point.sigma == approx(math.sqrt(point.eta / (2 - point.eta)), rel=0.03)
        assert point.mean_return == approx(0.75, abs=4 * point.mean_return_error)
        assert point.settled and not point.shift_resolved
    assert [fit["points"] for fit in found.fits] == [2, 2, 0]


def test_points_that_have_not_settled_stay_out_of_the_fits():
    found = sarsa_tui.sweep("bandit", eta=[0.2, 0.1, 1e-4], steps=1e5)
    assert found.columns["settled"].tolist() == [True, True, False]
    assert (found.fits[0]["points"], found.fits[0]["slope"]) == (2, approx(1, abs=0.1))


def test_rare_states_that_still_learn_keep_a_point_from_counting_as_settled():
    # Nothing is random here, so all of σ comes from values that are still on their way.
    (point,) = sarsa_tui.sweep("cliff", eta=0.1, algorithm="expected-sarsa", steps=2e6).points
    assert point.settling_share < 0.05 and point.sigma > 0.01
    assert not point.settled
