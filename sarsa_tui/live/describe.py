"""How to present a world that was opened."""

import re
from pathlib import PurePath

from sarsa_tui.analysis.sentences import describe_settings
from sarsa_tui.learning.run import Run
from sarsa_tui.numbers import counted
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.assume import still_assumed
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.world import World

_MAP_ROWS, _MAP_COLUMNS = 13, 40


def announcement(run: Run) -> str:
    """Empty for a new run of a bundled world."""
    about = run.world.about
    if run.steps:
        return f"Resumed at step {run.steps:,}."
    if about.name in bundled_worlds():
        return ""
    assumed = still_assumed(run.world, run.settings)
    return " ".join([f"Read as {about.format} (i shows this again).", *assumed])


def describe(world: World, settings: Settings) -> list[str]:
    """Lines of text, the title first."""
    about, grid = world.about, world.grid
    size = f"{grid.shape[0]}×{grid.shape[1]} cells" if grid else f"{len(world.reward):,} outcomes"
    return [
        world.title,
        f"{about.format} · {counted(world.n_states, 'state')} · {size}",
        "  ".join(describe_settings(settings)),
        "",
        *([*_map(grid.rows), ""] if grid else []),
        *([about.description] if about.description else []),
        *(f"• {sentence}" for sentence in still_assumed(world, settings)),
    ]


def _map(rows: tuple[str, ...]) -> list[str]:
    """The top left corner of a large one."""
    width = len(rows[0])
    if 2 * width <= _MAP_COLUMNS:
        lines = [" ".join(row) for row in rows[:_MAP_ROWS]]
    else:
        ending = "…" if width > _MAP_COLUMNS else ""
        lines = [row[:_MAP_COLUMNS] + ending for row in rows[:_MAP_ROWS]]
    return [*lines, "…"] if len(rows) > _MAP_ROWS else lines


def file_stem(world: World) -> str:
    """For the files that are made from it."""
    stem = re.sub(r"[^\w.-]+", "-", PurePath(world.about.name).stem)
    return stem.removesuffix("-edited")[:100] or "world"
