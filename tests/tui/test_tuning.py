import numpy as np
import pytest

import sarsa_tui
from tests.tui.support import LARGE, SMALL, opened


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_keys_climb_the_ladders_and_keep_the_table(size):
    async with opened(size=size) as user:
        await user.run(5000)
        table = user.report.run.q
        await user.press("[", "[", "]", ".", ".", ".", ",")
        assert "η 0.02  ε 0.5" in user.sees
        await user.press("m", ".", "a")
        assert "β 5  γ 1  Expected SARSA" in user.sees
        assert np.array_equal(user.report.run.q, table)
        assert user.report.measured.steps == 0


async def test_lowering_eta_to_the_offered_one_makes_every_state_stable():
    async with opened() as user:
        await user.run("2e6")
        assert "5 unstable" in user.sees
        assert "below η ≈ 0.0039; state 2,2 is the first to go" in user.sees
        await user.press("k")
        await user.run("2e7")
        assert "9 stable" in user.sees


async def test_theory_is_never_shown_for_earlier_settings():
    async with opened() as user:
        frames, take = [], user.app.view.update
        user.app.view.update = lambda: (frames.append(user.app.frame), take())
        await user.press(*"..,,,,]")
        await user.press("m")
        assert frames[-1].report.prediction
        for report in (frame.report for frame in frames if frame.report.solution):
            expected = sarsa_tui.solve("slippery-4x3", **vars(report.settings))
            assert np.array_equal(report.pairs["exact"], expected.pairs["exact"])
            if report.prediction:
                assert report.prediction.sigma == pytest.approx(expected.prediction.sigma)


async def test_starting_from_the_exact_solution():
    async with opened() as user:
        await user.press("0")
        assert np.array_equal(user.report.run.q, user.report.solution.q)


async def test_the_run_survives_when_there_is_no_exact_solution_to_start_from():
    async with opened("jumps-5x5", gamma=1) as user:
        await user.press("s", "0")
        assert "cannot start from Q°" in user.sees
        assert user.report.run.steps == 1


async def test_restarting_the_window():
    async with opened() as user:
        await user.run(1000)
        await user.press("w", "s")
        assert (user.report.run.steps, user.report.measured.steps) == (1001, 1)


async def test_the_form_takes_exact_values_and_names_a_bad_one():
    async with opened() as user:
        await user.press("s", "p")
        await user.enter("inf")
        assert "eta must be a number" in user.reads
        await user.press("escape", "p", "down", "down", "down")
        await user.enter("0.97")
        assert (user.report.settings.gamma, user.report.run.steps) == (0.97, 1)


async def test_a_new_seed_starts_a_new_run():
    async with opened() as user:
        await user.press("s", "p", "up")
        await user.enter("7")
        await user.run(100)
        assert np.array_equal(
            user.report.run.q, sarsa_tui.run("slippery-4x3", steps=100, seed=7).run.q
        )


async def test_lowering_a_decayed_eta_lowers_it():
    async with opened(eta=0.1, eta_decay=1000) as user:
        await user.run("9e4")
        await user.press("[")
        assert user.report.settings.eta == 0.001
