"""From what the user names to a run."""

from dataclasses import replace
from numbers import Number
from pathlib import Path
from typing import Any

from sarsa_tui.errors import InputError, at
from sarsa_tui.files import stamp
from sarsa_tui.learning.archive import is_archive
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.saving import load_run
from sarsa_tui.progress import busy
from sarsa_tui.settings import Settings, refuse_idle_parameters, refuse_two_policies
from sarsa_tui.worlds.assume import with_unreachable_goal_noted
from sarsa_tui.worlds.load import load_world, world_file
from sarsa_tui.worlds.options import READING, reading_options
from sarsa_tui.worlds.world import World


def open_world(source: Any, **options: Any) -> tuple[World, Settings]:
    """A world and its suggested or saved settings, overridden by the options that are not None."""
    with busy("Reading the world"):
        return _opened(source, options)[:2]


def open_run(source: Any, **options: Any) -> Run:
    """A new run, or a saved one. To a saved one, the options are a change of settings.

    Here `q0` may also be a whole table, as an array or a mapping.
    """
    table = options.pop("q0") if _is_table(options.get("q0")) else None
    with busy("Reading the world"):
        world, settings, saved = _opened(source, options)
    if not saved:
        with busy("Making the first table"):
            return Run(world, settings, q=table)
    if table is not None:
        raise InputError(f"{source}: a saved run has its own table, so q0 cannot be set")
    for name in ("seed", "q0"):
        if getattr(settings, name) != (old := getattr(saved.settings, name)):
            raise InputError(f"{source}: this run began with {name} {old}, which cannot change")
    saved.change(settings)
    return saved


def saved_run_file(source: Any) -> Path | None:
    path = world_file(source) if isinstance(source, str | Path) else None
    return path if path and is_archive(path) else None


def _is_table(q0: Any) -> bool:
    return not isinstance(q0, str | Path | Number | None)


def _opened(source: Any, options: dict[str, Any]) -> tuple[World, Settings, Run | None]:
    given = {name: value for name, value in options.items() if value is not None}
    refuse_two_policies(given)
    if _is_table(given.get("q0")):
        raise InputError("only a run can start from an array or a mapping; give q0 as a CSV file")
    loading, saved = {name: given.pop(name) for name in READING if name in given}, None
    if path := saved_run_file(source):
        with at(str(source)):
            if loading:
                raise InputError(f"a saved run has its world: {', '.join(loading)} cannot be set")
            saved = load_run(path)
    world = saved.world if saved else _loaded(source, loading)
    settings = (saved or world.about).settings.changed(given)
    refuse_idle_parameters(given, settings)
    world.start_for(settings)  # refuses a start that is no state
    if not saved and settings.start != world.about.settings.start:
        world = with_unreachable_goal_noted(world, settings.start)
    return world, settings, saved


def _loaded(source: Any, options: dict[str, Any]) -> World:
    """The world remembers how it was read, so that it can be read again."""
    if not isinstance(source, str | Path):
        return load_world(source, **options)
    before = stamp(path) if (path := world_file(source)) else ()
    world = load_world(source, **options)
    given = tuple(reading_options(options).items())
    return replace(world, about=replace(world.about, stamp=before, options=given))
