import numpy as np
import pytest

import sarsa_tui
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.report import make_report
from tests.support import arms, world_of

JUDGED = {"stable", "unstable", "tied"}


def verdicts(world="slippery-4x3", **options):
    report = sarsa_tui.run(world, **options)
    return dict(zip(report.world.state_names, report.states["verdict"], strict=False))


def test_a_large_eta_unsettles_the_states_near_the_pit():
    got = verdicts(eta=0.1, steps=2e7)
    assert [got[name] for name in ("0,2", "1,2", "2,2", "2,3")] == ["unstable"] * 4
    assert got["2,1"] == "stable"


def test_a_small_eta_makes_every_state_stable():
    assert set(verdicts(eta=0.002, steps=2e7).values()) == {"stable"}


@pytest.mark.parametrize("eta", [0.1, 0.002])
def test_nothing_is_judged_after_200_steps(eta):
    assert not JUDGED & set(verdicts(eta=eta, steps=200).values())


@pytest.mark.parametrize("steps", [1e3, 1e4, 1e5, 3e5, 1e6])
def test_nothing_is_judged_while_the_table_sinks(steps):
    report = sarsa_tui.run("slippery-4x3", eta=0.002, q0=10, steps=steps)
    sinking = report.world.state_max(report.pairs["mean"] - report.pairs["exact"]) > 0.5
    assert not JUDGED & set(report.states["verdict"][sinking])
    assert sinking.any() or steps > 3e5


def test_an_exact_tie_is_called_tied():
    assert verdicts("frozen-lake", epsilon=0.2, eta=0.01, steps=2e7)["1,2"] == "tied"


def test_a_rarely_visited_state_is_still_settling():
    assert verdicts(start="world", eta=0.002, steps=2e7)["2,3"] == "settling"


def test_eta_1_on_the_cliff_is_unstable_and_no_bug():
    got = verdicts("cliff", eta=1, steps=2e6)
    assert list(got.values()).count("unstable") > 25


def test_one_action_is_stable_and_has_no_gap():
    report = sarsa_tui.run(arms(1, noise=1), steps=1e5)
    assert report.states["verdict"][0] == "stable"
    assert np.isnan([report.states["gap"], report.states["margin"]]).all()


def test_at_epsilon_0_only_greedy_actions_are_waited_for():
    assert verdicts(arms(1, -1), epsilon=0, steps=1e4)["s"] == "stable"
    assert verdicts("cliff", epsilon=0, steps=1e6)["3,0"] == "stable"


def test_a_decaying_eta_gets_no_verdict():
    assert set(verdicts(eta_decay=1000, steps=1e5).values()) == {None}


def test_a_verdict_waits_for_the_exact_solution():
    run = sarsa_tui.open_run("bandit")
    run.advance(10**5)
    assert make_report(run, None).states["verdict"][0] == "settling"


def test_the_rival_need_not_be_the_second_best():
    world = world_of(
        ("s", "best", "end", 1, 1), ("s", "near", "end", 1, 0.9), ("s", "wild", "end", 1, 0, 5)
    )
    report = sarsa_tui.run(world, epsilon=1, steps=1e6)
    assert report.states["gap"][0] == pytest.approx(0.1)
    assert report.states["rival"][0] == "wild"
    assert report.states["margin"][0] == pytest.approx(1 / (5 * np.sqrt(0.05 / 1.95)), rel=0.05)


def test_settling_says_how_far_it_has_come():
    report = sarsa_tui.run("bandit", epsilon=1, eta=0.05, steps=60)
    fewest = report.pairs["visits"].min()
    assert f"{fewest} of 100 updates of" in sentences.explain_verdict(report, 0)
