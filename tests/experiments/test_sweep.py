import json
import math
import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy.stats import linregress, sem

import sarsa_tui
from sarsa_tui import InputError
from sarsa_tui.experiments.laws import fit_power
from sarsa_tui.experiments.means import Mean
from sarsa_tui.experiments.sweep import open_sweep
from sarsa_tui.worlds.bundled import bundled_worlds


def rms(values, weights):
    return math.sqrt(np.average(np.nan_to_num(values) ** 2, weights=weights))


@pytest.mark.parametrize(
    ("world", "options"),
    [
        ("slippery-4x3", {"steps": 300_001}),
        ("max-bias", {"steps": 50_000, "beta": 1}),
        ("jumps-5x5", {"steps": 70_000, "q0": "exact"}),
        ("cliff", {"episodes": 400, "algorithm": "q-learning"}),
    ],
)
def test_a_point_is_the_mean_of_single_runs(world, options):
    (point,) = sarsa_tui.sweep(world, eta=0.1, seed=5, seeds=3, **options).points
    reports = [sarsa_tui.run(world, eta=0.1, seed=seed, **options) for seed in (5, 6, 7)]
    pairs = [report.pairs for report in reports]
    expected = {
        name: [rms(it[name], it["visits"]) for it in pairs] for name in ("sigma", "update_rms")
    }
    expected |= {
        name: [it.summary[name] for it in reports] for name in ("stable_share", "mean_return")
    }
    for name, values in expected.items():
        assert getattr(point, name) == approx(np.mean(values), nan_ok=True)
        assert getattr(point, f"{name}_error") == approx(sem(values), nan_ok=True, abs=1e-12)
    offset = np.mean([it["mean"] - it["exact"] for it in pairs], axis=0)
    assert point.shift == approx(rms(offset, sum(it["visits"] for it in pairs)))


def test_a_point_has_the_theory_of_its_own_eta_but_only_once_it_has_settled():
    world = {"source": "bandit", "beta": 1}
    settled, early = sarsa_tui.sweep(**world, eta=[0.01, 1e-5], steps=1e6, seeds=1).points
    theory = sarsa_tui.solve(**world, eta=0.01)
    for name in ("predicted_sigma", "predicted_update_rms", "predicted_shift"):
        assert getattr(settled, name) == approx(
            rms(theory.pairs[name], theory.prediction.occupancy)
        )
    assert math.isnan(early.predicted_sigma)


def test_the_curve_of_a_world_without_episodes_is_its_reward_per_step():
    (point,) = sarsa_tui.sweep("jumps-5x5", eta=0.1, seeds=1, steps=1e6).points
    run = sarsa_tui.open_run("jumps-5x5", eta=0.1)
    run.advance(10**6)
    assert point.curve.at[-1] > 5e5
    assert point.curve.mean[-1] == approx(run.moment().updates["reward"].mean(), rel=0.1)


def test_each_rule_has_rows_for_its_own_parameters_alone():
    plan = open_sweep(
        "cliff", eta=0.1, algorithm="sarsa,n-step-sarsa", n_step="2,4", omega=[1, 3]
    ).plan
    assert [plan.label(row) for row in plan.rows] == [
        f"{rule}, ω {omega}"
        for rule in ("SARSA", "n-step SARSA, n 2", "n-step SARSA, n 4")
        for omega in (1, 3)
    ]


def test_a_note_names_the_rows_that_it_is_about():
    found = sarsa_tui.sweep("cliff", eta=0.5, algorithm="sarsa,q-learning", steps=100)
    assert [note.endswith("(Q-learning)") for note in found.notes] == [True]


def test_threads_do_not_change_a_bit():
    options = {"eta": "0.5,0.2", "epsilon": [0.1, 0.3], "seeds": 150, "episodes": 40}
    one, many = (sarsa_tui.sweep("cliff", threads=n, **options).to_json() for n in (1, 5))
    assert one == many


def test_cancelling_keeps_the_finished_points():
    sweep = open_sweep("bandit", eta=[0.5, 1e-8], seeds=2, steps="1e4/eta")
    kept = sweep.run(lambda: sweep.results.points and sweep.cancel())
    whole = sarsa_tui.sweep("bandit", eta=0.5, seeds=2, steps="1e4/eta")
    assert not kept.complete
    assert [it.sigma for it in kept.points] == [whole.points[0].sigma]


def test_memory_does_not_grow_with_the_seeds():
    def peak(seeds):
        tracemalloc.start()
        sarsa_tui.sweep("cliff", eta=0.5, steps=64, seeds=seeds, threads=1)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1)
    assert peak(20_000) < 1.3 * peak(4000)


def test_means_merge_like_one_sample():
    rows = np.random.default_rng(0).normal(1e6, 1, (50, 3))
    mean = Mean.of(rows[:1]) + Mean.of(rows[1:20]) + Mean.of(rows[20:])
    assert (mean.value, mean.error) == (approx(rows.mean(axis=0)), approx(sem(rows)))


def test_a_fit_is_least_squares_on_the_logarithms():
    etas, values = [0.1, 0.05, 0.02, 0.01], [0.33, 0.22, 0.15, 0.1]
    fit, line = fit_power(etas, values), linregress(np.log(etas), np.log(values))
    assert fit[:3] == approx((line.slope, line.stderr, math.exp(line.intercept)))


@pytest.mark.parametrize("world", list(bundled_worlds()))
def test_any_bundled_world_gives_strict_json(world):
    for options in ({"steps": 1, "seeds": 9}, {"steps": 3000, "seeds": 1, "eta_decay": 100}):
        found = json.loads(sarsa_tui.sweep(world, eta=[1, 0.1], epsilon=0, **options).to_json())
        assert [(it["eta"], it["settled"]) for it in found["points"]][1] == (0.1, False)


def test_each_run_is_held_against_the_solution_that_it_is_near():
    options = {"beta": 17, "q0": "exact", "seeds": 2, "steps": 1e5}
    calm, wild = sarsa_tui.sweep("two-fixed-points", eta=[1e-6, 0.1], **options).points
    assert calm.shift < 1e-3
    assert math.isnan(wild.shift) and math.isnan(wild.predicted_sigma)


def test_offered_ranges_straddle_the_limit_and_runs_grow():
    plan = open_sweep("slippery-4x3").plan
    assert min(plan.etas) < 0.012 < max(plan.etas)
    assert 0.2 in plan.ranges["epsilon"]
    assert plan.steps_at(0.001) == 10 * plan.steps_at(0.01) == 40_000_000
    assert open_sweep("slippery-4x3", eta=0.1).plan.ranges["epsilon"] == (0.2,)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"eta": "0.1,,0.2"}, "eta must be a number"),
        ({"eta": []}, "eta must be a number"),
        ({"epsilon": 0.1, "beta": 1}, "give one of them"),
        ({"algorithm": "sarsa,td"}, "algorithm must be one of"),
        ({"steps": "1/x"}, "such as 1e6 or 4e4/eta"),
        ({"steps": 0}, "steps must be"),
        ({"seeds": 1e9}, "seeds must be"),
        ({"seeds": 1e6}, "35,000,000 runs"),
        ({"steps": 1e15}, "the limit is"),
        ({"eta": 1e-12}, "the limit is"),
        ({"eta": np.linspace(0.1, 1, 20_000)}, "20,000 points"),
        ({"episodes": 5}, "has no episodes"),
        ({"curve": "eror"}, "did you mean 'error'"),
        ({"curve": "0,0:jump"}, "no action 'jump'"),
        ({"lam": [0.5, 0.9], "algorithm": "sarsa"}, "only sarsa-lambda uses it"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_bad_and_absurd_sweeps_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        open_sweep("jumps-5x5", **options)
