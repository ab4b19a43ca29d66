"""Grids drawn as text."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from sarsa_tui.errors import InputError, at
from sarsa_tui.settings import DECLARATIONS, parse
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
from sarsa_tui.worlds.formats.text import Likeness, line_at, quoted
from sarsa_tui.worlds.grid import PARAMETERS, Tile, grid_world
from sarsa_tui.worlds.options import ROLES, Meaning, legend_entries
from sarsa_tui.worlds.world import About, Assumption, World

_WALLS = "#X%"
_CS188_GRID = re.compile(r'(?m)^grid:[ \t]*+"""')
_CS188_KEYS = {"discount": "gamma", "noise": "slip", "livingReward": "step_reward"}
_CS188_KEYS |= {"epsilon": "epsilon", "learningRate": "eta"}
_ASSUMED = {"slip": "slip", "step_reward": "step reward", "gamma": "discount"}
_SIZE = re.compile(r"\s*+(\d{1,7})(?:\s*?[ \t\n,;x×]\s*+(\d{1,7}))?[ \t,;]*+\n")
_MOST_TITLES = 5
_STRING = re.compile(r"""["']([^"'\d\n,;]{2,}+)["']""")
_STRINGS = re.compile(rf"[\s\[]*+({_STRING.pattern}[\s,]*+)++[\]\s]*+")
_GUESSES = {"a": "start", "s": "start", "g": "goal", "c": "cliff", "h": "pit"}
_GUESSES |= dict.fromkeys("wx+|█■", "wall")

_Rows = dict[int, Sequence[str]]  # the cells of each line, by its number
_Legend = Mapping[str, Meaning]


def likeness(head: str) -> Likeness:
    if _CS188_GRID.search(head):
        return Likeness.SURE
    head, _ = _without_titles(_without_quotes(head), {})
    words = re.findall(r'[^\s,;"]+', head)
    if words and all(map(NUMBER.fullmatch, words)):
        is_maze = set("".join(words)) <= set("0123")
        zeros = sum(not word.strip("0.") for word in words)
        is_sure = is_maze or (2 * zeros >= len(words) and not _SIZE.match(head))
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
    text, titles = _without_titles(_without_quotes(text), entries)
    rows, is_spaced = _cells_below_size(text, entries, is_cs188)
    check_size(len(rows) * max(map(len, rows.values())))
    counts = Counter(chain(*rows.values()))
    dialect = choose_dialect(counts, entries, is_spaced, is_cs188)
    about = replace(about, format=f"text grid ({dialect.name})")
    about = about.assuming(*_explanations(dialect, counts, entries, is_spaced))
    if titles:
        about = about.assuming(f"Left out as a title: {quoted(titles[0])}.")
    if not is_spaced and dialect.legend.get(" ") == FLOOR:
        rows, about = _with_trimmed_floor(rows, about)
    _check(rows, dialect, legend)
    about = about.assuming(*_floor_advice(dialect, Counter(chain(*rows.values()))))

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


def _without_quotes(text: str) -> str:
    """Programs hold a map as a list of strings: ["SFFF", "FHFG"]."""
    return "\n".join(_STRING.findall(text)) if _STRINGS.fullmatch(text) else text


def _without_titles(text: str, legend: _Legend) -> tuple[str, list[str]]:
    """Blanks the lines of words above a grid: they have letters that no row has."""
    lines, titles = text.split("\n", _MOST_TITLES), []
    filled = [index for index, line in enumerate(lines) if line.strip(" \t,;\n")]
    last_row = text.rstrip().rpartition("\n")[2]
    for index in filled[:-1]:
        letters = set(re.findall(r"[^\W\d_]", lines[index])) - SYMBOLS - legend.keys()
        has_word = re.search(r"[^\W\d_]{3}", lines[index]) and len(letters - set(last_row)) > 2
        if not has_word or len(lines[index]) == len(last_row) == len(lines[index].split()[0]):
            break
        titles.append(lines[index].strip(' \t,;"'))
        lines[index] = ""
    return "\n".join(lines), titles


def _cells_below_size(text: str, legend: _Legend, is_cs188: bool) -> tuple[_Rows, bool]:
    """As `_cells`, leaving out a first line or two that give the grid's size."""
    if (size := _SIZE.match(text)) and text[size.end() :].strip(" \t,;\n"):
        below = "\n" * size[0].count("\n") + text[size.end() :]
        rows, is_spaced = _cells(below, legend, is_cs188)
        width = max(len(row) if is_spaced else len(str(row).rstrip()) for row in rows.values())
        could_be_row = width <= 2 if is_spaced else width == len(size[0].strip())
        could_be_row &= all(symbol in "0123" for symbol in size[0].strip()) or is_spaced
        fits = sorted(map(int, (size[1], size[2] or size[1]))) == sorted((len(rows), width))
        if fits and not could_be_row:
            return rows, is_spaced
    return _cells(text, legend, is_cs188)


def _cells(text: str, legend: _Legend, is_cs188: bool) -> tuple[_Rows, bool]:
    """The rows, and whether their cells are set apart or are single characters."""
    every = text.split("\n")
    drawn = {index: line for index, line in enumerate(every, 1) if line.strip(' \t,;"')}
    if not drawn:
        raise InputError("the grid is empty")
    for delimiter in ";,":
        if delimiter not in legend and all(delimiter in line for line in drawn.values()):
            split = {index: line.rstrip(" \t,;").split(delimiter) for index, line in drawn.items()}
            return {index: [cell.strip(' \t"') for cell in split[index]] for index in split}, True
    floors = {".", "F", *(symbol for symbol, it in legend.items() if it == Meaning("floor"))} - {
        " "
    }
    words: _Rows = {index: line.split() for index, line in drawn.items()}
    if " " not in legend and (is_cs188 or _is_spaced(words, floors, legend)) and "%" not in text:
        return words, True
    stripped: _Rows = {index: line.strip() for index, line in drawn.items()}
    indents = {len(line) - len(line.lstrip()) for line in drawn.values()}
    has_other_floor = any(symbol in text for symbol in (*floors, "0")) and "%" not in text
    if has_other_floor and len(indents) == 1 and not any(" " in row for row in stripped.values()):
        return stripped, False
    # Spaces are floor, so a blank line is a row, unless a wall runs down the left edge.
    walls = {*_WALLS, *(symbol for symbol, meaning in legend.items() if meaning.role == "wall")}
    is_walled = all(line[0] in walls for line in drawn.values())
    inner = drawn if is_walled else range(min(drawn), max(drawn) + 1)
    return {index: every[index - 1].rstrip("\t") for index in inner}, False


def _is_spaced(words: _Rows, floors: set[str], legend: _Legend) -> bool:
    """Whether white space sets cells apart. If not, it may be floor."""
    distinct = set(chain(*words.values()))
    letters = (SYMBOLS | legend.keys()) - set("0123456789-")
    has_run = any(len(it) > 1 and set(it) <= letters and it not in legend for it in distinct)
    has_number = any(map(NUMBER.fullmatch, distinct))
    has_floor = has_number or distinct & {"_", *floors}
    has_gaps = max(map(len, words.values())) > 1
    is_one_column = "_" in distinct or ("S" in distinct and has_number)
    return bool(has_floor and (has_gaps or is_one_column) and not has_run)


def _explanations(
    dialect: Dialect, counts: Counter[str], legend: _Legend, is_spaced: bool
) -> list[str]:
    """What the symbols were taken to mean, and how to choose a plausible other reading."""
    for symbol in legend.keys() - counts.keys() - {" "}:
        raise InputError(f"the legend has {quoted(symbol)}, but no cell of the grid does")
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


def _with_trimmed_floor(rows: _Rows, about: About) -> tuple[_Rows, About]:
    """Editors add and remove spaces at the ends of lines; where they are floor, it matters."""
    lines = [str(row) for row in rows.values()]
    trimmed = [line.rstrip() for line in lines]
    lengths = np.array([len(line) for line in trimmed])
    has_top_wall = lengths[0] > 2 and set(trimmed[0]) <= set(_WALLS)
    is_cut_short = has_top_wall and lines[-1][0] in _WALLS and len(lines[-1]) < lengths[0]
    if is_cut_short or " " not in "".join(lines):
        return rows, about
    has_right_edge = has_top_wall or np.mean(lengths == lengths.max()) > 0.5
    width = lengths.max() if has_right_edge else max(map(len, lines))
    check_size(int(width) * len(lines))
    if min(map(len, lines)) < width:
        about = about.assuming("Short lines are filled up with floor.")
    return dict(zip(rows, (line.ljust(width) for line in trimmed), strict=True)), about


def _check(rows: _Rows, dialect: Dialect, legend: str) -> None:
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
