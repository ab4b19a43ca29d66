"""Learning curves, against the textbook and against single runs."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import sem

import sarsa_tui
from sarsa_tui.experiments import batches
from sarsa_tui.learning import repeats
from tests.experiments.support import command

WALK = {"source": "random-walk", "episodes": 10, "seeds": 2000, "curve": "error"}


def test_figure_6_5_double_q_learning_is_not_drawn_to_the_left():
    found = sarsa_tui.sweep(
        "max-bias", algorithm="q-learning,double-q", eta=0.1, epsilon=0.1, episodes=300,
        seeds=10_000, curve="A:left",
    )  # fmt: skip
    single, double = (np.interp([10, 25, 50, 100, 300], *it.curve[:2]) for it in found.points)
    assert single == approx([0.87, 0.93, 0.82, 0.46, 0.12], abs=0.02)
    assert double == approx([0.45, 0.24, 0.14, 0.09, 0.07], abs=0.02)


def test_figure_7_2_a_few_steps_are_best():
    found = sarsa_tui.sweep(**WALK, eta=0.4, n_step=[1, 4, 16, 64]).columns
    assert found["n_step"].tolist() == [1, 4, 16, 64]
    assert found["curve_mean"] == approx([0.412, 0.263, 0.418, 0.641], abs=0.008)


@pytest.mark.parametrize(
    ("traces", "eta", "error"), [("accumulating", 0.2, 0.299), ("replacing", 0.4, 0.257)]
)
def test_traces_on_the_random_walk(traces, eta, error):
    (point,) = sarsa_tui.sweep(**WALK, eta=eta, lam=0.8, traces=traces).points
    assert point.curve_mean == approx(error, abs=0.005)


def test_a_rule_that_diverges_leaves_the_others_readable():
    found = sarsa_tui.sweep(
        **WALK | {"seeds": 50, "episodes": 100}, eta=[0.1, 1], lam=[0.5, 1], traces="accumulating"
    )
    assert found.points[-1].curve_mean > 1e50 and found.points[-1].verdict is None
    assert found.plot().axes[0].get_ylim()[1] < 2


@pytest.mark.parametrize("seeds", [3, 12])
def test_the_error_is_that_of_the_table_after_each_episode(seeds):
    (point,) = sarsa_tui.sweep("cliff", eta=0.5, episodes=6, seeds=seeds, curve="error").points
    exact, errors = sarsa_tui.solve("cliff").pairs["exact"], np.zeros((seeds, 6))
    for seed in range(seeds):
        run = sarsa_tui.open_run("cliff", eta=0.5, seed=seed)
        for episode in range(6):
            run.advance(episodes=1)
            errors[seed, episode] = np.sqrt(np.mean((run.q - exact) ** 2))
    assert point.curve.mean == approx(errors.mean(axis=0))
    assert point.curve.error == approx(sem(errors))
    assert point.curve_mean_error == approx(sem(errors.mean(axis=1)))


@pytest.mark.parametrize(
    ("world", "options"),
    [
        ("cliff", {"episodes": 300}),
        ("cliff", {"episodes": 40, "steps": 2500, "curve": "3,0:up", "max_steps": 70}),
        ("jumps-5x5", {"steps": 3000}),
        ("max-bias", {"steps": 900, "curve": "A:right", "algorithm": "double-q", "q0": 0.5}),
        ("windy", {"steps": 2000, "curve": "error", "n_step": 8, "max_steps": 50}),
        ("windy", {"steps": 2000, "curve": "error", "lam": 0.9, "max_steps": 50}),
        ("slippery-4x3", {"episodes": 100, "beta": 2, "eta_decay": 300}),
    ],
)
def test_repeated_runs_take_the_steps_of_single_ones(monkeypatch, world, options):
    (repeated,) = sarsa_tui.sweep(world, eta=0.3, seed=7, seeds=10, **options).points
    monkeypatch.setattr(batches, "FEW_SEEDS", 10)
    (single,) = sarsa_tui.sweep(world, eta=0.3, seed=7, seeds=10, **options).points
    assert (repeated.steps, repeated.episodes) == approx((single.steps, single.episodes))
    assert len(single.curve.at) > 5
    assert np.array(repeated.curve) == approx(np.array(single.curve), abs=1e-7)
    assert repeated.curve_mean == approx(single.curve_mean)


def test_a_run_that_turns_out_long_is_made_alone(monkeypatch):
    options = {"eta": 0.5, "seeds": 20, "episodes": 30}
    (usual,) = sarsa_tui.sweep("cliff", **options).points
    repeat, lengths = batches.repeat_runs, []

    def counting(*arguments):
        found, sums = repeat(*arguments)
        lengths.append(len(found.steps))
        return found, sums

    monkeypatch.setattr(repeats, "_LONGEST_RUN", int(usual.steps))
    monkeypatch.setattr(batches, "repeat_runs", counting)
    (mixed,) = sarsa_tui.sweep("cliff", **options).points
    assert 0 < sum(lengths) < 20
    assert mixed.curve.mean == approx(usual.curve.mean)


def test_the_table_of_a_curve_has_round_times_or_the_best_eta():
    lines = command("max-bias --eta 0.1 --episodes 100 --seeds 500 --curve A:left").stdout
    assert "share at episode 1 2 5 10 20 50 100" in " ".join(lines.split())
    assert "verdict" not in lines
    lines = command(
        "random-walk --n-step 1,4 --eta .1,.4,.8 --episodes 10 --seeds 99 --curve error"
    )
    assert [line.split()[:3] for line in lines.stdout.splitlines()[4:6]] == [
        ["n", "1", "0.8"],
        ["n", "4", "0.4"],
    ]
