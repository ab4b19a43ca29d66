"""The project's own format: a grid or a list of transitions, in TOML."""

import tomllib
from typing import Any

import numpy as np

from sarsa_tui.settings import Settings
from sarsa_tui.worlds.build import Transitions, build_world
from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile, grid_world
from sarsa_tui.worlds.world import About, World


def read(text: str, name: str) -> World:
    file = tomllib.loads(text)
    settings = Settings().changed({"gamma": file["gamma"], **file.get("learning", {})})
    about = About(name, file.get("title", ""), file.get("description", ""), settings=settings)
    return _grid(file, about) if "map" in file else _table(file, about)


def _grid(file: dict[str, Any], about: About) -> World:
    tiles = PLAIN_TILES | {symbol: Tile(**tile) for symbol, tile in file.get("tiles", {}).items()}
    numbers = {key: file.get(key, 0.0) for key in ("step_reward", "bump_reward", "noise", "slip")}
    wind = tuple(file.get("wind", ()))
    return grid_world(Grid(tuple(file["map"].split()), tiles, wind=wind, **numbers), about)


def _table(file: dict[str, Any], about: About) -> World:
    rows = file["transitions"]
    states = list(dict.fromkeys(row[key] for key in ("state", "next") for row in rows))
    actions = list(dict.fromkeys(row["action"] for row in rows))
    transitions = Transitions(
        states,
        actions,
        np.array([states.index(row["state"]) for row in rows]),
        np.array([actions.index(row["action"]) for row in rows]),
        np.array([states.index(row["next"]) for row in rows]),
        np.array([row.get("probability", 1.0) for row in rows]),
        np.array([row.get("reward", 0.0) for row in rows]),
        np.array([row.get("noise", 0.0) for row in rows]),
    )
    start = np.array([state == file["start"] for state in states], float)
    return build_world(transitions, about, start, np.isin(states, file.get("terminal", [])))
