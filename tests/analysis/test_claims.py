"""Quick, seeded versions of the checks in long_runs.py, and the parts that they rest on."""

import numpy as np
import pytest
from pytest import approx

import sarsa_tui
from sarsa_tui import Settings
from sarsa_tui.agents.rules import RULES
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.ahead import sum_ahead
from sarsa_tui.analysis.figures import PAIR_FIGURES
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.analysis.withheld import Withheld
from tests.analysis.long_runs import (
    check_costs,
    check_predictions,
    check_verdicts,
    rare_penalty,
    reports,
)
from tests.support import arms, world_of
from tests.theory.examples import random_world

EARLY = (1e4, 3e4, 1e5, 3e5, 1e6)


@pytest.mark.parametrize(
    ("world", "changes"),
    [("frozen-lake", {"eta": 0.05}), ("jumps-5x5", {}), (rare_penalty(1e-5, -5e4), {"eta": 0.01})],
)
def test_a_long_run_bears_out_verdicts_and_error_bars(world, changes):
    found = check_verdicts(world, changes, 2e7, seeds=3, checkpoints=EARLY)
    assert found["contradicted"] == 0
    assert found["covering"] >= 0.8 * found["error bars"]  # the pairs of a run err together


def test_a_state_waits_for_the_slow_values_that_it_learns_from():
    """One episode in 100 goes through `rare`, `b` and `c`, so their lags add up."""
    world = world_of(
        ("busy", "go", "rare", 0.01, 0), ("busy", "go", "end", 0.99, 0, 1),
        ("rare", "go", "b", 1, 0, 1), ("b", "go", "c", 1, 0, 1), ("c", "go", "end", 1, 0, 1),
    )  # fmt: skip
    (report,) = reports(world, {"eta": 0.01, "gamma": 1}, [2e5])
    rare = world.state("rare")
    own = 100 / report.measured.visits[rare]
    assert own < 1 / 6 < report.verdicts.lag[rare] == approx(3 * own)
    assert report.verdicts[rare] is Verdict.SETTLING
    assert np.isnan(report.pairs["mean_error"][rare])

    needed = report.steps_to_verdict(rare)
    before, after = reports(
        world, {"eta": 0.01, "gamma": 1}, 2e5 + needed * np.array([0.5, 2]) // 1
    )
    assert before.verdicts[rare] is Verdict.SETTLING
    assert (after.verdicts[rare], after.steps_to_verdict(rare)) == (Verdict.STABLE, 0)


def test_a_state_waits_for_its_rare_outcome():
    (report,) = reports(rare_penalty(1e-5, -5e4), {"eta": 0.01}, [1e5])
    assert "of 500 k updates of risky, which has a rare" in sentences.explain_verdict(report, 0)
    (report,) = reports(rare_penalty(1e-9, -100), {"eta": 0.01}, [1e5])
    assert report.verdicts[0] is Verdict.STABLE


@pytest.mark.parametrize("gamma", [0.5, 0.99, 1])
def test_a_sum_ahead_is_near_the_dense_solution(gamma):
    world, amounts = random_world(3, states=20), np.random.default_rng(0).random(20)
    shares, moves = np.full(60, 1 / 3), np.zeros((60, 20))
    np.add.at(moves, (world.outcome_pair, world.next_state), world.probability * ~world.ends)
    step = gamma * moves.reshape(20, 3, 20).mean(axis=1)
    expected = gamma * moves @ np.linalg.solve(np.eye(20) - step, amounts)
    assert sum_ahead(world, gamma, shares, amounts) == approx(expected, rel=0.05)


@pytest.mark.parametrize(
    ("world", "changes"),
    [("cliff", {}), ("frozen-lake", {}), ("max-bias", {}), ("slippery-4x3", {"beta": 9})]
    + [("slippery-4x3", {"algorithm": rule}) for rule in RULES],
)
def test_fluctuation_and_sentences_agree_with_the_verdict(world, changes):
    compared = 0
    for report in reports(world, changes, (1e5, 1e6, 2e6)):
        gap, dip = report.states["lead"], report.states["dip"]
        for state in np.flatnonzero(report.verdicts.among(*JUDGED) & ~np.isnan(gap)):
            holds = report.verdicts[state].holds
            assert (dip[state] < gap[state]) == holds
            _, shown_dip, sign, _, shown_gap = sentences.compare_gap(report, state).split()
            left, right = (float(it.replace("−", "-")) for it in (shown_dip, shown_gap))
            assert (left < right) == (sign == "<") == holds
            compared += 1
    assert compared


@pytest.mark.parametrize("eta", [0.02, 0.1])
def test_the_fluctuation_of_gaussian_arms_is_the_normal_quantile(eta):
    report = sarsa_tui.run("bandit", epsilon=1, eta=eta, steps=4e6)
    assert report.states["dip"][0] == approx(2.326 * np.sqrt(2 * eta / (2 - eta)), rel=0.07)


@pytest.mark.parametrize("world", ["windy", "frozen-lake"])
def test_the_predictions_on_show_are_right(world):
    found = check_predictions(world, {}, 3e7)
    assert found["σ right"] >= 0.95 * found["σ shown"] > 10
    assert found["shifts right"] >= 0.8 * found["shifts resolved"]


def test_a_prediction_is_withheld_where_the_policy_flips_and_on_the_way_there():
    world = world_of(
        ("start", "go", "flips", 1, 0), ("start", "go round", "calm", 1, -9),
        ("flips", "a", "end", 1, 1, 1), ("flips", "b", "end", 1, 0.9, 1),
        ("calm", "a", "end", 1, 5, 1), ("calm", "b", "end", 1, 0, 1),
    )  # fmt: skip
    report = sarsa_tui.run(world, epsilon=0.3, steps=3e6)
    assert report.states["verdict"].tolist() == ["stable", "unstable", "stable"]
    assert report.states["shift_withheld"].tolist() == ["flips ahead", "flips here", None]
    shift = PAIR_FIGURES["predicted_shift"]
    assert np.isnan(shift.of(report)).tolist() == [True] * 4 + [False] * 2
    assert shift.why_missing(report, 0) is Withheld.FLIPS_AHEAD


def test_flips_withhold_nothing_from_a_policy_that_ignores_the_ranking():
    report = sarsa_tui.run("bandit", epsilon=1, eta=0.2, steps=1e5)
    assert report.states["verdict"][0] == "unstable"
    assert report.pairs["predicted_sigma"] == approx(report.pairs["sigma"], rel=0.1)


@pytest.mark.parametrize(
    ("world", "changes"),
    [("cliff", {}), ("slippery-4x3", {"eta": 0.2, "algorithm": "sarsa-lambda", "lam": 0.5})],
)
def test_flip_costs_add_up_to_the_lost_return(world, changes):
    found = check_costs(world, changes, 2e7)
    assert found["flip cost"] == approx(found["loss"], rel=0.05)


def test_a_flip_costs_the_gap_whenever_the_agent_exploits():
    report = sarsa_tui.run(arms(1, 0.8, noise=1), epsilon=0.4, steps=4e6)
    assert report.flip_cost == approx(0.6 * 0.2 * report.states["flip_share"][0], rel=0.05)
    assert sarsa_tui.run(arms(1, -5, noise=1), steps=1e5).flip_cost == 0


def test_a_run_that_diverged_says_so_and_gets_no_verdict():
    traces = {"algorithm": "sarsa-lambda", "lam": 1, "traces": "accumulating"}
    report = sarsa_tui.run("random-walk", eta=1, steps=1e5, **traces)
    assert report.summary["diverged"] and set(report.states["verdict"]) == {None}
    assert sentences.answer(report) == [sentences.explain_verdict(report, 0)]
    assert "diverged" in sentences.answer(report)[0]


def test_a_state_without_a_finite_value_is_promised_no_verdict():
    report = sarsa_tui.run("jumps-5x5", gamma=1, steps=1e6)
    assert np.isnan(report.states["steps_to_verdict"]).all()
    assert "no finite value" in sentences.explain_verdict(report, 0)


def test_an_action_that_is_never_tried_does_not_look_calm():
    run = sarsa_tui.Run(arms(1, -1, noise=0.1), Settings(epsilon=0), q=[1, -1])
    run.advance(1000)
    assert np.isnan(sarsa_tui.report(run).pairs["sigma"]).tolist() == [False, True]
