"""Grids drawn as text. There is no standard, so the symbols present choose the legend."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from string import ascii_lowercase

import numpy as np

from sarsa_tui.errors import InputError, at
from sarsa_tui.settings import DECLARATIONS, parse
from sarsa_tui.worlds import assume, reach
from sarsa_tui.worlds.build import MAX_STATES, check_size
from sarsa_tui.worlds.formats.text import Likeness, line_at, number, quoted
from sarsa_tui.worlds.grid import PARAMETERS, PLAIN_TILES, Grid, Tile, grid_world
from sarsa_tui.worlds.world import About, Assumption, World


@dataclass(frozen=True)
class Dialect:
    name: str
    legend: dict[str, str]  # from the file's symbols to those of `tiles` and PLAIN_TILES
    meaning: str
    tiles: dict[str, Tile] = field(default_factory=lambda: {"G": Tile(terminal=True)})
    gamma: float = 1.0
    slip: float = 0.0
    step_reward: float = -1.0

    def grid(self, rows: Sequence[Sequence[str]]) -> Grid:
        drawn = tuple("".join(map(self.legend.__getitem__, row)) for row in rows)
        return Grid(drawn, PLAIN_TILES | self.tiles, step_reward=self.step_reward, slip=self.slip)


def _legend(theirs: str, ours: str) -> dict[str, str]:
    return dict(zip(theirs, ours, strict=True))


FROZEN_LAKE = Dialect(
    "FrozenLake", _legend("SFGH", "S.GH"), "G pays 1 and ends the episode; H ends it.",
    {"G": Tile(reward=1.0, terminal=True), "H": Tile(terminal=True)}, 0.99, 2 / 3, 0.0,
)  # fmt: skip
_MAZE = Dialect("maze", _legend("#X .SAGBE", "##..SSGGG"), "S or A is the start; G, B or E a goal.")
_PACMAN = Dialect("Pacman layout", _legend("% P.", "#.SG"), "P is the start, and the dot the goal.")
_CS747 = Dialect("CS747 maze", _legend("1023", "#.SG"), "1 is a wall, 2 the start and 3 a goal.")
_EXITS = Dialect(
    "numbers", _legend("#X_.S", "##..S"), "A number is an exit, paid by the action 'exit'.",
    {}, 0.9, 0.2, 0.0,
)  # fmt: skip
_DIALECTS = (_MAZE, FROZEN_LAKE, _PACMAN, _CS747)
_SYMBOLS = set(chain(_EXITS.legend, *(dialect.legend for dialect in _DIALECTS)))
_WALLS = "#X%"
_NUMBER = re.compile(r"[-+−]?(\d++[.,]?\d*+|\.\d++)([eE][-+]?\d++)?")
_CS188_GRID = re.compile(r'(?m)^grid:[ \t]*+"""')
_CS188_KEYS = {"discount": "gamma", "noise": "slip", "livingReward": "step_reward"}
_CS188_KEYS |= {"epsilon": "epsilon", "learningRate": "eta"}
_ASSUMED = {"slip": "slip", "step_reward": "step reward", "gamma": "discount"}

_Rows = dict[int, Sequence[str]]  # the cells of each line, by its number


def likeness(head: str) -> Likeness:
    if _CS188_GRID.search(head):
        return Likeness.SURE
    drawn = re.sub(r"[\s,;]", "", head)
    if re.search(r"[#_SF%]", drawn):
        drawn = re.sub(r"[-+−\d]", "0", drawn)
    known = sum(map(_SYMBOLS.__contains__, drawn)) / max(len(drawn), 1)
    return Likeness.SURE if known > 0.8 else Likeness.SOME if known > 0.5 else Likeness.NONE


def read(text: str, about: About) -> World:
    if len(text) > 20 * MAX_STATES or text.count("\n") > MAX_STATES:
        raise InputError(f"the grid is past the limit of {MAX_STATES:,} cells")
    text, given = _unwrapped(text)
    rows, is_spaced = _cells(text)
    dialect = _dialect(rows, is_spaced)
    about = replace(about, format=f"text grid ({dialect.name})").assuming(dialect.meaning)
    if not is_spaced and " " in dialect.legend:
        rows, about = _with_trimmed_floor(rows, about)
    _check(rows, dialect)

    for key, words in _ASSUMED.items():
        if key not in given:
            about = about.assuming(
                Assumption(f"No {words} is given: {getattr(dialect, key):.3g} is used.", key)
            )
    slip, step_reward = (given.pop(key, getattr(dialect, key)) for key in ("slip", "step_reward"))
    grid = replace(dialect, slip=slip, step_reward=step_reward).grid(list(rows.values()))
    about = about.assuming(**{"gamma": dialect.gamma} | given)
    if not any("S" in row for row in grid.rows):
        about = about.assuming(assume.NO_START)
    world = grid_world(grid, about)
    world = world if "eta" in given else assume.with_suitable_eta(world)
    return _without_sealed_rooms(world) if dialect.gamma == 1 else assume.with_cut_if_trapped(world)


def _unwrapped(text: str) -> tuple[str, dict[str, float]]:
    """The grid of a CS188 test case, on its own lines still, and the values around it."""
    opening = _CS188_GRID.search(text)
    if not opening:
        return text, {}
    inside, closed, _ = text[opening.end() :].partition('"""')
    if not closed:
        raise InputError(f'{line_at(text, opening.start())}: the grid has no closing """')
    given = {}
    for theirs, ours in _CS188_KEYS.items():
        if found := re.search(rf"(?m)^{theirs}:(.*)", text):
            kind = (PARAMETERS | DECLARATIONS)[ours].kind
            with at(line_at(text, found.start())):
                given[ours] = parse(theirs, kind, found[1].strip().strip('"'))
    return "\n" * text.count("\n", 0, opening.end()) + inside, given


def _cells(text: str) -> tuple[_Rows, bool]:
    """The rows, and whether their cells are set apart or are single characters."""
    every = text.split("\n")
    drawn = {index: line for index, line in enumerate(every, 1) if line.strip(" \t,;")}
    if not drawn:
        raise InputError("the grid is empty")
    for delimiter in ";,":
        if all(delimiter in line for line in drawn.values()):
            split = {index: line.rstrip(" \t,;").split(delimiter) for index, line in drawn.items()}
            return {index: [cell.strip(' \t"') for cell in split[index]] for index in split}, True
    words: _Rows = {index: line.split() for index, line in drawn.items()}
    distinct = set(chain(*words.values()))
    has_run = any(len(word) > 1 and set(word) <= _SYMBOLS - set("0123") for word in distinct)
    has_floor = any(word in "._F" or _NUMBER.fullmatch(word) for word in distinct)
    has_gaps = "_" in distinct or max(map(len, words.values())) > 1
    if has_floor and has_gaps and not has_run and "%" not in text:
        return words, True
    stripped: _Rows = {index: line.strip() for index, line in drawn.items()}
    indents = {len(line) - len(line.lstrip()) for line in drawn.values()}
    has_other_floor = re.search(r"[.F0]", text) and "%" not in text
    if has_other_floor and len(indents) == 1 and not any(" " in row for row in stripped.values()):
        return stripped, False
    # Spaces are floor, so a blank line is a row, unless a wall runs down the left edge.
    is_walled = all(line[0] in _WALLS for line in drawn.values())
    inner = drawn if is_walled else range(min(drawn), max(drawn) + 1)
    return {index: every[index - 1].rstrip("\t") for index in inner}, False


def _dialect(rows: _Rows, is_spaced: bool) -> Dialect:
    check_size(len(rows) * max(map(len, rows.values())))
    seen = Counter(chain(*rows.values()))
    numbers = [cell for cell in seen if _NUMBER.fullmatch(cell)]
    if is_spaced and (seen.keys() & _EXITS.legend.keys()) and (numbers or "_" in seen):
        spare = chain(ascii_lowercase, map(chr, range(0x4E00, 0x9FFF)))
        if len(numbers) > 20_000:
            raise InputError("the grid is past the limit of 20,000 different numbers")
        symbols = dict(zip(numbers, spare, strict=False))
        pays = {symbol: number(cell.replace(",", ".")) for cell, symbol in symbols.items()}
        tiles = {symbol: Tile(reward=pay, exit=True) for symbol, pay in pays.items()}
        return replace(_EXITS, legend=_EXITS.legend | symbols, tiles=tiles)
    dialect = max(_DIALECTS, key=lambda dialect: sum(seen[symbol] for symbol in dialect.legend))
    if dialect is _PACMAN and seen["."] != 1:
        raise InputError(f"a Pacman layout needs a single dot as its goal, not {seen['.']}")
    return dialect


def _with_trimmed_floor(rows: _Rows, about: About) -> tuple[_Rows, About]:
    """Editors add and remove spaces at the ends of lines; where they are floor, it matters."""
    lines = [str(row) for row in rows.values()]
    trimmed = [line.rstrip() for line in lines]
    length = np.array([len(line) for line in trimmed])
    has_lid = length[0] > 2 and set(trimmed[0]) <= set(_WALLS)
    is_cut_short = has_lid and lines[-1][0] in _WALLS and len(lines[-1]) < length[0]
    if is_cut_short or " " not in "".join(lines):
        return rows, about
    has_right_edge = has_lid or np.mean(length == length.max()) > 0.5
    width = length.max() if has_right_edge else max(map(len, lines))
    check_size(int(width) * len(lines))
    if min(map(len, lines)) < width:
        about = about.assuming("Short lines are filled up with floor.")
    return dict(zip(rows, (line.ljust(width) for line in trimmed), strict=True)), about


def _check(rows: _Rows, dialect: Dialect) -> None:
    [(width, _)] = Counter(map(len, rows.values())).most_common(1)
    for index, row in rows.items():
        if unknown := set(row) - dialect.legend.keys():
            column = min(map(row.index, unknown))
            cause = f"{quoted(row[column])} is no symbol of this kind of grid ({dialect.name})"
            raise InputError(f"line {index}, column {column + 1}: {cause}")
    for index, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"line {index}: this row has {len(row)} cells, but others have {width}"
            )


def _without_sealed_rooms(world: World) -> World:
    """Floor from which no goal can be reached has no finite value at γ = 1: wall it up."""
    assert world.grid and world.cells is not None
    if not world.has_episodes:
        raise InputError("the maze has no goal that can be reached")
    sealed = world.cells[: world.n_states][~reach.can_end(world)]
    if not len(sealed):
        return world
    board = np.array([list(row) for row in world.grid.rows])
    if "S" in board[tuple(sealed.T)]:
        raise InputError("no way leads from the start to a goal")
    board[tuple(sealed.T)] = "#"
    about = world.about.assuming(f"Cells with no way to a goal count as walls ({len(sealed):,}).")
    return grid_world(replace(world.grid, rows=tuple(map("".join, board.tolist()))), about)
