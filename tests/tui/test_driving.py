import pytest

from tests.support import HOMEWORK, HOMEWORK_ANSWER, values_of
from tests.tui.driver import opened

PATH = ["right", "right", "down", "down"]


async def test_the_homework_comes_out(folder):
    (folder / "homework.toml").write_text(HOMEWORK)
    async with opened("homework.toml") as user:
        await user.press("d", "right")
        assert "Q(0,0 right) waits for a′" in user.sees and not user.frame.now.q.any()
        await user.press(*PATH[1:])
        assert "waits" not in user.sees
        await user.press(*PATH, "escape")
        assert values_of(user.frame.world, user.frame.now.q) == pytest.approx(HOMEWORK_ANSWER)
        await user.press("up")
        assert user.frame.now.steps == 8


async def test_a_rule_without_a_next_action_updates_at_once():
    async with opened("cliff", algorithm="q-learning", eta=0.5) as user:
        await user.press("d", "right")
        assert values_of(user.frame.world, user.frame.now.q) == {"3,0 right": -50}
        assert "waits" not in user.sees


async def test_the_driver_chooses_the_outcome():
    async with opened(start="2,0") as user:
        await user.press("d", "c", "up")
        assert "80 %  to 1,0" in user.sees
        rows = user.find("10 %  to 2,1")[1] - user.find("80 %  to 1,0")[1]
        await user.press(*["down"] * rows, "enter")
        assert user.frame.agent_state == user.frame.world.state("2,1")


async def test_without_a_grid_arrows_choose_and_enter_takes():
    async with opened("bandit") as user:
        await user.press("d", "down")
        assert "enter takes bad" in user.sees
        await user.press("enter")
        assert user.frame.now.updates["pair"].tolist() == [user.frame.world.pair("choose", "bad")]


async def test_moves_chosen_in_the_editor_can_be_driven():
    async with opened("cliff") as user:
        await user.press("E", "l")
        await user.click("four")
        await user.press("ctrl+shift+a")
        await user.enter("king+stay")
        await user.press("escape", "d", "pageup", "enter", "up")
        taken = [user.frame.world.action_name(it) for it in user.frame.now.path["pair"]]
        assert taken == ["up-right", "stay"]
        assert user.frame.agent_state == user.frame.world.state("1,1")
