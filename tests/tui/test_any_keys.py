import random

import pytest

from sarsa_tui.tui.engine.engine import Engine
from tests.tui.support import opened

SIZES = [(20, 5), (40, 12), (41, 30), (63, 15), (80, 24), (100, 13), (140, 40), (230, 60)]
TYPED = ["enter", "escape", "escape", "escape", "backspace", "y", "7"]
SPARED = ("q", "ctrl+c", ":")
WORLDS = ["slippery-4x3", "max-bias", "cliff", "jumps-5x5", "two-fixed-points", "four-rooms"]


async def mash(world, seed, presses):
    chance = random.Random(seed)
    async with opened(world) as user:
        app = user.app
        for _ in range(presses):
            keys = [key for it in app.commands if (key := it.keys.split()[0]) not in SPARED]
            in_dialog = len(app.screen_stack) > 1
            await user.tap(
                chance.choice([*TYPED, "down", "tab"] if in_dialog else keys + TYPED[-2:])
            )
            if chance.random() < 0.2:  # a sweep left running would only slow the test
                app.views[4].close()
            if chance.random() < 0.05:
                await user.pilot.resize_terminal(*chance.choice(SIZES))
            if chance.random() < 0.05 and not in_dialog:
                place = chance.randrange(app.size.width), chance.randrange(app.size.height - 1)
                await user.pilot.click(offset=place)
        app.engine.submit(Engine.pause)
        await user.settle()
        assert app.is_running
        assert app.frame.now.steps == app.frame.report.run.steps == app.engine.run.steps
        assert "nan" not in user.sees.split()


@pytest.mark.parametrize(("seed", "world"), list(enumerate(WORLDS)))
async def test_random_keys_neither_crash_nor_hang(seed, world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # keys may save files
    await mash(world, seed, presses=200)
