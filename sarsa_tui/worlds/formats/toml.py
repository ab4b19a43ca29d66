"""The project's own format: a grid or a list of transitions, in TOML."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.errors import InputError, suggestion
from sarsa_tui.files import expanded
from sarsa_tui.kinds import LARGEST_VALUE, parse
from sarsa_tui.settings import ALIASES, DECLARATIONS
from sarsa_tui.worlds import assume
from sarsa_tui.worlds.build import Transitions, check_size
from sarsa_tui.worlds.formats.text import Likeness, line_at, quoted
from sarsa_tui.worlds.grid import PARAMETERS, PLAIN_TILES, Grid, Tile, grid_world, set_parameters
from sarsa_tui.worlds.world import About, World


class _Type(NamedTuple):
    description: str
    classes: tuple[type, ...]


_NUMBER = _Type("a number", (float, int))
_WHOLE_NUMBER = _Type("a whole number", (int,))
_BOOLEAN = _Type("true or false", (bool,))
_TEXT = _Type("text in quotes", (str,))
_NAME = _Type("a name", (str, int))
_NAME_OR_TABLE = _Type("a name or a table", (str, int, dict))
_TEXT_OR_ROWS = _Type("text or a list of rows", (str, list))
_LIST = _Type("a list", (list,))
_TABLE = _Type("a table", (dict,))

_COMMON_KEYS = {
    "title": _TEXT,
    "description": _TEXT,
    "gamma": _NUMBER,
    "learning": _TABLE,
}
_GRID_KEYS = {"map": _TEXT_OR_ROWS, "tiles": _TABLE, "wind": _LIST}
_GRID_KEYS |= dict.fromkeys(PARAMETERS, _NUMBER)
_GRID_KEYS |= {"moves": _TEXT, "gusts": _BOOLEAN}
_TRANSITION_KEYS = {"start": _NAME_OR_TABLE}
_TRANSITION_KEYS |= dict.fromkeys(("transitions", "terminal", "actions"), _LIST)
_TOP_KEYS = _COMMON_KEYS | _GRID_KEYS | _TRANSITION_KEYS
_TILE_KEYS = {field.name: _BOOLEAN for field in fields(Tile)}
_TILE_KEYS |= {"reward": _NUMBER, "noise": _NUMBER, "jump": _TEXT}
_NAMES = ("state", "action", "next")
ROW_DEFAULTS = {"probability": 1.0, "reward": 0.0, "noise": 0.0, "ends": False}
_ROW_KEYS = dict.fromkeys(_NAMES, _NAME) | dict.fromkeys(ROW_DEFAULTS, _NUMBER)
_ROW_KEYS["ends"] = _BOOLEAN
SYNONYMS = {"discount": "gamma", "grid": "map", "next_state": "next", "p": "probability"}
SYNONYMS |= {"prob": "probability", "done": "ends", "terminated": "ends"}

# Strings and comments are matched too, so that nothing inside them is taken for a key.
_KEY = re.compile(
    r"""(?s:"{3}.*?"{3}|'{3}.*?'{3})|#.*|("(?:\\.|[^"\\\n])*+"|'.*?'|[\w-]++)([ \t]*+[=:.\]])?"""
)


class _Fault(InputError):
    """A mistake at a key. tomllib keeps no positions, so its line is looked up afterwards.

    `repeat` is how often the same key occurs earlier in the file.
    """

    def __init__(self, key: str, message: str, repeat: int = 0) -> None:
        super().__init__(message)
        self.key, self.repeat = key, repeat


def likeness(head: str) -> Likeness:
    if re.search(
        r"""(?m)^[ \t]*+(["']?(map|grid|transitions)["']?[ \t]*+=|\[\[transitions)""", head
    ):
        return Likeness.SURE
    found = re.search(r"""(?m)^[ \t]*+(["']?\w++["']?[ \t]*+=|\[\[?[a-z]\w++\])""", head)
    return Likeness.SOME if found else Likeness.NONE


def read(text: str, about: About) -> World:
    check_size(0, text.count("next ="))  # before the slow part
    try:
        file = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None
    return world_of(file, replace(about, format="TOML", toml=text), text)


def world_of(file: dict[str, Any], about: About, text: str) -> World:
    """The world that the keys of a file describe. The text gives a mistake its line."""
    try:
        return _world(file, about, text)
    except _Fault as fault:
        raise InputError(f"{_line_of(text, fault.key, fault.repeat)}{fault}") from None


def _line_of(text: str, key: str, repeat: int) -> str:
    uses = [use.start() for use in _KEY.finditer(text) if use[2] and use[1].strip("\"'") == key]
    return f"{line_at(text, uses[repeat])}: " if repeat < len(uses) else ""


def _world(file: dict[str, Any], about: About, text: str) -> World:
    if ("map" in file) == ("transitions" in file):
        _check(file, _TOP_KEYS)
        raise InputError("a world needs either 'map' or 'transitions', above the first [table]")
    _check(file, _COMMON_KEYS | (_GRID_KEYS if "map" in file else _TRANSITION_KEYS))
    learning = file.get("learning", {})
    about = _described(file, learning, about)
    world = _grid(file, about) if "map" in file else _table(file, about, text)
    try:
        world.start_for(about.settings)
    except InputError as error:
        raise _Fault("start", f"learning.start: {error}", int("start" in file)) from None
    return world if "max_steps" in learning else assume.with_cut_if_trapped(world)


def _described(file: dict[str, Any], learning: dict[str, Any], about: About) -> About:
    given = ({"gamma": file["gamma"]} if "gamma" in file else {}) | learning
    for key, value in given.items():
        name = ALIASES.get(key, key)
        if name not in DECLARATIONS:
            raise _Fault(key, f"learning: {_unknown(key, DECLARATIONS)}")
        try:
            parse(key, DECLARATIONS[name].kind, value)
        except InputError as error:
            raise _Fault(key, str(error)) from None
    words = {key: " ".join(file[key].split()) for key in ("title", "description") if key in file}
    about = replace(about, **words).assuming(**given)  # type: ignore[arg-type]
    if q0_file := about.settings.q0_file:  # a relative name starts from the world's folder
        about = about.assuming(q0=Path(about.file).parent / expanded(q0_file))
    return about if "gamma" in given else assume.with_discount(about, None)


def _check(table: dict[str, Any], kinds: dict[str, _Type], where: str = "") -> None:
    for key, value in table.items():
        if key not in kinds:
            raise _Fault(key, where + _unknown(key, kinds))
        _expect(key, value, kinds[key], where + key)


def _expect(key: str, value: Any, kind: _Type, what: str) -> None:
    if type(value) not in kind.classes:
        found = f"the text {quoted(value)}" if isinstance(value, str) else quoted(value)
        raise _Fault(key, f"{what} must be {kind.description}, not {found}")
    if type(value) in (int, float) and not abs(value) <= LARGEST_VALUE:
        raise _Fault(key, f"{what} must be a finite number within ±{LARGEST_VALUE:g}")


def _unknown(key: str, known: Collection[str]) -> str:
    if key in _TOP_KEYS and "title" in known:  # it stands at the top, in the other kind of world
        return f"'{key}' goes with '{'map' if key in _GRID_KEYS else 'transitions'}' only"
    if key in _TOP_KEYS:
        return f"'{key}' belongs at the top of the file, above the first [table]"
    if key in DECLARATIONS:
        return f"'{key}' belongs under [learning]"
    return f"unknown key {quoted(key)}{suggestion(SYNONYMS.get(key, key[:40]), known)}"


def _items(file: dict[str, Any], key: str, kind: _Type) -> list[Any]:
    for item in file.get(key, []):
        _expect(key, item, kind, f"each item of {key}")
    return file.get(key, [])


def _grid(file: dict[str, Any], about: About) -> World:
    tiles = dict(PLAIN_TILES)
    for symbol, tile in file.get("tiles", {}).items():
        if len(symbol) != 1 or not symbol.isprintable():
            cause = _unknown(symbol, []) if symbol in _TOP_KEYS else "it must be one character"
            raise _Fault(symbol, f"tile {quoted(symbol)}: {cause}")
        _expect(symbol, tile, _TABLE, f"tile '{symbol}'")
        try:
            _check(tile, _TILE_KEYS, f"tile '{symbol}': ")
        except _Fault as fault:
            raise _Fault(symbol, str(fault)) from None
        # A reward for "S" leaves it the start, unless the entry says otherwise.
        tiles[symbol] = replace(tiles.get(symbol, Tile()), **tile)

    drawn = file["map"]
    rows = drawn.split("\n") if isinstance(drawn, str) else _items(file, "map", _TEXT)
    if " " not in tiles:
        rows = ["".join(row.split()) for row in rows]
    wind = tuple(_items(file, "wind", _WHOLE_NUMBER))
    grid = Grid(tuple(filter(None, rows)), tiles, wind=wind)
    for key in filter(file.__contains__, PARAMETERS):
        try:
            grid = set_parameters(grid, {key: file[key]})
        except InputError as error:
            raise _Fault(key, str(error)) from None
    return grid_world(grid, about if grid.has_start else about.assuming(assume.NO_START))


def _table(file: dict[str, Any], about: About, text: str) -> World:
    rows = _items(file, "transitions", _TABLE)
    for index, row in enumerate(rows):
        try:
            _check(row, _ROW_KEYS)
            for key in _NAMES:
                if row.get(key, "") == "":
                    raise _Fault(next(iter(row), ""), f"'{key}' is missing")
        except _Fault as fault:
            repeat = sum(fault.key in earlier for earlier in rows[:index])
            raise _Fault(fault.key, f"transition {index + 1}: {fault}", repeat) from None

    state, action, following = ([str(row[key]) for row in rows] for key in _NAMES)
    terminal = list(map(str, _items(file, "terminal", _NAME)))
    # Where the terminal states are listed, any other dead end is a typo.
    states = _numbered(state + (terminal if "terminal" in file else following))
    actions = _numbered([*map(str, _items(file, "actions", _NAME)), *action])
    for index, name in enumerate(following):
        if name not in states:
            cause = f"state {quoted(name)} has no transitions and is not listed as terminal"
            raise _Fault("next", cause + suggestion(name, states), index)

    probability, reward, noise, ends = (
        np.array([row.get(key, default) for row in rows], type(default))
        for key, default in ROW_DEFAULTS.items()
    )
    transitions = Transitions(
        list(states), list(actions),
        np.array([states[name] for name in state], int),
        np.array([actions[name] for name in action], int),
        np.array([states[name] for name in following], int),
        probability, reward, noise, ends,
        place=lambda row: f"{_line_of(text, 'next', row)}transition {row + 1}",
    )  # fmt: skip
    is_terminal = np.zeros(len(states), bool)
    is_terminal[[states[name] for name in terminal if name in states]] = True
    return assume.world_with_notes(transitions, about, _start(file, states), is_terminal)


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(dict.fromkeys(names))}


def _start(file: dict[str, Any], states: dict[str, int]) -> Floats | None:
    if "start" not in file:
        return None
    start = np.zeros(len(states))
    chances = file["start"] if isinstance(file["start"], dict) else {str(file["start"]): 1}
    for name, chance in chances.items():
        _expect("start", chance, _NUMBER, f"the chance to start in {quoted(name)}")
        if name not in states:
            hint = suggestion(name, states)
            raise _Fault("start", f"start: there is no state {quoted(name)}{hint}")
        start[states[name]] = chance
    return start
