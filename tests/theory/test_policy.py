import numpy as np
import pytest
from pytest import approx

from sarsa_tui.settings import Settings
from sarsa_tui.theory.bias import lecture_terms
from sarsa_tui.theory.linear import transitions
from sarsa_tui.worlds.load import load_world
from tests.theory.examples import table


def policy(world, settings, q):
    return settings.behaviour.probabilities(world, settings, q)


def arms(count):
    return table(*[("s", str(arm), "end", 1) for arm in range(count)])


def test_tied_actions_share_the_greedy_part():
    assert policy(arms(4), Settings(epsilon=0), np.zeros(4)) == approx(0.25)


@pytest.mark.parametrize(("explore", "chance"), [("all", 0.991), ("others", 0.990)])
def test_what_epsilon_means(explore, chance):
    pi = policy(arms(10), Settings(epsilon=0.01, explore=explore), np.arange(10.0))
    assert (pi[-1], pi.sum()) == approx((chance, 1))


def test_softmax_does_not_overflow():
    pi = policy(arms(2), Settings(policy="softmax", beta=1), np.array([1000.0, 999.0]))
    assert pi[0] == approx(0.731059)


def test_each_state_explores_its_own_actions():
    world = load_world("max-bias")
    assert policy(world, Settings(epsilon=1), np.zeros(12)) == approx([0.5] * 2 + [0.1] * 10)


def test_repeated_outcomes_add_up():
    world = load_world("frozen-lake")
    row = transitions(world).toarray()[world.pair("0,0", "left")]
    assert row[[world.state("0,0"), world.state("1,0")]] == approx([2 / 3, 1 / 3])


@pytest.mark.parametrize(("bad", "bracket"), [(0.5, 0.484), (-20.5, -3.332)])
def test_the_lecture_formula_is_the_taylor_series_of_pi_times_q(bad, bracket):
    world, settings = arms(2), Settings(policy="softmax", beta=2)
    mean = np.array([bad + 0.5, bad])
    terms = lecture_terms(world, settings, mean, np.full(2, 0.1))
    assert terms.bias[1] == approx(0.01 * bracket, rel=1e-3)

    tables = mean + np.outer([-1e-3, 0, 1e-3], [0, 1])
    below, at, above = (policy(world, settings, tables) * tables)[:, 1]
    assert terms.at_mean[1] == approx(at)
    assert terms.first_order[1] == approx((above - below) / 2e-3, rel=1e-4)
    assert terms.bias[1] == approx(0.01 * (above + below - 2 * at) / 2e-6, rel=1e-4)


def test_epsilon_greedy_has_no_lecture_bias():
    assert not lecture_terms(arms(2), Settings(), np.array([1, 0.5]), np.ones(2)).bias.any()
