"""What sweeps are meant to show, against closed forms and the textbook."""

import math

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
    for name, tolerance in (("update_rms", 0.06), ("sigma", 0.13), ("shift", 0.15)):
        assert found.columns[name] == approx(found.columns[f"predicted_{name}"], rel=tolerance)


@pytest.mark.parametrize(
    ("world", "etas", "limit", "first"),
    [
        ("slippery-4x3", [0.005, 0.01, 0.02, 0.05], 0.012, "1,2"),
        ("bandit", [0.01, 0.03, 0.1, 0.3], 0.049, "choose"),
    ],
)
def test_the_boundary_is_the_limit_of_long_runs_and_parts_the_verdicts(world, etas, limit, first):
    found = sarsa_tui.sweep(world, eta=etas, steps="8e4/eta")
    (measured,) = found.limits
    assert (measured["stable_below"], measured["first_state"]) == (approx(limit, rel=0.25), first)
    assert found.columns["verdict"].tolist() == ["stable"] * 2 + ["unstable"] * 2
    assert found.boundary_column(found.plan.rows[0]) == 2


def test_one_unlucky_seed_does_not_move_the_boundary():
    (point,) = sarsa_tui.sweep("bandit", eta=0.042, steps=3e5, seeds=30).points
    assert (point.verdict, point.stable_share < 1) == ("stable", True)


def test_a_limit_outside_the_range_or_in_a_wide_gap_is_only_bounded():
    def boundary(eta, steps=2e6):
        found = sarsa_tui.sweep("bandit", eta=eta, steps=steps, seeds=2)
        return str(found.boundary(found.plan.rows[0])), found.limits[0]["status"]

    assert boundary([0.2, 0.5]) == ("below 0.2", "below")
    assert boundary([0.005, 0.01]) == ("above 0.01", "above")
    assert boundary([0.01, 0.1]) == ("0.01 to 0.1", "measured")
    assert boundary([0.01, 0.5], steps=10)[1] == "not measured"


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
