"""Open a world: by name, from a file of any format, from Gymnasium or from arrays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from os.path import expanduser
from pathlib import Path
from typing import Any

from sarsa_tui.errors import InputError, at, suggestion
from sarsa_tui.worlds.assume import with_unreachable_goal_noted
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.formats import arrays, cassandra, cs747, gym, table, text_grid, toml
from sarsa_tui.worlds.formats.text import Likeness
from sarsa_tui.worlds.grid import PARAMETERS, grid_world, set_parameters
from sarsa_tui.worlds.options import reading_options
from sarsa_tui.worlds.world import About, World

MAX_BYTES = 10**9
_HEAD = 2**16  # so much of a file decides its format


@dataclass(frozen=True)
class Format:
    """A binary format is shown the first bytes and given the path; the others get text."""

    likeness: Callable[[Any], Likeness]
    read: Callable[[Any, About], World]
    is_binary: bool = False


# Of two formats that a file is equally like, the earlier one is taken.
FORMATS = {
    "csv": Format(table.likeness, table.read),
    "toml": Format(toml.likeness, toml.read),
    "cs747": Format(cs747.likeness, cs747.read),
    "cassandra": Format(cassandra.likeness, cassandra.read),
    "grid": Format(text_grid.likeness, text_grid.read),
    "npz": Format(arrays.likeness, arrays.read, is_binary=True),
}


def load_world(source: Any, **options: Any) -> World:
    """`source` is a bundled name, a path, `gym:ID`, an environment, a tuple (P, R) or a World.

    The options are format, slip, step_reward, legend, axes and rewards, as on the command line.
    Whatever is wrong raises an InputError that begins with the source's name.
    """
    about = About(_name(source))
    with at(about.name):
        options = reading_options(options)
        parameters = {name: options.pop(name) for name in PARAMETERS if name in options}
        try:
            world = _with_parameters(_opened(source, about, options.get("format")), parameters)
            return with_unreachable_goal_noted(world)
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or error}") from None
        except MemoryError:
            raise InputError("there is not enough memory to load it") from None


def world_file(source: World | str | Path) -> Path | None:
    """The file behind a world or a name, whether or not it exists just now."""
    if isinstance(source, World):
        return Path(source.about.file) if source.about.file else None
    if isinstance(source, str) and source.startswith("gym:"):
        return None
    if str(source) in bundled_worlds() and not (isinstance(source, Path) and source.is_file()):
        return bundled_worlds()[str(source)]
    # Unlike Path's method, this leaves a name such as ~draft.csv alone.
    return Path(expanduser(source)).absolute()  # noqa: PTH111


def _name(source: Any) -> str:
    if isinstance(source, World):
        return source.about.name
    if isinstance(source, str | Path):
        return str(source)
    if hasattr(source, "unwrapped"):
        return getattr(getattr(source, "spec", None), "id", type(source.unwrapped).__name__)
    return "arrays"


def _opened(source: Any, about: About, format: str | None) -> World:
    if isinstance(source, str | Path) and (path := world_file(source)):
        return _read(path, replace(about, title=path.name, file=str(path)), format)
    if format is not None:
        raise InputError("a format can be chosen only for a file")
    if isinstance(source, World):
        return source
    if isinstance(source, str):
        return gym.read(source.removeprefix("gym:"), about)
    if hasattr(source, "unwrapped"):
        return gym.environment_world(source, about)
    if isinstance(source, tuple | list) and len(source) == 2:
        return arrays.array_world(source[0], source[1], replace(about, format="arrays"))
    raise InputError("a world is a name, a path, a Gymnasium environment or a tuple (P, R)")


def _read(path: Path, about: About, format: str | None) -> World:
    if format is not None and format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not '{format}'")
    if path.is_dir():
        raise InputError("this is a folder, not a file")
    if not path.exists():
        raise InputError(f"no such file or bundled world{suggestion(about.name, bundled_worlds())}")
    if not path.is_file():
        raise InputError("this is not an ordinary file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"the file is past the limit of {MAX_BYTES // 10**9} GB")

    with path.open("rb") as file:
        head = file.read(_HEAD)
    options = [FORMATS[format]] if format else list(FORMATS.values())
    for option in options:
        if option.is_binary and (format or option.likeness(head)):
            return option.read(path, about)
    text = _text(path, head)
    if format:
        return options[0].read(text, about)
    scores = [0 if option.is_binary else option.likeness(text[:_HEAD]) for option in options]
    if not any(scores):
        raise InputError(f"this is none of the known formats ({', '.join(FORMATS)})")
    return options[scores.index(max(scores))].read(text, about)


def _text(path: Path, head: bytes) -> str:
    if b"\0" in head:
        raise InputError("not UTF-8 text: it is binary or UTF-16; save it as UTF-8")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: not UTF-8 text; save the file as UTF-8") from None
    if not text or text.isspace():
        raise InputError("the file is empty")
    return text


def _with_parameters(world: World, given: dict[str, Any]) -> World:
    if not given:
        return world
    if world.grid is None:
        raise InputError(f"{' and '.join(given)} can be set only for a grid, and this is none")
    assumptions = tuple(it for it in world.about.assumptions if it.overruled_by not in given)
    about = replace(world.about, assumptions=assumptions)
    return grid_world(set_parameters(world.grid, given), about)
