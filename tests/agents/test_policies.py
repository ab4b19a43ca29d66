import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.special import logsumexp, softmax

from sarsa_tui import InputError, Run, Settings, open_run
from tests.support import arms

POLICIES = [{"epsilon": 0.3}, {"epsilon": 0.9, "explore": "others"}, {"beta": 0.7}, {"omega": 2}]


def frequencies(q, steps=400_000, **settings):
    """How often each action is taken while the table is as good as frozen."""
    run = Run(arms(*q), Settings(eta=1e-12).changed(settings), q=q)
    run.advance(steps)
    visits = sum(block.updates[:, 0] for block in run.window.blocks)
    return visits / visits.sum()


def probabilities(q, **changes):
    settings = Settings().changed(changes)
    return settings.behaviour.probabilities(arms(*q), settings, np.array(q, float))


def test_ties_are_broken_evenly():
    assert frequencies([0, 0, 0, 0], epsilon=0) == approx([0.25] * 4, abs=0.005)


@pytest.mark.parametrize(("explore", "greedy"), [("all", 0.991), ("others", 0.990)])
def test_what_epsilon_means(explore, greedy):
    seen = frequencies(range(10), 4_000_000, epsilon=0.01, explore=explore)
    assert seen[-1] == approx(greedy, abs=2e-4)


@pytest.mark.parametrize("settings", POLICIES)
@pytest.mark.parametrize("q", [[1, 3, 2, 3, -1], [1, 0, 2, 3, -1], [4, 4], [7]])
def test_the_sampler_follows_the_probabilities(settings, q):
    assert frequencies(q, **settings) == approx(probabilities(q, **settings), abs=0.004)


@pytest.mark.parametrize("changes", POLICIES)
def test_the_slope_is_that_of_the_value(changes):
    q, settings = np.array([1, 0, 2, 3, -1.0]), Settings().changed(changes)
    world, policy, nudges = arms(*q), settings.behaviour, 1e-6 * np.eye(5)
    up, down = (policy.values(world, settings, q + it)[:, 0] for it in (nudges, -nudges))
    assert policy.slope(world, settings, q) == approx((up - down) / 2e-6, abs=1e-7)
    assert policy.values(world, settings, q)[0] == approx(probabilities(q, **changes) @ q)


def test_softmax_does_not_overflow():
    assert frequencies([1000, 999], beta=1)[0] == approx(0.731059, abs=0.003)
    assert frequencies([-1e99, 1e99], beta=1e12)[1] == 1


@pytest.mark.parametrize("omega", [0.01, 1, 16.55, 1e3])
@pytest.mark.parametrize("seed", range(3))
def test_mellowmax_is_the_softmax_whose_mean_is_the_mellow_maximum(omega, seed):
    q = np.random.default_rng(seed).normal(size=4) * [1, 1, 1, 30]
    wanted = (logsumexp(omega * q) - np.log(4)) / omega
    beta = brentq(lambda beta: softmax(beta * q) @ q - wanted, 0, omega, xtol=1e-14)
    assert probabilities(q, omega=omega) == approx(softmax(beta * q), abs=1e-8)
    assert frequencies(q, omega=omega) == approx(softmax(beta * q), abs=0.004)


@pytest.mark.parametrize("q", [[0, -1, -1e99], [1e-200, 0, 0], [1e99, 1e99, -1e99]])
@pytest.mark.parametrize("omega", [1e-9, 1, 1e12])
def test_mellowmax_copes_with_extremes(q, omega):
    expected = probabilities(q, omega=omega)
    assert expected.sum() == approx(1)
    assert frequencies(q, omega=omega) == approx(expected, abs=0.004)


def test_a_parameter_selects_its_policy():
    assert open_run("bandit", omega=3).settings.policy == "mellowmax"
    assert "omega" not in Settings().in_use
    with pytest.raises(InputError, match="give one of them"):
        open_run("bandit", omega=3, beta=1)
