"""Any world as a TOML world file that loads to the same MDP and suggested settings."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from sarsa_tui.files import expanded
from sarsa_tui.settings import Settings, selected_policies
from sarsa_tui.worlds.assume import assuming
from sarsa_tui.worlds.formats.toml import ROW_DEFAULTS
from sarsa_tui.worlds.grid import PARAMETERS, PLAIN_TILES, Grid, Tile
from sarsa_tui.worlds.world import World


def to_toml(world: World, folder: Path = Path()) -> str:
    """The text of a file in this folder. A world that came from TOML keeps its comments."""
    if name := world.about.settings.q0_file:
        world = assuming(world, q0=_seen_from(folder, expanded(name)))
    about = world.about
    if about.toml:
        from sarsa_tui.worlds.rewrite import rewritten  # tomlkit is slow to import

        return rewritten(about.toml, world)
    words = {"title": about.title, "description": about.description}
    lines = [
        *([f"# Converted from: {about.format}."] if about.format != "TOML" else []),
        *(f"# {sentence}" for sentence in about.assumptions if about.format != "TOML"),
        *_pairs({key: text for key, text in words.items() if text}),
        *_pairs({"gamma": about.settings.gamma}),
        *(_grid(world.grid) if world.grid else _transitions(world)),
        "",
        "[learning]",
        *_pairs(_learning(about.settings)),
    ]
    return "\n".join(lines) + "\n"


def _seen_from(folder: Path, file: Path) -> str:
    """The file's name relative to the folder, so that the two can be moved together."""
    file = file.parent.resolve() / file.name
    if file.drive != folder.resolve().drive:
        return str(file)
    name = Path(os.path.relpath(file, folder.resolve())).as_posix()
    return name if file.suffix[1:].isalpha() else f"./{name}"  # or q0 would not take it for a file


def _grid(grid: Grid) -> Iterator[str]:
    yield from _pairs(_changes({key: getattr(grid, key) for key in PARAMETERS}, vars(Grid(()))))
    if any(grid.wind):
        yield f"wind = {_value(list(grid.wind))}"
    yield 'map = """'
    yield from (_string(row)[1:-1] for row in grid.rows)
    yield '"""'
    tiles = {
        symbol: _changes(asdict(tile), asdict(PLAIN_TILES.get(symbol, Tile())))
        for symbol, tile in grid.tiles_in_use().items()
        if tile != PLAIN_TILES.get(symbol)
    }
    if tiles:
        yield from ("", "[tiles]", *_pairs(tiles))


def _transitions(world: World) -> Iterator[str]:
    states, actions = world.state_names, world.action_names
    starts = {states[state]: world.start[state] for state in np.flatnonzero(world.start)}
    if len(starts) == 1:
        yield f"start = {_value(next(iter(starts)))}"
    yield f"terminal = {_value(list(states[world.n_states :]))}"
    if list(dict.fromkeys(world.pair_action.tolist())) != list(range(len(actions))):
        yield f"actions = {_value(list(actions))} # in this order"

    yield "transitions = ["
    quote, pair = cache(_string), world.outcome_pair
    ends = world.ends & (world.next_state < world.n_states)  # a terminal state needs no word
    columns = (world.pair_state[pair], world.pair_action[pair], world.next_state)
    numbers = (world.probability, world.reward, world.noise, ends)
    for state, action, following, *values in zip(
        *(c.tolist() for c in columns + numbers), strict=True
    ):
        names = f"state = {quote(states[state])}, action = {quote(actions[action])}"
        rest = _pairs(_changes(dict(zip(ROW_DEFAULTS, values, strict=True)), ROW_DEFAULTS))
        yield f"  {{ {', '.join([names, f'next = {quote(states[following])}', *rest])} }},"
    yield "]"
    if len(starts) > 1 and np.ptp(world.start) > 0:
        yield from ("", "[start]", *_pairs(starts))


def _learning(settings: Settings) -> dict[str, Any]:
    """η, the policy's parameter, max_steps (or loading would choose it) and all non-defaults."""
    values = asdict(settings)
    usual = ("eta", settings.behaviour.parameter, "max_steps")
    chosen = {key: values[key] for key in usual} | _changes(values, asdict(Settings()))
    del values["gamma"]
    if len(selected_policies(chosen)) > 1:
        chosen["policy"] = settings.policy
    return {key: chosen[key] for key in values if key in chosen}


def _changes(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value != defaults[key]}


def _pairs(table: Mapping[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items()]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_]+", key) else _string(key)


def _value(value: Any) -> str:
    """On one line, which tomli_w does not do for lists and tables."""
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}" if value else "{}"
    return str(value).lower()


def _string(text: str) -> str:
    return tomli_w.dumps({"x": text}).removeprefix("x = ").removesuffix("\n")
