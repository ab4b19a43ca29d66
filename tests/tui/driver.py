"""Driving the app in tests."""

import asyncio
from contextlib import asynccontextmanager

from textual import events, keys

from sarsa_tui.learning.opening import open_run
from sarsa_tui.ui.app import SarsaApp

SMALL, MEDIUM, LARGE = (80, 24), (120, 36), (200, 55)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.main = pilot, pilot.app, pilot.app.main

    view = property(lambda self: self.main.view)
    frame = property(lambda self: self.main.frame)
    report = property(lambda self: self.main.frame.report)
    selection = property(lambda self: self.main.selection)
    session = property(lambda self: self.main.session)

    @property
    def lines(self):
        """The top screen, which may be a dialog."""
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def sees(self):
        return "\n".join(self.lines)

    def text_of(self, widget):
        """The part of the screen that a widget covers. It may be given as a selector or a class."""
        if isinstance(widget, str | type):
            widget = self.app.screen.query_one(widget)
        x, y, width, height = widget.region
        strips = self.app.screen._compositor.render_strips()[y : y + height]
        return "\n".join(strip.crop(x, x + width).text for strip in strips)

    async def until(self, condition, seconds=120):
        async with asyncio.timeout(seconds):
            while not condition():
                assert self.app.is_running, "the app has ended"
                await asyncio.sleep(0.002)
        await self.pilot.pause(0)

    async def settle(self):
        """Until the sessions are idle and the last frame is on the screen."""
        main = self.main

        def is_settled():
            sessions = filter(None, (main.session, main.comparison))
            return all(it.is_idle for it in sessions) and main.frame is main.shown_session.frame

        for _ in range(3):  # a frame can set off one more job, and a layout one more drawing
            await self.until(is_settled)

    async def tap(self, *keys):
        """Without waiting for the session, for keys that start it running."""
        for key in keys:
            self.app.post_message(key_event(key))
        handled = asyncio.Event()
        self.app.call_later(handled.set)
        while self.app.is_running and not handled.is_set():
            await asyncio.sleep(0.001)
        if self.app.is_running:
            await self.pilot.pause(0)

    async def press(self, *keys):
        await self.tap(*keys)
        await self.settle()

    async def enter(self, text):
        """Types over the focused field, and accepts."""
        await self.press(*text, "enter")

    async def run(self, amount):
        await self.tap("n")
        await self.enter(str(amount))


def key_event(key):
    if len(key) == 1:
        return events.Key(keys._character_to_key(key), key)
    return events.Key(key, " " if key == "space" else None)


@asynccontextmanager
async def opened(world="slippery-4x3", size=SMALL, limit=False, **options):
    app = SarsaApp(open_run(world, **options), measures_limit=limit)
    async with app.run_test(size=size, tooltips=True) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
