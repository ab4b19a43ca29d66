"""Saving the run, or its world."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sarsa_tui.learning.opening import open_world
from sarsa_tui.learning.saving import packed
from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.features.save_dialog import Output, WriteDialog
from sarsa_tui.worlds.write import to_toml

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


def ask(app: SarsaApp, world_first: bool = False) -> object:
    run = Output(
        "The run, to resume it later: world, settings, table and statistics",
        ".sarsa",
        lambda engine: packed(engine.run),
        lambda engine, _: app.unsaved.worlds.discard(engine.run.world),
    )
    is_edited = world_first or app.frame.world in app.unsaved.worlds
    ending = "-edited" * is_edited + ".toml"
    world = Output("The world and the settings, as a TOML file", ending, _as_toml, _adopt)
    return app.push_screen(WriteDialog(app, "Save", [world, run] if is_edited else [run, world]))


def _as_toml(engine: Engine) -> str:
    world = engine.run.world
    return to_toml(replace(world, about=replace(world.about, settings=engine.run.settings)))


def _adopt(engine: Engine, path: Path) -> None:
    """From now on the world is that file's, and follows its changes."""
    engine.run.world = replace(engine.run.world, about=open_world(path)[0].about)


COMMANDS = [Command("S", "Save the run or the world", ask)]
