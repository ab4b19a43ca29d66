"""A grid-world's description, and the MDP that it stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sarsa_tui.arrays import Bools, Ints
from sarsa_tui.errors import InputError
from sarsa_tui.settings import Number, parse
from sarsa_tui.worlds.build import Transitions, build_world, check_size
from sarsa_tui.worlds.world import About, World

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
ACTIONS = (*MOVES, "exit")
MAX_WIND = 100


@dataclass(frozen=True)
class Tile:
    """What a symbol of the map means. The reward is paid on top of the step reward."""

    reward: float = 0.0  # on entering; for a jump or an exit, on leaving
    noise: float = 0.0
    wall: bool = False
    start: bool = False
    terminal: bool = False
    cliff: bool = False  # entering leads back to the start, and the episode goes on
    exit: bool = False  # the only action is `exit`, which ends the episode
    jump: str = ""  # every action leads to the cell with this symbol


PLAIN_TILES = {".": Tile(), "#": Tile(wall=True), "S": Tile(start=True)}


@dataclass(frozen=True)
class Grid:
    rows: tuple[str, ...]
    tiles: Mapping[str, Tile] = field(default_factory=lambda: PLAIN_TILES)
    step_reward: float = 0.0
    bump_reward: float = 0.0  # on top of the step reward, when a wall or the edge is in the way
    noise: float = 0.0  # of every step's reward
    slip: float = 0.0  # chance to move sideways instead, half to each side
    wind: tuple[int, ...] = ()  # for each column, how many cells it pushes up

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def tile(self, row: int, column: int) -> Tile:
        return self.tiles[self.rows[row][column]]


NUMBERS = {
    "step_reward": Number(),
    "bump_reward": Number(),
    "noise": Number(0),
    "slip": Number(0, 1),
}


def grid_world(grid: Grid, about: About) -> World:
    """Cells are states, named `row,column`. Without a start tile, episodes start anywhere."""
    _check(grid)
    board = _Board(grid)
    is_state = ~board.layer("wall") & ~board.layer("cliff")
    if not (is_state & ~board.layer("terminal")).any():
        raise InputError("the map has no cell to walk on")
    cells = np.flatnonzero(is_state)
    state_of = np.cumsum(is_state) - 1
    places = np.column_stack(np.divmod(cells, board.width))
    names = [f"{row},{column}" for row, column in places.tolist()]

    cell, action, target, probability, reward, noise, ends = board.outcomes(is_state)
    rows = Transitions(
        names, ACTIONS, state_of[cell], action, state_of[target], probability, reward, noise, ends,
        place=lambda _: "map",
    )  # fmt: skip
    starts = board.layer("start")[cells]
    start = starts / starts.sum() if starts.any() else None
    world = build_world(rows, about, start, board.layer("terminal")[cells])
    by_name = dict(zip(names, range(len(names)), strict=True))
    return replace(world, grid=grid, cells=places[[by_name[name] for name in world.state_names]])


def _check(grid: Grid) -> None:
    if not grid.rows or not grid.rows[0]:
        raise InputError("the map is empty")
    height, width = grid.shape
    check_size(height * width)
    for index, row in enumerate(grid.rows):
        if len(row) != width:
            raise InputError(f"map row {index} has {len(row)} cells, but row 0 has {width}")
        if unknown := set(row) - grid.tiles.keys():
            column = min(map(row.index, unknown))
            example = f'"{row[column]}" = {{ reward = 1, terminal = true }}'
            cause = f"no tile is called '{row[column]}'; add one under [tiles], such as {example}"
            raise InputError(f"map cell {index},{column}: {cause}")
    if grid.wind and len(grid.wind) != width:
        raise InputError(f"wind has {len(grid.wind)} numbers, but the map has {width} columns")
    if any(abs(strength) > MAX_WIND for strength in grid.wind):
        raise InputError(f"wind must be from -{MAX_WIND} to {MAX_WIND} cells")
    for name, kind in NUMBERS.items():
        parse(name, kind, getattr(grid, name))
    for symbol, tile in grid.tiles.items():
        roles = [role for role in ("wall", "terminal", "cliff") if getattr(tile, role)]
        roles += ["start"] if roles and tile.start else []
        roles += [role for role in ("exit", "jump") if getattr(tile, role)]
        if len(roles) > 1:
            raise InputError(f"tile '{symbol}' cannot be both {roles[0]} and {roles[1]}")


class _Board:
    """The map as flat arrays over its cells."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.height, self.width = grid.shape
        self.text = "".join(grid.rows)
        codes, self.kind = np.unique(np.array([self.text]).view(np.uint32), return_inverse=True)
        self.tiles = [grid.tiles[chr(code)] for code in codes]

    def layer(self, name: str) -> Any:
        return np.array([getattr(tile, name) for tile in self.tiles])[self.kind]

    def outcomes(self, is_state: Bools) -> list[Any]:
        """Columns: cell, action, next cell, probability, reward, noise, ends."""
        grid, reward = self.grid, self.layer("reward")
        noise = np.hypot(self.layer("noise"), grid.noise)
        acts = is_state & ~self.layer("terminal")
        exits = np.flatnonzero(acts & self.layer("exit"))
        jumpers = np.flatnonzero(acts & ~self.layer("exit") & (self.layer("jump") != ""))
        pays_on_entering = ~self.layer("exit") & (self.layer("jump") == "")
        walkers = np.flatnonzero(acts & pays_on_entering)

        parts: list[tuple[Any, ...]] = [(exits, 4, exits, 1.0, reward[exits], noise[exits], True)]
        jump_pay, landings = grid.step_reward + reward[jumpers], self._landings(jumpers, is_state)
        moved = [self._move(walkers, *move) for move in MOVES.values()]
        for action in range(4):
            parts.append((jumpers, action, landings, 1.0, jump_pay, noise[jumpers], False))
            for turn, chance in ((0, 1 - grid.slip), (-1, grid.slip / 2), (1, grid.slip / 2)):
                target, bumps = moved[(action + turn) % 4]
                enters = (target != walkers) & pays_on_entering[target]
                pay = grid.step_reward + enters * reward[target] + bumps * grid.bump_reward
                spread = np.where(enters, noise[target], grid.noise)
                if chance:
                    parts.append((walkers, action, target, chance, pay, spread, False))
        columns = zip(*(np.broadcast_arrays(*part) for part in parts), strict=True)
        return _merged(self._after_falls([np.concatenate(column) for column in columns]))

    def _move(self, cells: Ints, down: int, right: int) -> tuple[Ints, Bools]:
        """Where a move leads, and whether it is a bump.

        Sideways first, then up or down with the wind of the column that is being left.
        """
        blocked = np.pad(self.layer("wall").reshape(self.height, -1), 1, constant_values=True)
        row, column = np.divmod(cells, self.width)
        wind = np.array(self.grid.wind or [0] * self.width)[column]
        drop = np.clip(down - wind, -self.height, self.height)
        bumps = blocked[row + down + 1, column + right + 1]
        column = column + right * ~blocked[row + 1, column + right + 1]
        for distance in range(np.abs(drop).max(initial=0)):
            way = np.sign(drop) * (np.abs(drop) > distance)
            row = row + way * ~blocked[row + way + 1, column + 1]
        return row * self.width + column, bumps

    def _landings(self, jumpers: Ints, is_state: Bools) -> Ints:
        symbols, which = np.unique(self.layer("jump")[jumpers], return_inverse=True)
        for symbol in symbols:
            if self.text.count(symbol) != 1 or not is_state[self.text.index(symbol)]:
                raise InputError(f"a jump to '{symbol}' needs exactly one free cell of that symbol")
        return np.array([self.text.index(symbol) for symbol in symbols], int)[which]

    def _after_falls(self, columns: list[Any]) -> list[Any]:
        """Each outcome that lands on a cliff becomes one outcome for each start."""
        falls = self.layer("cliff")[columns[2]]
        if not falls.any():
            return columns
        starts = np.flatnonzero(self.layer("start") & ~self.layer("wall") & ~self.layer("cliff"))
        if not len(starts):
            raise InputError("a cliff leads back to the start, but the map has no start")
        check_size(0, int(falls.sum()) * len(starts))
        fallen = [np.repeat(column[falls], len(starts)) for column in columns]
        fallen[2], fallen[3] = np.tile(starts, falls.sum()), fallen[3] / len(starts)
        return [np.append(old[~falls], new) for old, new in zip(columns, fallen, strict=True)]


def _merged(columns: list[Any]) -> list[Any]:
    """Two ways to bump into the same corner are one outcome."""
    keys = [columns[index] for index in (5, 4, 2, 1, 0)]
    order = np.lexsort(keys)
    differs = np.ones(len(order), bool)
    differs[1:] = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
    merged = [column[order[differs]] for column in columns]
    merged[3] = np.bincount(np.cumsum(differs) - 1, columns[3][order])
    return merged
