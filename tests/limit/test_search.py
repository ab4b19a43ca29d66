from statistics import NormalDist

import numpy as np
import pytest

import sarsa_tui
from sarsa_tui.agents.rules import RULES
from sarsa_tui.experiments.limit.bounds import Status
from sarsa_tui.experiments.limit.search import LimitSearch, open_search
from tests.benchmarks.generated import field
from tests.limit.agreement import gamble, jackpot_ahead, long_run
from tests.support import arms, world_of


def measured(world, steps=None, **settings):
    return LimitSearch(world, world.about.settings.changed(settings), steps=steps).run()


def bandit_limit(gap=0.5):
    """Arms that are pulled at random are independent, each with a variance of η/(2−η)."""
    variance = (gap / NormalDist().inv_cdf(0.99)) ** 2 / 2
    return 2 * variance / (1 + variance)


@pytest.fixture(scope="module")
def slippery():
    return sarsa_tui.limit("slippery-4x3", steps=1.5e8)


@pytest.mark.parametrize("gap", [0.1, 0.5, 2])
def test_two_noisy_arms_have_their_closed_form(gap):
    limit = measured(arms(gap, 0, noise=1), epsilon=1)
    assert limit.stable_below == pytest.approx(bandit_limit(gap), rel=0.2)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_is_measured(rule):
    """In episodes of one step the rules agree. The mean of two tables varies half as much."""
    limit = sarsa_tui.limit("bandit", epsilon=1, algorithm=rule)
    factor = 2 if rule == "double-q" else 1
    assert limit.stable_below == pytest.approx(factor * bandit_limit(), rel=0.2)


@pytest.mark.parametrize("policy", [{"beta": 1e-3}, {"omega": 1e-3}])
def test_a_smooth_policy_that_is_nearly_uniform_has_the_same_limit(policy):
    limit = sarsa_tui.limit("bandit", **policy)
    assert limit.stable_below == pytest.approx(bandit_limit(), rel=0.2)


def test_the_default_world_has_the_limits_of_long_runs(slippery):
    right = {"1,2": 0.012, "2,2": 0.015, "2,3": 0.021, "0,2": 0.033, "0,1": 0.051, "0,0": 0.082}
    for name, eta in right.items():
        assert 1 / 1.5 < slippery.of(slippery.world.state(name)).stable_below / eta < 1.5
    assert slippery.first_state == "1,2"
    assert slippery.sentence.startswith("Every state is stable below η ≈ 0.01")


def test_at_the_safe_eta_every_state_turns_stable(slippery):
    run = sarsa_tui.open_run("slippery-4x3")
    run.advance(1e6)
    assert "unstable" in sarsa_tui.report(run).states["verdict"]
    run.change(eta=slippery.safe_eta)
    run.advance(2e7)
    assert set(sarsa_tui.report(run).states["verdict"]) == {"stable"}


def test_a_rare_penalty_is_not_missed():
    assert 1 / 1.5 < measured(gamble(0.001, -100, 2)).stable_below / 0.0045 < 1.5


def test_a_rare_prize_further_on_is_not_missed():
    """Short runs at a large η look calm here: the prize is soon forgotten."""
    limit = measured(jackpot_ahead(), 1e8, epsilon=0.4, gamma=1)
    assert limit.stable_to < 0.0006
    assert limit.unstable_from < 0.002


def test_an_ordinary_run_agrees_on_both_sides():
    limit = measured(world := arms(1, 0.6, 0.5, 0, noise=0.7), epsilon=0.3)
    assert not long_run(world, limit.settings, limit.stable_below / 1.6, 10**7)[0]
    assert long_run(world, limit.settings, limit.stable_below * 1.6, 10**7)[0]


@pytest.mark.parametrize(
    ("world", "steps", "status"),
    [
        (arms(1, 0), None, Status.ABOVE),
        (arms(1, 1 - 1e-5, noise=1), 3e6, Status.BELOW),
        (arms(1, 1, noise=1), None, Status.NO_RIVAL),
        (arms(1, noise=1), None, Status.NO_RIVAL),
        (arms(1, 0, noise=1), 100, Status.NOT_MEASURED),
    ],
)
def test_no_number_is_given_that_was_not_measured(world, steps, status):
    limit = measured(world, steps)
    assert limit.status is limit.of(0).status is status
    assert limit.stable_below is None
    assert "stable below" not in limit.sentence


def test_a_state_that_is_never_reached_is_not_vouched_for():
    rows = [(s, a, "end", 1, reward, 1) for s in "su" for a, reward in (("a", 1), ("b", 0))]
    limit = measured(world_of(*rows), 1e7)
    assert list(limit.states["status"]) == ["measured", "not measured"]
    assert limit.sentence.startswith("Every state that could be judged")


def test_threads_and_eta_do_not_change_the_result():
    one, other = open_search("bandit").run(1), open_search("bandit", eta=0.7, q0=3).run(3)
    assert one.to_json() == other.to_json()


def test_a_large_world_keeps_to_its_budget_and_shows_progress():
    world, seen = field(40), []
    search = LimitSearch(world, world.about.settings, steps=5e6)
    limit = search.run(progress=lambda done, total, unit: "steps" in unit and seen.append(done))
    assert limit.finished
    assert 0 < limit.steps == seen[-1] <= 5e6
    assert seen == sorted(seen)


def test_a_cancelled_search_keeps_what_it_knew():
    search = open_search("slippery-4x3")
    for _ in search.rounds():
        search.cancel()
    assert not search.limit.finished
    assert np.isfinite(search.limit.flip_shares).any()
    assert search.steps < 1e7
