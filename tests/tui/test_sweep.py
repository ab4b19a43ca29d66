import pytest
from textual.widgets import Input

from sarsa_tui.numbers import short, small
from sarsa_tui.tui.drawing.sheet import Sheet
from tests.experiments.support import printed
from tests.tui.support import LARGE, SMALL, opened


async def start(user, **ranges):
    await user.tap("5", "R")
    for name, text in ranges.items():
        user.app.screen.query_one(f"#{name}", Input).value = text
    await user.enter("")


async def finished(user):
    await user.until(lambda: not user.app.view.running)


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_screen_has_the_numbers_of_the_command_line(size):
    expected = printed("bandit --eta 0.01,0.05,0.2 --epsilon 0.2,0.5 --seeds 2 --steps 2e5")
    async with opened("bandit", size) as user:
        await start(user, eta="0.2, 0.05, 0.01", epsilon="0.2, 0.5", seeds="2", steps="2e5")
        await finished(user)
        points = expected["points"][3:]
        row = next(line for line in user.sees.splitlines() if "│ ε 0.5" in line)
        stable, unstable = row.split("┃")
        assert "100 % ✓" in stable and points[0]["stable_share"] == 1
        assert unstable.count(" 0 % !") == 2 and points[1]["stable_share"] == 0
        assert small(points[0]["critical_eta"]) in row
        await user.tap("left")
        assert f"η 0.05, ε 0.5: update {short(points[1]['update_rms'])}" in user.sees
        assert f"σ {short(points[1]['sigma'])}  shift {short(points[1]['shift'])}" in user.sees
        await user.tap(">")
        for fit in expected["fits"][3:5]:
            assert f"slope {fit['slope']:.2f} ±" in user.sees
        await user.tap(">")
        assert "A η 0.01  B η 0.05  C η 0.2" in user.sees


async def test_cancelling_keeps_the_finished_points():
    (expected,) = printed("bandit --eta 0.5 --seeds 2 --steps 1e4/eta")["points"]
    async with opened("bandit") as user:
        await start(user, eta="0.5, 1e-8", epsilon="0.2", seeds="2", steps="1e4/η")
        await user.until(lambda: "1 of 2 points" in user.sees and " left" in user.sees)
        await user.press("s")
        await user.until(lambda: "under way" in user.sees)
        await user.tap("escape")
        await finished(user)
        assert "Stopped: 1 of 2 points" in user.sees
        assert f"σ {short(expected['sigma'])}" in user.sees


async def test_the_offered_sweep_is_that_of_the_command_line():
    from sarsa_tui.experiments.sweep import open_sweep

    async with opened() as user:
        await user.tap("5", "s", "escape")
        await finished(user)
        offered, expected = user.app.view.job.plan, open_sweep("slippery-4x3").plan
        assert (offered.cells, offered.work) == (expected.cells, expected.work)


async def test_a_cell_opens_in_the_lab_by_key_or_click():
    async with opened() as user:
        await user.press("5", "right", "up", "enter")
        assert user.app.view.title == "Lab"
        assert (user.report.settings.eta, user.report.settings.epsilon) == (0.02, 0.1)
        await user.press("u", "5")
        await user.pilot.click(offset=(12, 5))
        await user.settle()
        assert (user.report.settings.eta, user.report.settings.epsilon) == (0.001, 0.05)


async def test_results_are_marked_once_their_settings_are_gone():
    async with opened("bandit") as user:
        await start(user, steps="100")
        await finished(user)
        await user.press("[", ".")
        assert "Earlier sweep" not in user.sees
        await user.press("m")
        assert "Earlier sweep: Two-armed bandit" in user.sees


async def test_bad_ranges_stay_in_the_form():
    async with opened("bandit") as user:
        await start(user, steps="1e17")
        assert "the limit is" in user.reads
        assert user.app.view.job is None


async def test_every_page_can_be_drawn_at_any_size():
    async with opened("jumps-5x5") as user:
        etas = ",".join(str(0.9**n) for n in range(15))
        await start(user, eta=etas, algorithm="sarsa,q-learning", steps="500", seeds="1")
        await finished(user)
        for title in ("Stability map", "update", "Reward per step"):
            for size in ((40, 8), (41, 13), (80, 20), (120, 30), (250, 70)):
                user.app.view.draw(sheet := Sheet.blank(*size))
                assert any(title in "".join(row) for row in sheet.page.chars)
            await user.tap(">", "down", "right")
