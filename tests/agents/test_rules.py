from argparse import Namespace
from functools import partial

import numpy as np
import pytest
from pytest import approx

import sarsa_tui
from sarsa_tui import InputError, Run, Settings, open_run
from sarsa_tui.agents.bits import scramble
from sarsa_tui.agents.rules import RULES, rule_named
from sarsa_tui.agents.table import DIVERGED, spare_bits
from tests.agents import plain
from tests.agents.support import actions_beside, random_run
from tests.support import world_of

SEEDS = range(4)


@pytest.mark.parametrize("seed", SEEDS)
def test_sarsa(seed):
    run, q, episodes = random_run(seed)
    plain.one_step(q, episodes, 0.2, 0.9, lambda pair: q[pair])
    assert run.q.tolist() == q


@pytest.mark.parametrize("seed", SEEDS)
def test_q_learning(seed):
    run, q, episodes = random_run(seed, algorithm="q-learning")
    plain.one_step(q, episodes, 0.2, 0.9, lambda x: max(q[a] for a in actions_beside(run.world, x)))
    assert run.q.tolist() == q


@pytest.mark.parametrize("seed", SEEDS)
def test_expected_sarsa(seed):
    def mean_value(pair):
        values = [q[action] for action in actions_beside(run.world, pair)]
        return 0.7 * max(values) + 0.3 * sum(values) / len(values)

    run, q, episodes = random_run(seed, algorithm="expected-sarsa")
    plain.one_step(q, episodes, 0.2, 0.9, mean_value)
    assert run.q == approx(q, rel=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("traces", ["accumulating", "replacing"])
@pytest.mark.parametrize("lam", [0.05, 0.8, 1])
def test_sarsa_lambda(seed, traces, lam):
    run, q, episodes = random_run(seed, algorithm="sarsa-lambda", lam=lam, traces=traces)
    plain.sarsa_lambda(q, episodes, 0.2, 0.9, lam, traces == "accumulating")
    assert run.q == approx(q, abs=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("n", [2, 5, 9, 100])
def test_n_step_sarsa(seed, n):
    run, q, episodes = random_run(seed, algorithm="n-step-sarsa", n_step=n)
    plain.n_step_sarsa(q, episodes, 0.2, 0.9, n)
    assert run.q == approx(q, rel=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_double_q(seed):
    run, q, episodes = random_run(seed, algorithm="double-q")
    with np.errstate(over="ignore"):
        every_step = np.arange(run.steps, dtype=np.uint64)
        coins = spare_bits(Namespace(key=scramble(np.uint64(seed)), number=every_step)) >> 32 & 1
    assert coins.mean() == approx(0.5, abs=0.1)
    tables = plain.double_q(q, episodes, 0.2, 0.9, iter(coins), partial(actions_beside, run.world))
    assert run.updater.tables.tolist() == tables
    assert run.q == approx(np.mean(tables, axis=0), abs=1e-15)


@pytest.mark.parametrize("world", ["slippery-4x3", "max-bias", "jumps-5x5"])
@pytest.mark.parametrize(
    "rule",
    [
        {"algorithm": "sarsa-lambda", "lam": 0, "traces": "accumulating"},
        {"algorithm": "sarsa-lambda", "lam": 0, "traces": "replacing"},
        {"algorithm": "n-step-sarsa", "n_step": 1},
    ],
)
def test_no_trace_and_one_step_are_sarsa_bit_for_bit(world, rule):
    sarsa, other = (open_run(world, max_steps=11, **it) for it in ({}, rule))
    for run in (sarsa, other):
        run.advance(50_000)
    assert other.q.tobytes() == sarsa.q.tobytes()


@pytest.mark.parametrize("name", RULES)
def test_the_formula_with_an_updates_numbers_gives_its_result(name):
    run, q, _ = random_run(0, algorithm=name)
    rule = rule_named(name)
    assert "η" in rule.formula.format(**rule.symbols)
    python = rule.formula.translate(str.maketrans("·−[]", "*-()"))
    for update in run.moment().updates:
        numbers = {field: f"({update[field]})" for field in update.dtype.names}
        assert update["before"] == q[update["pair"]]
        assert eval(python.format(**numbers)) == approx(update["after"], abs=1e-12)
        q[update["pair"]] = update["after"]
    assert run.q.tolist() == q


def test_only_live_traces_are_kept():
    ring = world_of(*((str(n), "on", str((n + 1) % 500), 1, 1) for n in range(500)))
    run = Run(ring, Settings(algorithm="sarsa-lambda", lam=0.5, gamma=1))
    run.advance(400)
    assert run.updater.live[0] == 26  # 2⁻²⁶ > 10⁻⁸ > 2⁻²⁷


def test_diverging_traces_stay_finite():
    run = open_run(
        "cliff", algorithm="sarsa-lambda", lam=1, traces="accumulating", eta=1, epsilon=1
    )
    run.advance(200_000)
    assert np.abs(run.q).max() == approx(DIVERGED, rel=0.999)
    assert sarsa_tui.to_json(sarsa_tui.report(run))


def test_traces_outlast_a_change_of_eta_but_not_of_the_rule():
    run = open_run("cliff", algorithm="sarsa-lambda")
    run.advance(50)
    run.change(eta=0.3)
    assert run.updater.live[0] > 1
    run.change(algorithm="sarsa")
    run.change(algorithm="sarsa-lambda")
    assert run.updater.live[0] == 0


def test_a_parameter_is_not_ignored_in_silence():
    with pytest.raises(InputError, match="SARSA does not use λ: add --algorithm sarsa-lambda"):
        open_run("cliff", lam=0.5)
