"""The Compare view, flat out on 40,000 cells in a 140×40 terminal. The app times itself."""

import asyncio
import json
import math
import sys
import tempfile
from pathlib import Path
from time import perf_counter, thread_time

import sarsa_tui
from sarsa_tui.live import commands
from sarsa_tui.tui.app import SarsaApp
from sarsa_tui.tui.launch import launch
from tests.benchmarks.generated import field
from tests.benchmarks.terminal import in_terminal

SECONDS = 6


class TimedApp(SarsaApp):
    CSS_PATH = Path(sarsa_tui.__file__).parent / "tui" / SarsaApp.CSS_PATH
    painted = set()  # the step counts that have reached the terminal

    def post_display_hook(self):
        self.painted.add(self.main.frame.now.steps)

    def on_ready(self):
        self.run_worker(self.time_compare())

    async def time_compare(self):
        await self.main.action_view("Compare")
        pair = self.main.comparison
        while not (pair.is_idle and self.main.session.is_idle):
            await asyncio.sleep(0.05)
        pair.pace.chosen = math.inf
        pair.submit(commands.job("run_or_pause"))
        await asyncio.sleep(1)
        self.painted.clear()
        began, worked = perf_counter(), thread_time()
        await asyncio.sleep(SECONDS)
        frames = len(self.painted)
        rows = [
            ("frames a second", frames / (perf_counter() - began), "≥ 25"),
            (
                "the screen's CPU time for a frame, in ms",
                1e3 * (thread_time() - worked) / frames,
                "",
            ),
        ]
        Path(sys.argv[1]).write_text(json.dumps(rows))
        self.exit()


def measure():
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "rows.json")
        with in_terminal("-m", __spec__.name, str(results)) as (_, output):
            *_, last = output
        assert results.exists(), last.decode(errors="replace")
        for what, figure, target in json.loads(results.read_text()):
            yield f"Compare on 40,000 cells: {what}", figure, target


if __name__ == "__main__":
    if sys.argv[1:]:
        launch(TimedApp(sarsa_tui.open_run(field(200)), measures_limit=False))
    for what, figure, target in measure():
        print(f"{what:<78} {figure:6.1f}  {target}")
