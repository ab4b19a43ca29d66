"""Grids drawn as text."""

import re
import shlex
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np

from sarsa_tui.errors import InputError, at
from sarsa_tui.kinds import parse
from sarsa_tui.settings import DECLARATIONS
from sarsa_tui.worlds import assume, reach
from sarsa_tui.worlds.build import MAX_STATES, check_size
from sarsa_tui.worlds.formats.dialects import (
    CS747,
    FLOOR,
    NUMBER,
    SYMBOLS,
    Dialect,
    choose_dialect,
)
from sarsa_tui.worlds.formats.grid_cells import (
    SIZE_LINE,
    CellRows,
    Meanings,
    cells_below_size,
    with_trimmed_floor,
    without_quotes,
    without_titles,
)
from sarsa_tui.worlds.formats.text import Likeness, line_at, quoted
from sarsa_tui.worlds.grid import PARAMETERS, Tile, grid_world
from sarsa_tui.worlds.options import ROLES, legend_entries
from sarsa_tui.worlds.world import About, Assumption, World

_CS188_GRID = re.compile(r'(?m)^grid:[ \t]*+"""')
_CS188_KEYS = {"discount": "gamma", "noise": "slip", "livingReward": "step_reward"}
_CS188_KEYS |= {"epsilon": "epsilon", "learningRate": "eta"}
_ASSUMED = {"slip": "slip", "step_reward": "step reward", "gamma": "discount"}
_GUESSES = {"a": "start", "s": "start", "g": "goal", "c": "cliff", "h": "pit"}
_GUESSES |= dict.fromkeys("wx+|█■", "wall")


def likeness(head: str) -> Likeness:
    if _CS188_GRID.search(head):
        return Likeness.SURE
    head, _ = without_titles(without_quotes(head), {})
    words = re.findall(r'[^\s,;"]+', head)
    if words and all(map(NUMBER.fullmatch, words)):
        is_maze = set("".join(words)) <= set("0123")
        zeros = sum(not word.strip("0.") for word in words)
        is_sure = is_maze or (2 * zeros >= len(words) and not SIZE_LINE.match(head))
        return Likeness.SURE if is_sure else Likeness.SOME
    drawn = "".join(words)
    if re.search(r"[#_SF%]", drawn):
        drawn = re.sub(r"[-+−\d]", "0", drawn)
    known = sum(map(SYMBOLS.__contains__, drawn)) / max(len(drawn), 1)
    lengths = [len(line.rstrip()) for line in head.split("\n") if line.strip()][:20]
    is_block = len(lengths) > 1 and len(set(lengths)) == 1 and len(set(drawn)) < 12
    is_block &= not re.search(r"[^\W\d]{2}[,;\t]", head)  # words in cells make a table
    if known > 0.8:
        return Likeness.SURE
    return Likeness.SOME if known > 0.5 or is_block else Likeness.NONE


def read(text: str, about: About, legend: str = "") -> World:
    if len(text) > 20 * MAX_STATES or text.count("\n") > MAX_STATES:
        raise InputError(f"the grid is past the limit of {MAX_STATES:,} cells")
    entries, is_cs188 = legend_entries(legend), bool(_CS188_GRID.search(text))
    text, given = _unwrapped(text)
    text, titles = without_titles(without_quotes(text), entries)
    rows, is_spaced = cells_below_size(text, entries, is_cs188)
    check_size(len(rows) * max(map(len, rows.values())))
    counts = Counter(chain(*rows.values()))
    dialect = choose_dialect(counts, entries, is_spaced, is_cs188)
    about = replace(about, format=f"text grid ({dialect.name})")
    about = about.assuming(*_explanations(dialect, counts, entries, is_spaced))
    if titles:
        about = about.assuming(f"Left out as a title: {quoted(titles[0])}.")
    if not is_spaced and dialect.legend.get(" ") == FLOOR:
        rows, about = with_trimmed_floor(rows, about)
    _check(rows, dialect, legend)
    about = about.assuming(*_floor_advice(dialect, counts))

    for key, words in _ASSUMED.items():
        if key not in given:
            default = f"No {words} is given: {getattr(dialect, key):.3g} is used."
            about = about.assuming(Assumption(default, key))
    slip, step_reward = (given.pop(key, getattr(dialect, key)) for key in ("slip", "step_reward"))
    grid = replace(dialect, slip=slip, step_reward=step_reward).grid(list(rows.values()))
    about = about.assuming(**{"gamma": dialect.gamma} | given)
    world = grid_world(grid, about if grid.has_start else about.assuming(assume.NO_START))
    world = world if "eta" in given else assume.with_suitable_eta(world)
    if dialect.gamma == 1:
        return _without_sealed_rooms(world)
    return assume.with_cut_if_trapped(world)


def _unwrapped(text: str) -> tuple[str, dict[str, float]]:
    """The grid of a CS188 test case, with its line numbers kept, and the values around it."""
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


def _explanations(
    dialect: Dialect, counts: Counter[str], legend: Meanings, is_spaced: bool
) -> list[str]:
    """What the symbols were taken to mean, and how to choose a plausible other reading."""
    if absent := legend.keys() - counts.keys() - {" "}:
        raise InputError(f"the legend has {quoted(min(absent))}, but no cell of the grid does")
    sentences = [dialect.explanation] if counts.keys() - legend.keys() - set(". ") else []
    if dialect.name == CS747.name and is_spaced and "3" in counts and not legend:
        sentences.append("If the digits are rewards, give --legend 3=exit.")
    if legend:
        meanings = (f"{it} {_described(dialect.legend[it], legend[it].role)}" for it in legend)
        sentences.append(f"By the legend, {'; '.join(meanings)}.")
    return sentences


def _described(tile: Tile, role: str) -> str:
    pay = f", paying {tile.reward:g}" if tile.reward else ""
    return f"is {role}{pay}{' on top of the step reward' if pay and not tile.exit else ''}"


def _check(rows: CellRows, dialect: Dialect, legend: str) -> None:
    symbols = list(dict.fromkeys(chain(*rows.values())))
    if unknown := [symbol for symbol in symbols if symbol not in dialect.legend]:
        index, row = next((index, row) for index, row in rows.items() if unknown[0] in row)
        place = f"line {index}, column {row.index(unknown[0]) + 1}"
        if not unknown[0]:
            raise InputError(f"{place}: the cell is empty; write . for floor")
        cause = f"{quoted(unknown[0])} is no symbol of this kind of grid ({dialect.name})"
        raise InputError(f"{place}: {cause}; {_legend_advice(unknown, legend)}")
    [(width, _)] = Counter(map(len, rows.values())).most_common(1)
    for index, row in rows.items():
        if len(row) != width:
            cause = f"this row has {len(row)} cells, but others have {width}"
            raise InputError(f"line {index}: {cause}")


def _floor_advice(dialect: Dialect, counts: Counter[str]) -> list[str]:
    """Some grids write the step's reward into every cell of the floor."""
    tiles = {symbol: dialect.legend[symbol] for symbol, _ in counts.most_common()}
    exits = [symbol for symbol, tile in tiles.items() if tile.exit]
    free = [tile for tile in tiles.values() if not tile.exit and not tile.wall]
    if not exits or not all(tile.start for tile in free):
        return []
    option = f"--legend={shlex.quote(f'{exits[0]}={exits[0]}')}"
    advice = f"{option} makes {exits[0]} floor that pays so much"
    if not free:
        raise InputError(
            f"as a grid, this has no floor, since a number other than 0 is an exit; {advice}, "
            "and a table of transitions needs a header"
        )
    return [f"The start is the only floor; {advice}."] if counts[exits[0]] > 1 else []


def _legend_advice(unknown: list[str], legend: str) -> str:
    guesses = [
        f"{'space' if symbol == ' ' else symbol[:20]}={_GUESSES.get(symbol.lower(), 'floor')}"
        for symbol in filter(None, unknown[:8])
    ]
    example = shlex.quote(",".join([legend, *guesses] if legend else guesses))
    meanings = f"{', '.join(ROLES)} or a reward"
    return f"say what it means ({meanings}), as in --legend {example}"


def _without_sealed_rooms(world: World) -> World:
    """Floor from which no goal can be reached has no finite value at γ = 1: wall it up."""
    assert world.grid and world.cells is not None
    if not any(tile.terminal or tile.exit for tile in world.grid.tiles_in_use().values()):
        raise InputError("the maze has no goal; draw one as G, or name its symbol with --legend")
    is_sealed = ~reach.can_end(world)
    if is_sealed.all() or (world.grid.has_start and world.start[is_sealed].any()):
        raise InputError("no way leads from the start to a goal")
    if not is_sealed.any():
        return world
    board = np.array(["".join(world.grid.rows)]).view("U1").reshape(world.grid.shape)
    board[tuple(world.cells[: world.n_states][is_sealed].T)] = "#"
    rows = tuple(board.view(f"U{board.shape[1]}").ravel().tolist())
    walled = f"Cells with no way to a goal count as walls ({is_sealed.sum():,})."
    return grid_world(replace(world.grid, rows=rows), world.about.assuming(walled))
