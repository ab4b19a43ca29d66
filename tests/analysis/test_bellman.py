import textwrap

import numpy as np
import pytest

import sarsa_tui
from sarsa_tui.analysis import bellman
from sarsa_tui.analysis.evidence import branches, gather_evidence, latest_updates, policy_history
from sarsa_tui.analysis.report import make_report
from sarsa_tui.analysis.route import greedy_route
from sarsa_tui.learning.run import Run
from tests.theory.examples import random_world

SOFTMAX = {"beta": 3, "gamma": 0.95, "q0": "exact"}


def evidence_of(world, steps, **options):
    return gather_evidence(sarsa_tui.run(world, steps=int(steps), **options))


def test_the_curves_end_at_the_figures_of_the_report():
    evidence = evidence_of("slippery-4x3", 1e6)
    assert evidence.residuals_of_mean[-1] == pytest.approx(evidence.typical["residual"])
    squares = np.average(evidence.residual_now**2, weights=evidence.report.measured.visits)
    assert evidence.residuals_of_q[-1] == pytest.approx(np.sqrt(squares))
    updates, measured = latest_updates(evidence.report, 0), evidence.report.measured
    assert updates.counts[-1] == measured.visits[0]
    assert updates.mean[-1] == pytest.approx(measured.update_mean[0])
    assert updates.rms[0] == pytest.approx(abs(updates.latest[-1]))


@pytest.mark.parametrize("algorithm", ["sarsa", "q-learning"])
def test_the_branches_add_up_to_the_right_side(algorithm):
    world = random_world(0, states=8, actions=5, branches=6)
    run = Run(world, world.about.settings.changed({"algorithm": algorithm}))
    run.advance(10_000)
    evidence = gather_evidence(report := make_report(run, None))
    sums = [branches(evidence, pair).term.sum() for pair in range(world.n_pairs)]
    assert sums == pytest.approx(report.measured.mean + report.residual(report.measured.mean))


@pytest.mark.parametrize("algorithm", ["sarsa", "double-q"])
def test_under_a_stable_policy_the_residual_is_that_of_chance(algorithm):
    options = {"epsilon": 1, "eta": 0.002, "q0": "exact", "algorithm": algorithm}
    evidence = evidence_of("slippery-4x3", 4e6, **options)
    ratios = evidence.report.residual(evidence.report.measured.mean) / evidence.by_chance
    assert np.sqrt(np.mean(ratios**2)) == pytest.approx(1, abs=0.4)


def test_a_flipping_policy_varies_as_its_kept_tables_do():
    history = policy_history(evidence_of("bandit", 1e6, epsilon=0.2, eta=0.3).report, 0)
    assert history.sigma == pytest.approx(history.chances.std(axis=0), rel=0.15)


def test_the_exact_greedy_route_of_the_cliff_has_thirteen_steps():
    report = sarsa_tui.run("cliff", steps=1, epsilon=0, q0="exact")
    assert len(greedy_route(report.world, report.run.q)) == 13
    assert greedy_route(report.world, np.zeros(report.world.n_pairs)) is None


CASES = [
    ("slippery-4x3", 1, {}, bellman.of_residual, "Too early to say"),
    ("slippery-4x3", 1e5, {"eta_decay": 1e5}, bellman.of_shift, "η is decaying"),
    ("slippery-4x3", 4e6, {}, bellman.of_residual, "More than chance is left, and the ranking"),
    ("slippery-4x3", 4e6, {"eta": 0.1, **SOFTMAX}, bellman.of_residual, "softmax moves with Q"),
    ("linear-track", 1e5, {"epsilon": 0, "q0": "exact"}, bellman.of_updates, "come to rest"),
    ("bandit", 1e6, {"eta": 0.002}, bellman.of_policy, "never seen to move"),
    ("bandit", 1e6, {"eta": 0.3}, bellman.of_policy, "enough to flip the policy"),
    ("bandit", 1e6, {"eta": 0.002}, bellman.of_bias, "leaves no bias"),
    ("bandit", 1e6, {"eta": 0.3}, bellman.of_bias, "π jumps"),
    ("bandit", 1e6, {"beta": 6, "eta": 0.3}, bellman.of_bias, "does not apply"),
    ("bandit", 1e6, {"omega": 2}, bellman.of_bias, "does not cover mellowmax"),
    ("bandit", 1e7, {"beta": 2, "eta": 0.05}, bellman.of_shift, "three parts together"),
    ("two-fixed-points", 1e6, {}, bellman.of_shift, "no Q°"),
]


@pytest.mark.parametrize(("world", "steps", "options", "finding", "words"), CASES)
def test_each_finding_fits_its_case(world, steps, options, finding, words):
    evidence = evidence_of(world, steps, **options)
    pair = int(evidence.report.measured.best[evidence.report.world.start.argmax()])
    text = bellman.too_early(evidence) or finding(evidence, pair)
    assert words in text
    assert len(textwrap.wrap(text, 78)) <= 2
