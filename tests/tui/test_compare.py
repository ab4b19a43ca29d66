import pytest
from textual.widgets import Input

import sarsa_tui
from sarsa_tui.numbers import short, small
from sarsa_tui.tui.drawing.sheet import Sheet
from sarsa_tui.tui.engine.engine import Goal
from tests.experiments.support import printed
from tests.tui.support import LARGE, SMALL, opened


async def sides(user):
    """The reports of both, once they are on the screen."""
    engine = user.app.views[5].engine
    for _ in range(2):
        await user.until(lambda: engine.settled)
    await user.pilot.pause(0.01)
    return [frame.report for frame in engine.frames]


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_both_sides_have_the_numbers_of_the_command_line(size):
    expected = printed("cliff --eta 0.5 --algorithm sarsa,q-learning --seeds 1 --episodes 500")
    async with opened("cliff", size, eta=0.5) as user:
        await user.tap("6")
        await user.run("500 episodes")
        await sides(user)
        row = next(line for line in user.sees.splitlines() if "route" in line)
        for half, point in zip(row.split("││"), expected["points"], strict=True):
            assert f"return {short(point['mean_return'])}" in half
            assert f"σ {small(point['sigma'])}" in half
        assert "route 13 steps" in row.split("││")[1]
        assert "episode 501" in user.sees
        assert user.report.run.steps == 0


async def test_the_sides_keep_in_step():
    async with opened("cliff") as user:
        await user.tap("6", "s", "s")
        assert [it.run.steps for it in await sides(user)] == [2, 2]
        await user.tap("e")
        assert [it.run.episodes for it in await sides(user)] == [1, 1]
        await user.run("60000 episodes")  # many chunks, and one side needs more of them
        assert [it.run.episodes for it in await sides(user)] == [60_001, 60_001]
        await user.tap("r")
        assert [it.run.steps for it in await sides(user)] == [0, 0]


async def test_space_cancels_a_long_run_with_the_sides_level():
    async with opened() as user:
        await user.tap("6")
        await user.run("1e15")
        await user.until(lambda: user.app.view.frame.now.steps > 500_000)
        await user.tap("space")
        for report, rule in zip(await sides(user), ("sarsa", "q-learning"), strict=True):
            expected = sarsa_tui.run(
                "slippery-4x3", steps=user.app.view.frame.now.steps, algorithm=rule
            )
            assert sarsa_tui.to_json(report) == sarsa_tui.to_json(expected)


async def test_a_side_can_be_edited_and_follows_the_other_settings():
    async with opened("max-bias") as user:
        await user.tap("6", "s", "B")
        user.app.screen.query_one("#algorithm", Input).value = "expected-sarsa"
        user.app.screen.query_one("#q0", Input).value = "1"
        await user.enter("")
        await user.press("[")
        first, second = await sides(user)
        assert first.settings == user.report.settings
        assert second.settings == first.settings.changed({"algorithm": "expected-sarsa", "q0": 1})
        assert (first.run.steps, second.run.q.min()) == (0, 1)
        assert "A SARSA  η 0.05  ε 0.1  first Q 0" in user.sees


async def test_leaving_the_view_pauses_the_pair_and_keeps_it():
    async with opened() as user:
        await user.tap("6", "space", "1")
        first, second = await sides(user)
        await user.press("[", "]", "6")
        assert first.run.steps == second.run.steps == (await sides(user))[0].run.steps


@pytest.mark.parametrize("world", ["four-rooms", "jumps-5x5", "bandit"])
async def test_it_can_be_drawn_at_any_size(world):
    async with opened(world) as user:
        await user.tap("6")
        user.app.view.engine.submit(lambda engine: engine.pursue(Goal(steps=5000)))
        await sides(user)
        for size in ((40, 8), (41, 13), (80, 20), (250, 70)):
            user.app.view.draw(sheet := Sheet.blank(*size))
            assert "A SARSA" in "".join(sheet.page.chars[0])
