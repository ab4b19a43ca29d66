"""`python -m tests.tui.test_any_keys 50 400` makes that many runs of that many keys."""

import asyncio
import os
import random
import sys
import tempfile
from pathlib import Path

import pytest

from sarsa_tui.live.commands import job
from sarsa_tui.tui.modes import MODES
from sarsa_tui.tui.shell.keys import KEYS
from sarsa_tui.tui.views import VIEWS, view_class
from tests.tui.driver import key_event, opened

SIZES = [(20, 5), (40, 12), (63, 15), (80, 24), (100, 13), (140, 40), (230, 60)]
WORLDS = ["slippery-4x3", "max-bias", "cliff", "jumps-5x5", "two-fixed-points", "windy-king"]
BOUND = [*KEYS.values(), *(it.BINDINGS for it in (*map(view_class, VIEWS), *MODES.values()))]
# Without a slash or a tilde, no key can write outside the current folder.
ANY = sorted({key for group in BOUND for it in group for key in it.key.split(",")} - {"/", "slash"})
ANY = [*(it.replace("comma", ",") for it in ANY), *["escape"] * 9, *["enter"] * 5, "y", "7", ":"]

QUICK = [it for it in ANY if it not in ("a", "m", "5")]  # these compile, or start a sweep


async def mash(seed, presses, keys):
    chance = random.Random(seed)
    async with opened(WORLDS[seed % len(WORLDS)], limit=seed % 5 == 4) as user:
        app = user.app
        app.exit = lambda: None  # so only a crash ends it
        while presses > 0:
            presses -= (burst := chance.randrange(1, 40))
            for key in chance.choices(keys, k=burst):
                app.post_message(key_event(key))
            handled = asyncio.Event()
            app.call_later(handled.set)
            await user.until(handled.is_set)
            if chance.random() < 0.3:
                await user.pilot.resize_terminal(*chance.choice(SIZES))
            if chance.random() < 0.5:
                await user.pilot.click(offset=tuple(chance.randrange(it - 1) for it in app.size))
        await user.tap(*["escape"] * 4)
        for session in filter(None, (user.main.session, user.main.comparison)):
            session.submit(job("change", {"epsilon_decay": 1}))  # which ends the limit's search
            session.submit(job("pause"))
        await user.until(lambda: not user.main.shown_session.goal and not user.main.session.task)
        assert app.is_running and "nan" not in user.sees.split()


@pytest.mark.parametrize("seed", range(2))
async def test_bursts_of_random_keys_neither_crash_nor_hang(seed, folder):
    await mash(seed, presses=120, keys=QUICK)


if __name__ == "__main__":
    runs, presses, *first = map(int, sys.argv[1:])
    for seed in range(sum(first), sum(first) + runs):
        with tempfile.TemporaryDirectory() as scratch:
            (deep := Path(scratch, "a/b/c/d")).mkdir(parents=True)  # the open dialog can go up
            os.chdir(deep)
            asyncio.run(mash(seed, presses, QUICK if seed % 5 else ANY))
            print(f"seed {seed} passed", flush=True)
