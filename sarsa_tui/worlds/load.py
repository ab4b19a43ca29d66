"""Open a world: by name, from a file of any format, from Gymnasium or from arrays."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sarsa_tui.errors import InputError, suggestion
from sarsa_tui.files import expanded
from sarsa_tui.worlds.assume import with_unreachable_goal_noted
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.formats import (
    array_files,
    arrays,
    cassandra,
    cs747,
    foreign,
    gym,
    json,
    table,
    text_grid,
    toml,
)
from sarsa_tui.worlds.formats.text import Likeness, checked_file, read_text, reading
from sarsa_tui.worlds.grid import PARAMETERS, grid_world, set_parameters
from sarsa_tui.worlds.options import reading_options
from sarsa_tui.worlds.world import About, World

_HEAD = 2**16  # the bytes at the top of a file that decide its format


@dataclass(frozen=True)
class Format:
    """For a binary format, `likeness` takes the first bytes and `read` the path; else, text."""

    likeness: Callable[[Any], Likeness]
    read: Callable[..., World]
    options: tuple[str, ...] = ()  # the reading options that `read` takes
    is_binary: bool = False


# Of two formats that a file is equally like, the earlier one is taken.
FORMATS = {
    "npz": Format(array_files.numpy_likeness, array_files.read_numpy, ("axes", "rewards"), True),
    "mat": Format(array_files.matlab_likeness, array_files.read_matlab, ("axes",), True),
    "json": Format(json.likeness, json.read, ("axes",)),
    "csv": Format(table.likeness, table.read, ("rewards",)),
    "toml": Format(toml.likeness, toml.read),
    "cs747": Format(cs747.likeness, cs747.read),
    "cassandra": Format(cassandra.likeness, cassandra.read),
    "grid": Format(text_grid.likeness, text_grid.read, ("legend",)),
}
_APPLIES_TO = {
    "format": "a file",
    "legend": "a text grid",
    "axes": "arrays P and R",
    "rewards": "a table of transitions or an .npy file",
}


def load_world(source: Any, **options: Any) -> World:
    """`source` is a bundled name, a path, `gym:ID`, an environment, a tuple (P, R) or a World.

    The options are format, slip, step_reward, legend, axes and rewards, as on the command line.
    Whatever is wrong raises an InputError that begins with the source's name.
    """
    about = About(_name(source), reopens=isinstance(source, str | Path))
    with reading(about.name):
        options = reading_options(options)
        parameters = {name: options.pop(name) for name in PARAMETERS if name in options}
        world = _with_parameters(_opened(source, about, options), parameters)
        return world if world is source else with_unreachable_goal_noted(world)


def world_file(source: World | str | Path) -> Path | None:
    """The file behind a world or a name, whether or not it exists just now."""
    if isinstance(source, World):
        return Path(source.about.file) if source.about.file else None
    if isinstance(source, str) and source.startswith("gym:"):
        return None
    if str(source) in bundled_worlds() and not (isinstance(source, Path) and source.is_file()):
        return bundled_worlds()[str(source)]
    return expanded(source).absolute()


def _name(source: Any) -> str:
    if isinstance(source, World):
        return source.about.name
    if isinstance(source, str | Path):
        return str(source)
    if hasattr(source, "unwrapped"):
        return getattr(getattr(source, "spec", None), "id", type(source.unwrapped).__name__)
    return "arrays"


def _opened(source: Any, about: About, options: dict[str, Any]) -> World:
    if isinstance(source, str | Path) and (path := world_file(source)):
        if not path.exists():
            hint = suggestion(about.name, bundled_worlds())
            raise InputError(f"no such file or bundled world{hint}")
        about = replace(about, title=path.name, file=str(path))
        return _read(checked_file(path), about, **options)
    if isinstance(source, tuple | list) and len(source) == 2:
        _refuse_others(options, ("axes",))
        return arrays.array_world(source[0], source[1], replace(about, format="arrays"), **options)
    _refuse_others(options, ())
    if isinstance(source, World):
        return source
    if isinstance(source, str):
        return gym.read(source.removeprefix("gym:"), about)
    if hasattr(source, "unwrapped"):
        return gym.environment_world(source, about)
    raise InputError("a world is a name, a path, a Gymnasium environment or a tuple (P, R)")


def _refuse_others(options: dict[str, Any], allowed: tuple[str, ...]) -> None:
    for name in options:
        if name not in allowed:
            raise InputError(f"{name} can be set only for {_APPLIES_TO[name]}")


def _read(path: Path, about: About, format: str | None = None, **options: Any) -> World:
    if format is not None:
        if (chosen := FORMATS.get(format.lower())) is None:
            raise InputError(f"the format must be one of {', '.join(FORMATS)}, not '{format}'")
        return _read_as(chosen, path if chosen.is_binary else read_text(path), about, options)

    with path.open("rb") as file:
        head = file.read(_HEAD)
    for candidate in FORMATS.values():
        if candidate.is_binary and candidate.likeness(head):
            return _read_as(candidate, path, about, options)
    likeness = Likeness.NONE
    try:
        text = read_text(path)
        chosen, likeness = _likeliest(text[:_HEAD], options)
        return _read_as(chosen, text, about, options)
    except InputError:
        if likeness < Likeness.SURE and (diagnosis := foreign.diagnosis(head)):
            raise InputError(diagnosis) from None
        raise


def _likeliest(head: str, options: dict[str, Any]) -> tuple[Format, Likeness]:
    """The format that a text is most like. In doubt, one that takes the given options wins."""
    scores = {it: it.likeness(head) for it in FORMATS.values() if not it.is_binary}
    hinted = [it for it in scores if options and options.keys() <= set(it.options)]
    best = max(scores, key=lambda it: (scores[it], it in hinted))
    is_numbers = best in (FORMATS["csv"], FORMATS["grid"]) and not re.search(r"[^\W\deE]", head)
    if hinted and "axes" not in options and (scores[best] < Likeness.SURE or is_numbers):
        best = hinted[0]
    elif not scores[best]:
        raise InputError(
            f"this is none of the known formats ({', '.join(FORMATS)}); --format names one, "
            "--legend explains a grid's symbols, and `sarsa-tui new FILE` writes a world to edit"
        )
    return best, scores[best]


def _read_as(format: Format, content: Path | str, about: About, options: dict[str, Any]) -> World:
    _refuse_others(options, format.options)
    return format.read(content, about, **options)


def _with_parameters(world: World, given: dict[str, Any]) -> World:
    if not given:
        return world
    if world.grid is None:
        raise InputError(f"{' and '.join(given)} can be set only for a grid")
    assumptions = tuple(it for it in world.about.assumptions if it.overruled_by not in given)
    about = replace(world.about, assumptions=assumptions)
    return grid_world(set_parameters(world.grid, given), about)
