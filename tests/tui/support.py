"""Driving the app in tests."""

import asyncio
from contextlib import asynccontextmanager

from textual import events, keys

from sarsa_tui.learning.opening import open_run
from sarsa_tui.tui.app import SarsaApp

SMALL, LARGE = (80, 24), (140, 40)


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def sees(self):
        """The main screen, as text."""
        return self.app.surface.text

    @property
    def reads(self):
        """Everything on the top screen, dialogs included."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def report(self):
        return self.app.frame.report

    async def until(self, condition, seconds=60):
        async with asyncio.timeout(seconds):
            while not condition():
                assert self.app.is_running, "the app has ended"
                await asyncio.sleep(0.002)
        await self.pilot.pause(0)

    async def settle(self):
        """Until the engine is idle and its last frame is on the screen."""
        engine = self.app.engine
        for _ in range(2):  # a frame can set off one more job
            await self.until(lambda: engine.settled and self.app.frame is engine.publisher.frame)

    async def tap(self, *keys):
        """Without waiting for the engine, for keys that start it running."""
        for key in keys:
            await self.app.on_event(_key_event(key))
            await self.pilot.pause(0)

    async def press(self, *keys):
        await self.tap(*keys)
        await self.settle()

    async def enter(self, text):
        """Types over the focused field, and accepts."""
        await self.tap(*text, "enter")
        await self.pilot.pause(0.02)
        await self.settle()

    async def run(self, amount):
        await self.tap("n")
        await self.enter(str(amount))


def _key_event(key):
    if len(key) == 1:
        return events.Key(keys._character_to_key(key), key)
    return events.Key(key, " " if key == "space" else None)


@asynccontextmanager
async def opened(world="slippery-4x3", size=SMALL, **options):
    async with SarsaApp(open_run(world, **options)).run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
