"""From what the user names to a run."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from sarsa_tui.errors import InputError
from sarsa_tui.files import stamp
from sarsa_tui.learning.run import Run
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.load import load_world, world_file
from sarsa_tui.worlds.world import World

LOAD_OPTIONS = ("format", "slip", "step_reward")


def open_world(source: Any, **options: Any) -> tuple[World, Settings]:
    """A world and its suggested settings, overridden by the options that are not None."""
    given = {name: value for name, value in options.items() if value is not None}
    if "beta" in given and "epsilon" in given and "policy" not in given:
        raise InputError("beta selects softmax and epsilon selects ε-greedy: give one of them")
    world = _loaded(source, {name: given.pop(name) for name in LOAD_OPTIONS if name in given})
    settings = world.about.settings.changed(given)
    world.start_for(settings)  # refuses a start that is no state
    return world, settings


def open_run(source: Any, **options: Any) -> Run:
    return Run(*open_world(source, **options))


def _loaded(source: Any, options: dict[str, Any]) -> World:
    """The world remembers how it was read, so that it can be read again."""
    if not isinstance(source, str | Path):
        return load_world(source, **options)
    before = stamp(path) if (path := world_file(source)) else ()
    world = load_world(source, **options)
    return replace(world, about=replace(world.about, stamp=before, options=tuple(options.items())))
