import numpy as np
import pytest
from pytest import approx

from sarsa_tui.worlds.bundled import bundled_worlds
from tests.theory.dense import dense_prediction
from tests.theory.examples import grid, open_grid, predicted, random_world, table


def only_prediction(world, **changes):
    world, _, theory = predicted(world, **changes)
    (prediction,) = theory.predictions
    return world, prediction


def test_the_bandit_has_closed_forms():
    _, prediction = only_prediction("bandit", beta=2, eta=0.02)
    good = 1 / (1 + np.exp(-1))
    assert prediction.occupancy == approx([good, 1 - good])
    assert prediction.update_rms == approx(0.02)
    assert prediction.sigma == approx(np.sqrt(0.02 / 2))
    assert prediction.margin == approx([0.5 / np.sqrt(0.02)])
    assert prediction.rival.tolist() == [1]
    assert prediction.critical_eta == approx([1 / 36])
    assert prediction.bias_term == approx([0.00604732], rel=1e-5)
    assert prediction.shift.total == approx([-0.02 * (1 - good), -0.02 * good])


def test_known_figures_for_epsilon_greedy():
    world, prediction = only_prediction("slippery-4x3", start="world", epsilon=0.2, eta=0.004)
    pairs = world.pairs(world.state("1,2"))
    assert prediction.sigma[pairs] == approx([0.0279045, 0.030251, 0.0207483, 0.0141579], rel=1e-4)
    assert prediction.shift.total[pairs][0] == approx(-0.000840373, rel=1e-4)
    assert prediction.margin[world.state("1,2")] == approx(3.22585, rel=1e-4)
    assert prediction.critical_eta.argmin() == world.state("2,2")
    assert prediction.critical_eta.min() == approx(0.00410021, rel=1e-4)


def test_known_figures_for_softmax():
    world, prediction = only_prediction("slippery-4x3", start="world", gamma=0.95, beta=3, eta=0.03)
    shift, pair = prediction.shift, world.pair("2,3", "left")
    parts = shift.curvature[pair], shift.lingering[pair], shift.path[pair]
    assert parts == approx((0.00891462, -0.0130015, -0.00192053), rel=1e-4)
    assert prediction.bias_term[world.state("2,3")] == approx(0.00199603, rel=1e-4)


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "q-learning"])
@pytest.mark.parametrize("policy", [{"epsilon": 0.3}, {"beta": 1.5}])
@pytest.mark.parametrize("seed", [0, 1])
def test_against_dense_formulas(algorithm, policy, seed):
    world, settings, theory = predicted(random_world(seed), algorithm=algorithm, **policy)
    q, ours = theory.solutions[0].q, theory.predictions[0]
    dense = dense_prediction(world, settings, q)
    assert ours.occupancy == approx(dense.d)
    assert ours.update_rms == approx(settings.eta * np.sqrt(dense.v))
    assert ours.sigma == approx(np.sqrt(dense.cov.diagonal()), rel=1e-5)
    assert ours.bias_term == approx(dense.bias, abs=1e-6)
    parts = [ours.shift.curvature, ours.shift.lingering, ours.shift.path]
    assert np.array(parts) == approx(np.array(dense.shifts), abs=1e-5)
    for state, best in enumerate(world.best_pair(q)):
        others = np.setdiff1d(np.flatnonzero(world.pair_state == state), best)
        variance = dense.cov[best, best] + dense.cov[others, others] - 2 * dense.cov[best, others]
        leads = (q[best] - q[others]) / np.sqrt(variance)
        assert ours.margin[state] == approx(leads.min(), rel=1e-5)
        assert ours.rival[state] == others[leads.argmin()]


def test_a_world_of_several_blocks_against_dense_formulas(monkeypatch):
    monkeypatch.setattr("sarsa_tui.theory.covariance._BLOCK", 300)
    world, settings, theory = predicted("slippery-4x3")
    dense = dense_prediction(world, settings, theory.solutions[0].q)
    assert theory.predictions[0].sigma == approx(np.sqrt(dense.cov.diagonal()), rel=1e-5)


def test_the_rival_need_not_be_the_second_best():
    world, _, theory = predicted("cliff", eta=0.1, epsilon=0.1)
    state = world.state("2,1")
    assert world.action_name(theory.predictions[0].rival[state]) == "right"
    assert theory.predictions[0].margin[state] == approx(0.7, abs=0.05)


def test_a_tie_is_measured_against_the_actions_outside_it():
    world, _, theory = predicted("frozen-lake", epsilon=0.2)
    prediction, state = theory.predictions[0], world.state("1,2")
    assert not theory.solutions[0].best[prediction.rival[state]]
    assert prediction.margin[state] > 1
    world, prediction = only_prediction("max-bias")
    assert np.isnan(prediction.margin[1])
    assert prediction.rival[1] == -1


def test_rarely_reached_states_keep_their_digits():
    # Each step back from the start is 1,000 times rarer, so far cells all look alike.
    world, prediction = only_prediction(grid("." * 20 + "S+", noise=1), gamma=0.5, epsilon=0.004)
    right = [world.pair(f"0,{column}", "right") for column in range(4, 8)]
    shares = prediction.occupancy[right]
    assert shares[0] < 1e-45
    assert shares[1:] / shares[:-1] == approx(997, rel=1e-6)
    assert prediction.sigma[right] == approx(prediction.sigma[right[0]], rel=1e-4)
    assert np.abs(prediction.shift.total).max() < 0.01


@pytest.mark.parametrize("max_steps", [2, 7, 1000, 10**18])
def test_cut_episodes_shift_the_occupancy_towards_the_start(max_steps):
    world = table(("a", "go", "b", 1), ("b", "go", "a", 0, 1e-300), ("b", "go", "b", 1))
    _, prediction = only_prediction(world, max_steps=max_steps)
    assert prediction.occupancy == approx([1 / max_steps, 1 - 1 / max_steps], abs=1e-11)
    assert prediction.shift is None
    assert "cut" in prediction.shift_note


@pytest.mark.parametrize("policy", [{"epsilon": 0}, {"beta": 1e12}])
def test_actions_that_are_never_taken_have_no_prediction(policy):
    *_, theory = predicted("bandit", eta=0.02, **policy)
    assert theory.predictions[0].sigma == approx([0.1, np.nan], nan_ok=True)
    assert not np.isfinite(theory.predictions[0].critical_eta).any()
    assert "1 of 2 pairs" in theory.prediction_note


def test_without_noise_nothing_fluctuates():
    *_, theory = predicted("cliff", algorithm="expected-sarsa")
    assert not theory.predictions[0].sigma.any()
    assert np.isinf(theory.predictions[0].margin).all()
    assert "Nothing is random" in theory.prediction_note


def test_a_huge_beta_at_a_tie_has_no_expansion():
    world, prediction = only_prediction("frozen-lake", beta=1e12)
    assert np.isnan(prediction.bias_term[world.state("1,2")])
    assert "too abruptly" in prediction.shift_note


def test_unequal_visits_make_the_upper_fixed_point_repel():
    world, settings, theory = predicted("two-fixed-points", beta=17, eta=1e-5)
    upper, lower = (dense_prediction(world, settings, s.q).cov for s in theory.solutions)
    assert upper.diagonal().min() < 0
    assert theory.predictions[0] is None
    assert "solution 1" in theory.prediction_note
    assert theory.predictions[1].sigma == approx(np.sqrt(lower.diagonal()), rel=1e-3)


FORK = table(
    ("s", "go", "a", 0, 0.5), ("s", "go", "b", 0, 0.5), ("a", "go", "a", 1), ("b", "go", "b", 2)
)
IDLE = table(("s", "stay", "s", 0), ("s", "leave", "end", -1))
TRAP = table(("s", "safe", "end", 1), ("s", "risk", "trap", 5), ("trap", "risk", "trap", -1))


@pytest.mark.parametrize(
    ("world", "changes", "reason"),
    [
        ("bandit", {"eta_decay": 100}, "η decays"),
        ("bandit", {"epsilon_decay": 100}, "ε decays"),
        ("bandit", {"algorithm": "sarsa-lambda"}, "no theory of the fluctuations under SARSA(λ)"),
        ("bandit", {"omega": 3}, "under mellowmax"),
        ("bandit", {"omega": 3, "algorithm": "q-learning"}, "under mellowmax"),
        ("jumps-5x5", {"gamma": 1}, "no exact solution"),
        ("cliff", {"max_steps": 3}, "never updated"),
        (open_grid(32), {}, "limit of 4,000"),
        (FORK, {}, "2 parts"),
        (IDLE, {"gamma": 1, "epsilon": 0}, "nothing pulls"),
        (TRAP, {"gamma": 1, "algorithm": "q-learning"}, "no finite value"),
    ],
)
def test_a_prediction_that_does_not_apply_says_why(world, changes, reason):
    *_, theory = predicted(world, **changes)
    assert theory.predictions == (None,) * len(theory.solutions)
    assert reason in theory.prediction_note
    assert theory.left_out is None


@pytest.mark.parametrize(
    ("name", "changes", "eta"),
    [
        ("slippery-4x3", {}, 0.0039),
        ("frozen-lake", {}, 0.0017),
        ("linear-track", {}, 0.68),
        ("cliff", {"start": "anywhere"}, 0.00026),
    ],
)
def test_known_critical_learning_rates(name, changes, eta):
    assert np.nanmin(only_prediction(name, **changes)[1].critical_eta) == approx(eta, rel=0.03)


@pytest.mark.parametrize("name", bundled_worlds())
def test_every_bundled_world_has_predictions_with_its_own_settings(name):
    prediction = predicted(name)[2].predictions[-1]
    assert prediction.occupancy.sum() == approx(1)
    assert np.array_equal(np.isfinite(prediction.sigma), prediction.occupancy > 0)
    assert np.array_equal(np.isfinite(prediction.shift.total), prediction.occupancy > 0)
