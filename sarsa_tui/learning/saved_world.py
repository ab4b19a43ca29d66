"""The world inside a saved run. It is checked on reading, because the loop checks no index."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from sarsa_tui.errors import printable
from sarsa_tui.kinds import LARGEST_VALUE
from sarsa_tui.learning.archive import Archive
from sarsa_tui.learning.transfer import MODEL_ARRAYS
from sarsa_tui.learning.validation import require, require_within
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.build import check_size
from sarsa_tui.worlds.grid import PARAMETERS, Grid, Tile, grid_world, set_parameters
from sarsa_tui.worlds.world import About, Assumption, World

_WORDS = ("name", "title", "description", "format")
_NOT_SAVED = ("file", "stamp", "toml")
# Format 1 holds assumptions as bare sentences, of which these could be overruled.
_FORMAT_1_OPENINGS = {"No start is given": "start", "No discount is given": "gamma"}


def world_header(world: World) -> dict[str, Any]:
    return {
        "about": {key: it for key, it in asdict(world.about).items() if key not in _NOT_SAVED},
        "state_names": world.state_names,
        "action_names": world.action_names,
        "grid": world.grid and asdict(world.grid),
    }


def world_arrays(world: World) -> dict[str, Any]:
    arrays = {f"world.{name}": getattr(world, name) for name in MODEL_ARRAYS}
    arrays |= {"world.cells": world.cells} if world.grid else {}
    return arrays


def read_world(archive: Archive) -> World:
    header, stored = archive.header, archive.header["about"]
    words: dict[str, Any] = {name: printable(stored[name]) for name in _WORDS}
    options = tuple((name, str(value)) for name, value in stored["options"])
    about = About(**words, settings=Settings(**stored["settings"]), options=options)
    about = replace(about, reopens=bool(stored.get("reopens", True)))
    kinds = {"ends": bool} | dict.fromkeys(("start", "probability", "reward", "noise"), float)
    arrays: dict[str, Any] = {
        name: archive.array(f"world.{name}", kinds.get(name, np.int64), -1) for name in MODEL_ARRAYS
    }
    states, actions = (tuple(map(printable, header[it])) for it in ("state_names", "action_names"))
    world = World(
        about.assuming(*map(_assumption, stored["assumptions"])), states, actions, **arrays
    )
    if header["grid"]:
        cells = archive.array("world.cells", np.int64, len(states), 2)
        world = replace(world, grid=_grid(header["grid"]), cells=cells)
    _check(world)
    return world


def _assumption(stored: dict[str, Any] | str) -> Assumption:
    if isinstance(stored, str):
        return Assumption(stored, _FORMAT_1_OPENINGS.get(stored.partition(":")[0], ""))
    return Assumption(stored["text"], str(stored["overruled_by"]))


def _grid(stored: dict[str, Any]) -> Grid:
    def tile(values: dict[str, Any]) -> Tile:
        return Tile(**{key: type(it)(values[key]) for key, it in asdict(Tile()).items()})

    grid = Grid(
        rows=tuple(map(str, stored["rows"])),
        tiles={symbol: tile(values) for symbol, values in stored["tiles"].items()},
        wind=tuple(map(int, stored["wind"])),
    )
    return set_parameters(grid, {name: stored[name] for name in PARAMETERS if name in stored})


def _check(world: World) -> None:
    outcomes, names = len(world.next_state), len(world.state_names)
    check_size(names, outcomes)
    for name in ("probability", "reward", "noise", "ends"):
        require(len(getattr(world, name)) == outcomes, f"{name} has the wrong length")
    require(len(world.first_outcome) == world.n_pairs + 1, "first_outcome has the wrong length")
    require(0 < len(world.start) == world.n_states <= names, "start has the wrong length")
    for name, end in (("first_pair", world.n_pairs), ("first_outcome", outcomes)):
        require_within(name, firsts := getattr(world, name), 0, end)
        require(np.diff(firsts) > 0, f"{name} does not rise")
        require((firsts[0], firsts[-1]) == (0, end), f"{name} does not span its array")
    require_within("pair_action", world.pair_action, 0, len(world.action_names) - 1)
    require_within(
        "next_state", world.next_state, 0, np.where(world.ends, names, world.n_states) - 1
    )
    require_within("reward", world.reward, -LARGEST_VALUE, LARGEST_VALUE)
    require_within("noise", world.noise, 0, LARGEST_VALUE)
    require_within("probability", np.append(world.probability, world.start), 0, 1)
    sums = np.append(world.over_outcomes(np.ones(outcomes)), world.start.sum())
    require_within("a sum of probabilities", sums, 1 - 1e-9, 1 + 1e-9)
    if world.grid:
        cells = grid_world(world.grid, world.about).cells
        require(np.array_equal(cells, world.cells), "the map does not fit the states")  # type: ignore[arg-type]
