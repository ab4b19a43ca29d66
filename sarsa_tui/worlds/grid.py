"""A grid-world's description, and the MDP that it stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.kinds import Choice, Declaration, Number, parse
from sarsa_tui.worlds.board import Board
from sarsa_tui.worlds.build import Transitions, build_world, check_size
from sarsa_tui.worlds.moves import EXIT, MOVE_SETS
from sarsa_tui.worlds.options import READING
from sarsa_tui.worlds.world import About, World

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
    bump_reward: float = 0.0
    noise: float = 0.0
    slip: float = 0.0
    wind: tuple[int, ...] = ()  # for each column, how many cells it pushes up
    moves: str = "four"
    gusts: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def has_start(self) -> bool:
        return any(tile.start for tile in self.tiles_in_use().values())

    def tile(self, row: int, column: int) -> Tile:
        return self.tiles[self.rows[row][column]]

    def tiles_in_use(self) -> dict[str, Tile]:
        used = set("".join(self.rows))
        return {symbol: tile for symbol, tile in self.tiles.items() if symbol in used}


@dataclass(frozen=True)
class Switch:
    def parse(self, value: object) -> bool:
        word = Choice(("true", "yes", "on", "false", "no", "off")).parse(value)
        return word in ("true", "yes", "on")

    def __str__(self) -> str:
        return "true or false"


# The fields of a Grid that hold one value each.
PARAMETERS = {
    "slip": READING["slip"],
    "step_reward": READING["step_reward"],
    "bump_reward": Declaration(
        "bump reward", Number(), "Paid as well when a wall or the edge is in the way."
    ),
    "noise": Declaration("noise", Number(0), "Standard deviation of every reward."),
    "moves": Declaration("moves", Choice(tuple(MOVE_SETS)), "The moves that the agent has."),
    "gusts": Declaration("gusts", Switch(), "Wind is one less, the same or one more, at random."),
}


def set_parameters(grid: Grid, values: Mapping[str, object]) -> Grid:
    """A copy with these PARAMETERS, which may be given as text."""
    parsed = {name: parse(name, PARAMETERS[name].kind, value) for name, value in values.items()}
    return replace(grid, **parsed)


def grid_world(grid: Grid, about: About) -> World:
    """Cells are states, named `row,column`. Without a start tile, episodes start anywhere."""
    _check(grid)
    board = Board(grid)
    outcomes, is_state = board.outcomes(), board.is_state
    cells = np.argwhere(is_state.reshape(grid.shape))
    rows, columns = (np.array(list(map(str, range(size))), object) for size in grid.shape)
    names = ((rows + ",")[cells[:, 0]] + columns[cells[:, 1]]).tolist()

    actions = (*(move.name for move in board.moves), EXIT)
    transitions = Transitions(names, actions, *outcomes)
    starts = board.start[is_state]
    start = starts / starts.sum() if starts.any() else None
    transitions = replace(transitions, place=lambda _: "map")
    world = build_world(transitions, about, start, board.terminal[is_state], cells)
    return replace(world, grid=grid)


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
    set_parameters(grid, {name: getattr(grid, name) for name in PARAMETERS})
    if grid.gusts and not any(grid.wind):
        raise InputError("gusts vary the wind, but no column has any")
    for symbol, tile in grid.tiles.items():
        _check_tile(symbol, tile)


def _check_tile(symbol: str, tile: Tile) -> None:
    roles = [role for role in ("wall", "terminal", "cliff") if getattr(tile, role)]
    if roles and tile.start:  # an exit or a jump may be the start
        roles.append("start")
    roles += [role for role in ("exit", "jump") if getattr(tile, role)]
    if len(roles) > 1:
        raise InputError(f"tile '{symbol}' cannot be both {roles[0]} and {roles[1]}")
    if len(tile.jump) > 1:
        raise InputError(f"tile '{symbol}' must jump to a single symbol, not '{tile.jump}'")
    parse(f"the noise of tile '{symbol}'", PARAMETERS["noise"].kind, tile.noise)
