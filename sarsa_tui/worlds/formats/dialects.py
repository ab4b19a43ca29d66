"""What the symbols of a text grid mean. There is no standard, so the symbols present decide."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from string import ascii_lowercase

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.formats.text import number
from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile
from sarsa_tui.worlds.options import Meaning

NUMBER = re.compile(r"[-+−]?(\d++[.,]?\d*+|\.\d++)([eE][-+]?\d++)?")
MAX_NUMBERS = 20_000
FLOOR, WALL, START = (PLAIN_TILES[symbol] for symbol in ".#S")
_END, _PRIZE = Tile(terminal=True), Tile(reward=1.0, terminal=True)
_RING = 8  # the walls around one cell; so many 1s are hardly rewards
_FALL = -100.0  # with the step, as on Sutton and Barto's cliff
_PIT = Tile(reward=_FALL + 1, terminal=True)


@dataclass(frozen=True)
class Dialect:
    name: str
    legend: dict[str, Tile]
    explanation: str
    gamma: float = 1.0
    slip: float = 0.0
    step_reward: float = -1.0
    goal: Tile = _END
    pit: Tile = _PIT

    def grid(self, rows: Sequence[Sequence[str]]) -> Grid:
        """The grid in the symbols of a world file: one character a cell, with `.`, `#` and `S`."""
        symbols = {tile: symbol for symbol, tile in PLAIN_TILES.items()} | {self.goal: "G"}
        spare = chain(ascii_lowercase, map(chr, range(0x4E00, 0x9FFF)))
        for theirs, tile in self.legend.items():
            if tile not in symbols:
                is_free = re.fullmatch("[A-FH-RT-Z]", theirs)
                symbols[tile] = theirs if is_free else next(spare)
        ours = {theirs: symbols[tile] for theirs, tile in self.legend.items()}
        drawn = tuple("".join(map(ours.__getitem__, row)) for row in rows)
        tiles = {symbol: tile for tile, symbol in symbols.items()}
        return Grid(drawn, tiles, step_reward=self.step_reward, slip=self.slip)

    def tile(self, symbol: str, meaning: Meaning) -> Tile:
        """The tile that an entry of the user's legend stands for."""
        own_reward = _value(symbol) if NUMBER.fullmatch(symbol) else 0.0
        tile = {
            "floor": FLOOR,
            "wall": WALL,
            "start": START,
            "goal": self.goal,
            "pit": self.pit,
            "cliff": Tile(reward=_FALL - self.step_reward, cliff=True),
            "exit": Tile(reward=own_reward, exit=True),
        }[meaning.role]
        return tile if meaning.reward is None else replace(tile, reward=meaning.reward)


def _legend(*entries: tuple[Iterable[str], Tile]) -> dict[str, Tile]:
    return {symbol: tile for symbols, tile in entries for symbol in symbols}


_MAZE = Dialect(
    "maze",
    _legend(("#X", WALL), (" .", FLOOR), ("SA", START), ("GBE", _END)),
    "S or A is the start; G, B or E a goal.",
)
FROZEN_LAKE = Dialect(
    "FrozenLake",
    {"S": START, "F": FLOOR, "G": _PRIZE, "H": _END},
    "G pays 1 and ends the episode; H ends it.",
    gamma=0.99, slip=2 / 3, step_reward=0.0, goal=_PRIZE, pit=_END,
)  # fmt: skip
_PACMAN = Dialect(
    "Pacman layout",
    {"%": WALL, " ": FLOOR, "P": START, ".": _END},
    "P is the start, and the dot the goal.",
)
CS747 = Dialect(
    "CS747 maze",
    _legend(("1", WALL), ("0", FLOOR), ("2S", START), ("3G", _END)),
    "1 is a wall, 2 or S the start, and 3 or G a goal.",
)
EXITS = Dialect(
    "numbers",
    _legend(("#X", WALL), ("_.", FLOOR), ("S", START)),
    "A number is an exit, paid by the action 'exit'.",
    gamma=0.9, slip=0.2, step_reward=0.0, goal=_PRIZE, pit=Tile(reward=-1.0, terminal=True),
)  # fmt: skip
_DRAWN = (_MAZE, FROZEN_LAKE, _PACMAN, CS747)  # whose cells need not be set apart
SYMBOLS = set(chain(EXITS.legend, *(dialect.legend for dialect in _DRAWN)))


def choose_dialect(
    counts: Counter[str], legend: Mapping[str, Meaning], is_spaced: bool, is_cs188: bool
) -> Dialect:
    """`counts` holds how often each symbol occurs. The user's legend is added to the dialect's."""
    seen = Counter({symbol: count for symbol, count in counts.items() if symbol not in legend})
    roles = {meaning.role for symbol, meaning in legend.items() if symbol in counts}
    numbers = [symbol for symbol in seen if NUMBER.fullmatch(symbol)]
    has_exits = "exit" in roles and any(map(NUMBER.fullmatch, counts))
    if is_spaced and (has_exits or ((numbers or "_" in seen) and not _is_maze(seen, roles))):
        has_floor = is_cs188 or seen.keys() & {"_", "."}
        dialect = _with_numbers(numbers, zero_is_floor=not has_floor)
    else:
        dialect = max(_DRAWN, key=lambda dialect: sum(seen[symbol] for symbol in dialect.legend))
    if dialect is _PACMAN and seen["."] != 1 and (seen["."] or "goal" not in roles):
        raise InputError(
            f"a Pacman layout needs a single dot as its goal, not {seen['.']}; "
            "--legend '.=goal' makes each dot one"
        )
    tiles = {symbol: dialect.tile(symbol, meaning) for symbol, meaning in legend.items()}
    return replace(dialect, legend=dialect.legend | tiles)


def _is_maze(seen: Counter[str], roles: set[str]) -> bool:
    """Whether the digits of a grid draw walls, a start and a goal, and are not rewards."""
    if seen.keys() & {"_", ".", "#", "X"}:
        return False
    has_start_or_walls = "2" in seen or "start" in roles or seen["1"] >= _RING
    three_is_goal = "3" in seen and "S" not in seen and has_start_or_walls
    others = sum(count for symbol, count in seen.items() if symbol not in CS747.legend)
    has_goal = three_is_goal or "G" in seen or "goal" in roles
    return has_goal and (not others or seen["1"] > others)


def _with_numbers(numbers: list[str], zero_is_floor: bool) -> Dialect:
    if len(numbers) > MAX_NUMBERS:
        raise InputError(f"the grid is past the limit of {MAX_NUMBERS:,} different numbers")
    tiles = {symbol: Tile(reward=_value(symbol), exit=True) for symbol in numbers}
    zeros = [symbol for symbol, tile in tiles.items() if zero_is_floor and not tile.reward]
    dialect = replace(EXITS, legend=EXITS.legend | tiles | dict.fromkeys(zeros, FLOOR))
    if not zeros:
        return dialect
    explanation = (
        "0 is floor, and any other number an exit, paid by the action 'exit'; "
        "--legend 0=exit or --legend 1=wall would change that."
    )
    return replace(dialect, explanation=explanation)


def _value(symbol: str) -> float:
    return number(symbol.replace(",", "."))
