"""Edits of a grid at one cell. Each returns a new grid, which `edited_world` then checks."""

from dataclasses import replace
from itertools import chain
from string import ascii_letters, digits

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.assume import NO_START, with_unreachable_goal_noted
from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile, grid_world
from sarsa_tui.worlds.world import World

Cell = tuple[int, int]
FLOOR = Tile()
_MORE_SYMBOLS = range(0x100, 0x250)  # Latin letters with accents


def edited_world(world: World, grid: Grid) -> World:
    about = replace(world.about, assumptions=(), reopens=False).assuming("Edited in the app.")
    edited = grid_world(grid, about if grid.has_start else about.assuming(NO_START))
    return with_unreachable_goal_noted(edited)


def clear(grid: Grid, cell: Cell) -> Grid:
    return _with_tile(grid, cell, FLOOR)


def toggle_wall(grid: Grid, cell: Cell) -> Grid:
    return _with_tile(grid, cell, FLOOR if grid.tile(*cell).wall else Tile(wall=True))


def toggle_goal(grid: Grid, cell: Cell) -> Grid:
    """A new goal is like the best one on the map, or pays 1."""
    ends = [tile for tile in grid.tiles_in_use().values() if tile.terminal or tile.exit]
    goals = [tile for tile in ends if tile.reward >= 0] or [Tile(reward=1.0, terminal=True)]
    goal = max(goals, key=lambda tile: tile.reward)
    return _with_tile(grid, cell, FLOOR if grid.tile(*cell) in ends else goal, "G")


def toggle_cliff(grid: Grid, cell: Cell) -> Grid:
    cliffs = [tile for tile in grid.tiles_in_use().values() if tile.cliff]
    cliff = cliffs[0] if cliffs else Tile(reward=-100.0, cliff=True)
    return _with_tile(grid, cell, FLOOR if grid.tile(*cell).cliff else cliff, "C")


def move_start(grid: Grid, cell: Cell) -> Grid:
    """The cell becomes the only start."""
    here = grid.tile(*cell)
    if here.wall or here.terminal or here.cliff:
        raise InputError("an episode cannot start in a wall, a goal or a cliff")
    for symbol, tile in grid.tiles_in_use().items():
        if tile.start:
            grid, other = _symbol_for(grid, symbol, replace(tile, start=False))
            grid = replace(grid, rows=tuple(row.replace(symbol, other) for row in grid.rows))
    return _with_tile(grid, cell, replace(here, start=True))


def set_reward(grid: Grid, cell: Cell, reward: float, noise: float) -> Grid:
    if grid.tile(*cell).wall:
        raise InputError("a wall is never entered, so it has no reward")
    return _with_tile(grid, cell, replace(grid.tile(*cell), reward=reward, noise=noise))


def _with_tile(grid: Grid, cell: Cell, tile: Tile, preferred: str = "") -> Grid:
    row, column = cell
    if tile == grid.tile(*cell):
        return grid
    grid, symbol = _symbol_for(grid, grid.rows[row][column], tile, preferred)
    line = grid.rows[row][:column] + symbol + grid.rows[row][column + 1 :]
    return replace(grid, rows=(*grid.rows[:row], line, *grid.rows[row + 1 :]))


def _symbol_for(grid: Grid, old: str, tile: Tile, preferred: str = "") -> tuple[Grid, str]:
    """A symbol for the tile, and a grid that knows it. Jumps find their cell by its symbol."""
    tiles = PLAIN_TILES | grid.tiles_in_use()
    landings = {it.jump for it in tiles.values()}
    alike = [symbol for symbol, it in tiles.items() if it == tile and symbol not in landings]
    spare = chain(preferred, ascii_letters, digits, map(chr, _MORE_SYMBOLS))
    symbols = chain(landings & {old}, alike, (it for it in spare if it not in tiles))
    if (symbol := next(symbols, None)) is None:
        raise InputError("the map has too many kinds of tile")
    return replace(grid, tiles=tiles | {symbol: tile}), symbol
