import numpy as np
import pytest

import sarsa_tui
from sarsa_tui.agents.policies import POLICIES
from sarsa_tui.agents.rules import RULES
from tests.live.support import started


def test_nudges_climb_the_ladders_and_keep_the_table():
    with started() as lab:
        lab.do("steps", 5000)
        table, etas = lab.run.q, []
        for up in (False, False, *[True] * 7):
            lab.do("nudge_eta", up)
            etas.append(lab.run.settings.eta)
        assert etas == [0.02, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1]
        assert np.array_equal(lab.run.q, table) and lab.report.measured.steps == 0


def test_every_rule_and_policy_comes_round_and_has_its_parameter_nudged():
    with started() as lab:
        for name in [*POLICIES[1:], POLICIES[0]]:
            lab.do("next_policy")
            before = lab.run.settings
            lab.do("nudge_policy", True)
            parameter = before.behaviour.parameter
            assert lab.run.settings.policy == name
            assert getattr(lab.run.settings, parameter) > getattr(before, parameter)
        for name in [*RULES[1:], RULES[0]]:
            lab.do("next_rule")
            assert lab.run.settings.algorithm == name


def test_theory_is_never_shown_for_earlier_settings():
    with started() as lab:
        for up in (True, False, False, False):
            lab.begin("nudge_policy", up)
        lab.do("nudge_eta", True)
        assert lab.frames[-1].report.prediction
        for report in (frame.report for frame in lab.frames if frame.report.solution):
            expected = sarsa_tui.solve("slippery-4x3", **vars(report.settings))
            assert report.solution.q == pytest.approx(expected.solution.q)
            if report.prediction:
                assert report.prediction.sigma == pytest.approx(expected.prediction.sigma)


def test_the_limit_is_waited_for_kept_for_another_eta_and_dropped_for_another_epsilon():
    with started("bandit", limit=True, eta=1) as lab:
        lab.begin("change", {"epsilon": 0.5})
        assert "every state is stable" in lab.do("stable_eta")
        limit = lab.session.frame.limit
        assert limit.finished and limit.settings.epsilon == 0.5
        assert lab.run.settings.eta == limit.safe_eta < limit.stable_below
        assert "already" in lab.do("stable_eta") and lab.session.frame.limit is limit
        assert all(
            it.limit.settings.epsilon == it.settings.epsilon for it in lab.frames if it.limit
        )
        lab.do("change", {"epsilon_decay": 100})
        assert "ε decays" in lab.do("stable_eta") and lab.session.frame.limit is None


def test_starting_from_the_exact_solution():
    with started() as lab:
        lab.do("start_from_exact")
        assert np.array_equal(lab.run.q, lab.report.solution.q)
    with started("jumps-5x5", gamma=1) as lab:
        lab.do("steps", 1)
        assert "cannot start from Q°" in lab.do("start_from_exact")
        assert lab.run.steps == 1


def test_restarting_the_window():
    with started() as lab:
        lab.do("steps", 1000)
        lab.do("restart_window")
        lab.do("steps", 1)
        assert (lab.run.steps, lab.report.measured.steps) == (1001, 1)


def test_a_new_seed_starts_a_new_run():
    with started() as lab:
        lab.do("steps", 1)
        lab.do("apply_settings", {"seed": "7"})
        lab.do("steps", 100)
        assert np.array_equal(lab.run.q, sarsa_tui.run("slippery-4x3", steps=100, seed=7).run.q)


def test_lowering_a_decayed_eta_lowers_it():
    with started(eta=0.1, eta_decay=1000) as lab:
        lab.do("steps", 90_000)
        lab.do("nudge_eta", False)
        assert lab.run.settings.eta == 0.001
