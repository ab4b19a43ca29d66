import numpy as np
import pytest

import sarsa_tui
from sarsa_tui.numbers import fit
from sarsa_tui.tui.app import SarsaApp
from tests.tui.support import LARGE, SMALL, User, opened


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_step_is_written_out_with_its_numbers(size):
    async with opened(size=size) as user:
        assert "Press space" in user.sees
        await user.press("s")
        assert "← 0.000 + 0.05·[−0.04 + 1·0.000 − 0.000] = −0.002" in user.sees
        for _ in range(3):
            await user.press("s")
            assert user.app.selection.pair == user.app.frame.now.updates[-1]["pair"]
        await user.run(500)
        shown = user.sees.split("] = ")[1].split()[0].replace("−", "-")
        assert float(shown) == pytest.approx(user.app.frame.now.updates[-1]["after"], abs=5e-4)


async def test_keys_give_the_same_run_as_the_api():
    async with opened() as user:
        await user.press("s", "s", "e", "e")
        assert user.report.run.episodes == 2
        await user.run("30 episodes")
        assert user.report.run.episodes == 32
        await user.run(300_000 - user.report.run.steps)
        expected = sarsa_tui.run("slippery-4x3", steps=300_000)
        assert sarsa_tui.to_json(user.report) == sarsa_tui.to_json(expected)


async def test_keys_pressed_while_compiling_are_kept():
    app = SarsaApp(sarsa_tui.open_run("cliff"))
    app.on_ready = lambda: None
    start, app.engine.start = app.engine.start, lambda: None
    async with app.run_test() as pilot:
        user = User(pilot)
        await user.tap("s", "[", "s", "[", "s")
        assert "Compiling" in user.sees
        start()
        await user.settle()
        assert (user.report.run.steps, user.report.settings.eta) == (3, 0.02)


async def test_space_runs_and_pauses_at_the_chosen_speed():
    async with opened() as user:
        await user.press("-", "-", "-")
        assert "‖ 1/s" in user.sees
        await user.press(*"+" * 10)
        assert "flat out" in user.sees
        await user.tap("space")
        await user.until(lambda: user.app.frame.now.steps > 1e6)
        assert "▶" in user.sees
        await user.press("space")
        assert user.app.frame.now.steps == user.report.run.steps == user.app.engine.run.steps


@pytest.mark.parametrize("key", ["f", "F"])
async def test_running_until_a_flip_stops_on_its_step(key):
    async with opened() as user:
        await user.run(10_000)
        selected = user.app.selection.state
        await user.press(key)
        last = user.app.frame.now.updates[-1]
        assert last["flipped"]
        assert f"Flip at step {user.report.run.steps:,}" in user.sees
        assert user.report.world.pair_state[last["pair"]] == user.app.selection.state
        assert key == "f" or user.app.selection.state == selected


async def test_back_and_forward_gives_the_same_run():
    async with opened() as user:
        await user.run("3e6")
        await user.press("f")
        before, trace = sarsa_tui.to_json(user.report), user.app.frame.now.updates
        steps = user.report.run.steps
        await user.press("b", "B")
        await user.run("899 back")
        assert user.report.run.steps == steps - 1000
        await user.run(1000)
        assert sarsa_tui.to_json(user.report) == before
        assert user.app.frame.now.updates.tolist() == trace.tolist()


async def test_stepping_back_stops_at_a_change_of_settings():
    async with opened() as user:
        await user.press("s", "s", "[", "s", "B")
        assert user.report.run.steps == 2
        assert "as far back" in user.sees


@pytest.mark.parametrize("keys", ["r r", "0 0", "r 0 . r", "E right w w escape"])
async def test_a_run_that_was_replaced_can_be_brought_back(keys):
    async with opened() as user:
        await user.run(1000)
        learnt = user.report.run.q.copy()
        await user.press(*keys.split())
        assert not user.report.run.steps
        await user.press("u")
        assert np.array_equal(user.report.run.q, learnt)


async def test_undo_reaches_past_a_short_run():
    async with opened() as user:
        await user.run(1000)
        await user.press("r", "s", "r", "u", "u")
        assert user.report.run.steps == 1000


async def test_a_world_without_episodes_says_so():
    async with opened("jumps-5x5") as user:
        await user.press("e")
        assert "has no episodes" in user.sees
        assert user.report.run.steps == 0


async def test_an_endless_episode_can_be_interrupted(tmp_path):
    path = tmp_path / "walled.toml"
    path.write_text('gamma = 0.9\nstep_reward = -1\nmap = "S.#.G"\ntiles.G = { terminal = true }')
    async with opened(path, max_steps=0, start="world") as user:
        await user.tap("e")
        await user.until(lambda: user.app.frame.now.steps > 1e6)
        await user.press("space")
        assert user.report.run.episodes == 0


async def test_a_bad_count_keeps_the_dialog_open():
    async with opened() as user:
        await user.run("lots")
        assert "must be a whole number" in user.reads


async def test_driving_on_a_grid_takes_the_chosen_actions():
    async with opened("cliff") as user:
        await user.press("d", "up", "right", "right", "escape")
        world, updates = user.report.world, user.app.frame.now.updates
        taken = [world.pair(*it) for it in (("3,0", "up"), ("2,0", "right"), ("2,1", "right"))]
        assert updates["pair"].tolist() == taken
        assert user.report.measured.steps == 0
        await user.press("up")
        assert user.report.run.steps == 3


async def test_driving_without_a_grid():
    async with opened("bandit") as user:
        await user.press("d")
        chosen = 1 - user.app.selection.pair
        await user.press("down", "enter")
        assert user.app.frame.now.updates["pair"].tolist() == [chosen]


async def test_the_log_lists_the_latest_updates():
    async with opened("cliff", size=LARGE, epsilon=1) as user:
        await user.press("l", "s")
        update = user.app.frame.now.updates[-1]
        row = next(line for line in user.sees.splitlines() if "  1  " in line and "3,0" in line)
        assert fit(update["reward"], 6) in row  # from Q = 0, δ is the reward
