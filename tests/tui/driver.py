"""Driving the app in tests, as a person at a terminal would."""

import asyncio
from contextlib import asynccontextmanager

from textual import events, keys

from sarsa_tui.learning.opening import open_run
from sarsa_tui.learning.run import Run
from sarsa_tui.tui.app import SarsaApp

SMALL, MEDIUM, LARGE = (80, 24), (120, 36), (200, 55)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.main = pilot, pilot.app, pilot.app.main

    @property
    def frame(self):
        return self.main.frame

    @property
    def report(self):
        return self.frame.report

    @property
    def selection(self):
        return self.main.selection

    @property
    def strips(self):
        """The rows of the top screen, with their styles."""
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def sees(self):
        return "\n".join(self.lines)

    def lines_of(self, selector):
        """The part of the screen that a widget covers."""
        x, y, width, height = self.app.screen.query_one(selector).region
        return [strip.crop(x, x + width).text for strip in self.strips[y : y + height]]

    def find(self, text):
        """The column and row at which it first appears."""
        assert text in self.sees, f"{text!r} is not on the screen:\n{self.sees}"
        return next((line.index(text), y) for y, line in enumerate(self.lines) if text in line)

    async def until(self, condition, seconds=120):
        """The condition is a function, or text that must be on the screen."""
        is_met = (lambda: condition in self.sees) if isinstance(condition, str) else condition
        try:
            async with asyncio.timeout(seconds):
                while not is_met():
                    assert self.app.is_running, "the app has ended"
                    await asyncio.sleep(0.005)
        except TimeoutError:
            raise AssertionError(f"waited in vain for {condition!r}:\n{self.sees}") from None
        await self.pilot.pause(0)

    async def settle(self):
        """Until the sessions are idle and their last frame is on the screen."""
        main = self.main

        def is_idle():
            if self.app.screen._layout_required or self.app.screen._callbacks:
                return False
            sessions = filter(None, (main.session, main.comparison))
            return all(it.is_idle for it in sessions) and main.frame is main.shown_session.frame

        for _ in range(2):  # a frame can set off one more job, or a new layout
            await self.until(is_idle)

    async def tap(self, *names):
        """Press keys without waiting for the session, as is needed for keys that start a run."""
        for name in names:
            await self.app.on_event(key_event(name))
        await self.pilot.pause(0)

    async def press(self, *names):
        await self.tap(*names)
        await self.settle()

    async def enter(self, text):
        """Type over the focused field, and accept."""
        await self.press(*text, "enter")

    async def run(self, amount):
        """Such as 5000, "1e6", "30 episodes" or "100 back"."""
        await self.tap("n")
        await self.enter(str(amount))

    async def click(self, text):
        await self.pilot.click(offset=self.find(text))
        await self.settle()

    async def resize(self, size):
        await self.pilot.resize_terminal(*size)
        await self.settle()


def key_event(name):
    if len(name) == 1 and name != " ":
        return events.Key(keys._character_to_key(name), name)
    return events.Key("space", " ") if name in (" ", "space") else events.Key(name, None)


@asynccontextmanager
async def opened(world="slippery-4x3", size=SMALL, *, steps=0, limit=False, first=(), **options):
    """`world` may be a Run. The limit is measured only if asked for, since that takes seconds."""
    run = world if isinstance(world, Run) else open_run(world, **options)
    if steps:
        run.advance(steps)
    app = SarsaApp(run, first, measures_limit=limit)
    async with app.run_test(size=size, tooltips=True) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
