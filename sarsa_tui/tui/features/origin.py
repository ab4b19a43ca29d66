"""Where a world came from: its format, and what was assumed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.sentences import describe_settings, forecast, theory_notes
from sarsa_tui.errors import printable
from sarsa_tui.learning.run import Run
from sarsa_tui.numbers import counted
from sarsa_tui.settings import Settings
from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.dialogs import Reading
from sarsa_tui.tui.drawing.sheet import shorten
from sarsa_tui.worlds.assume import still_assumed
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

_MAP_ROWS, _MAP_COLUMNS = 13, 40


def announcement(run: Run) -> str:
    """Empty for a new run of a bundled world."""
    about = run.world.about
    if run.steps:
        return f"Resumed at step {run.steps:,}."
    if about.name in bundled_worlds():
        return ""
    return " ".join(
        [f"Read as {about.format} (i shows this again).", *still_assumed(run.world, run.settings)]
    )


def describe(world: World, settings: Settings) -> Text:
    about, grid = world.about, world.grid
    size = f"{grid.shape[0]}×{grid.shape[1]} cells" if grid else f"{len(world.reward):,} outcomes"
    lines = [
        Text(world.title, "bold"),
        Text(f"{about.format} · {counted(world.n_states, 'state')} · {size}"),
        Text("  ".join(describe_settings(settings))),
        *(Text(row, "bold") for row in _map(world)),
        *([Text(about.description)] if about.description else []),
        *(Text(f"• {sentence}") for sentence in still_assumed(world, settings)),
    ]
    return Text("\n").join(lines)


def _map(world: World) -> list[str]:
    if not world.grid:
        return [""]
    height, width = world.grid.shape
    gap = " " * (2 * width <= _MAP_COLUMNS)
    rows = [shorten(printable(gap.join(row)), _MAP_COLUMNS) for row in world.grid.rows[:_MAP_ROWS]]
    return ["", *rows, *["…"] * (height > _MAP_ROWS), ""]


class _Origin(Reading):
    BINDINGS = [("i,q,enter", "close")]
    heading = "About this world"
    keys = "esc closes"

    def __init__(self, report: Report) -> None:
        super().__init__()
        world, notes = report.world, [forecast(report), *theory_notes(report)]
        self._text = Text("\n\n").join([describe(world, report.settings), *map(Text, notes)])
        self._file = printable(world.about.file)

    def content(self) -> ComposeResult:
        yield Static(self._text)
        yield Static(self._file, classes="aside", markup=False)


def _show(app: SarsaApp) -> object:
    return app.push_screen(_Origin(app.frame.report))


COMMANDS = [Command("i", "About this world", _show)]
