"""The real app in a 140×40 terminal, flat out. It times itself from the inside."""

import asyncio
import json
import math
import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from textual import events

import sarsa_tui
from sarsa_tui.tui.app import SarsaApp
from sarsa_tui.tui.engine.engine import FRAME_SECONDS
from sarsa_tui.tui.engine.jobs import run_or_pause
from sarsa_tui.tui.launch import launch
from tests.benchmarks.generated import field
from tests.benchmarks.terminal import in_terminal

WORLDS = {"12 cells": lambda: "slippery-4x3", "40,000 cells": lambda: field(200)}
SECONDS = 3


class TimedApp(SarsaApp):
    CSS_PATH = Path(sarsa_tui.__file__).parent / "tui" / SarsaApp.CSS_PATH
    painted = 0

    def post_display_hook(self):
        self.painted += 1

    def on_ready(self):
        self.run_worker(self.time_everything())

    async def until(self, condition):
        while not condition():
            await asyncio.sleep(0.001)

    def press(self, key):
        self.post_message(events.Key(key, key if len(key) == 1 else None))

    async def headless_rate(self):
        await self.until(lambda: self.engine.settled)
        run, began = self.engine.run.copy(), perf_counter()
        while perf_counter() - began < SECONDS / 2:
            run.advance(2_000_000)
        return (run.steps - self.engine.run.steps) / (perf_counter() - began)

    async def flat_out(self, view):
        name, headless = view.title, await self.headless_rate()
        self.show(view)
        engine = self.engine
        if name == "Compare":  # it steps a pair of its own, with an engine that it makes when drawn
            self.surface.redraw()
            engine, headless = view.engine, headless / 2
            await self.until(lambda: engine.settled)
        engine.pace.chosen = math.inf
        engine.submit(run_or_pause)
        await asyncio.sleep(0.5)
        steps, painted, began = view.frame.now.steps, self.painted, perf_counter()
        await asyncio.sleep(SECONDS)
        seconds = perf_counter() - began
        yield (
            f"{name}: share of the headless rate",
            (view.frame.now.steps - steps) / seconds / headless,
            "≥ 0.8",
        )
        yield f"{name}: frames a second", (self.painted - painted) / seconds, "≥ 25"
        engine.submit(run_or_pause)
        await self.until(lambda: engine.settled)

    async def frames_until_shown(self, keys, shown):
        """The median over several presses, in frames."""
        delays = []
        for key in keys * 6:
            before, began = shown(), perf_counter()
            self.press(key)
            await self.until(lambda before=before: shown() != before)
            painted = self.painted
            await self.until(lambda painted=painted: self.painted > painted)
            delays.append(perf_counter() - began)
            await asyncio.sleep(0.3)
        return statistics.median(delays) / FRAME_SECONDS

    async def time_everything(self):
        rows = [row for view in self.views async for row in self.flat_out(view)]
        self.show(self.views[0])
        for state in ("paused", "running"):
            for what, keys, shown in (
                ("an arrow", ["right", "left"], lambda: self.selection.state),
                ("a change of η", "[]", lambda: self.frame.settings.eta),
                ("a step", "s" * (state == "paused"), lambda: self.frame.now.steps),
            ):
                if keys:
                    delay = await self.frames_until_shown(keys, shown)
                    rows.append((f"frames from {what} to the screen, {state}", delay, "≤ 2"))
            self.press("space")
        Path(sys.argv[2]).write_text(json.dumps(rows))
        self.exit()


def measure():
    for name in WORLDS:
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder, "rows.json")
            with in_terminal("-m", __name__, name, str(results)) as (_, output):
                for last in output:  # noqa: B007
                    pass
            assert results.exists(), last.decode(errors="replace")
            for what, ratio, target in json.loads(results.read_text()):
                yield f"{name}, {what}", ratio, target


if __name__ == "__main__":
    warm = sarsa_tui.open_run(WORLDS[sys.argv[1]]())
    warm.advance(10**8)
    launch(TimedApp(warm))
