"""Finding the cells of a text grid: past titles, sizes, quotation marks and separators."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.build import check_size
from sarsa_tui.worlds.formats.dialects import NUMBER, SYMBOLS
from sarsa_tui.worlds.options import Meaning
from sarsa_tui.worlds.world import About

_WALLS = "#X%"
SIZE_LINE = re.compile(r"\s*+(\d{1,7})(?:\s*?[ \t\n,;x×]\s*+(\d{1,7}))?[ \t,;]*+\n")
_MOST_TITLES = 5
_STRING = re.compile(r"""["']([^"'\d\n,;]{2,}+)["']""")
_STRINGS = re.compile(rf"[\s\[]*+({_STRING.pattern}[\s,]*+)++[\]\s]*+")

CellRows = dict[int, Sequence[str]]  # the cells of each line, by its number
Meanings = Mapping[str, Meaning]


def without_quotes(text: str) -> str:
    """Programs hold a map as a list of strings: ["SFFF", "FHFG"]."""
    return "\n".join(_STRING.findall(text)) if _STRINGS.fullmatch(text) else text


def without_titles(text: str, legend: Meanings) -> tuple[str, list[str]]:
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


def cells_below_size(text: str, legend: Meanings, is_cs188: bool) -> tuple[CellRows, bool]:
    """The rows, and whether their cells are set apart. Lines that give the size are left out."""
    if (size := SIZE_LINE.match(text)) and text[size.end() :].strip(" \t,;\n"):
        below = "\n" * size[0].count("\n") + text[size.end() :]
        rows, is_spaced = _cells(below, legend, is_cs188)
        width = max(len(row) if is_spaced else len(str(row).rstrip()) for row in rows.values())
        could_be_row = width <= 2 if is_spaced else width == len(size[0].strip())
        could_be_row &= all(symbol in "0123" for symbol in size[0].strip()) or is_spaced
        fits = sorted(map(int, (size[1], size[2] or size[1]))) == sorted((len(rows), width))
        if fits and not could_be_row:
            return rows, is_spaced
    return _cells(text, legend, is_cs188)


def _cells(text: str, legend: Meanings, is_cs188: bool) -> tuple[CellRows, bool]:
    """The rows, and whether their cells are set apart or are single characters."""
    every = text.split("\n")
    drawn = {index: line for index, line in enumerate(every, 1) if line.strip(' \t,;"')}
    if not drawn:
        raise InputError("the grid is empty")
    for delimiter in ";,":
        if delimiter not in legend and all(delimiter in line for line in drawn.values()):
            split = {index: line.rstrip(" \t,;").split(delimiter) for index, line in drawn.items()}
            return {index: [cell.strip(' \t"') for cell in split[index]] for index in split}, True
    floors = {".", "F", *(symbol for symbol, it in legend.items() if it == Meaning("floor"))}
    floors.discard(" ")
    words: CellRows = {index: line.split() for index, line in drawn.items()}
    if " " not in legend and (is_cs188 or _is_spaced(words, floors, legend)) and "%" not in text:
        return words, True
    stripped: CellRows = {index: line.strip() for index, line in drawn.items()}
    indents = {len(line) - len(line.lstrip()) for line in drawn.values()}
    has_other_floor = any(symbol in text for symbol in (*floors, "0")) and "%" not in text
    if has_other_floor and len(indents) == 1 and not any(" " in row for row in stripped.values()):
        return stripped, False
    # Spaces are floor, so a blank line is a row, unless a wall runs down the left edge.
    walls = {*_WALLS, *(symbol for symbol, meaning in legend.items() if meaning.role == "wall")}
    is_walled = all(line[0] in walls for line in drawn.values())
    inner = drawn if is_walled else range(min(drawn), max(drawn) + 1)
    return {index: every[index - 1].rstrip("\t") for index in inner}, False


def _is_spaced(words: CellRows, floors: set[str], legend: Meanings) -> bool:
    """Whether white space sets cells apart. If not, it may be floor."""
    distinct = set(chain(*words.values()))
    letters = (SYMBOLS | legend.keys()) - set("0123456789-")
    has_run = any(len(it) > 1 and set(it) <= letters and it not in legend for it in distinct)
    has_number = any(map(NUMBER.fullmatch, distinct))
    has_floor = has_number or distinct & {"_", *floors}
    has_gaps = max(map(len, words.values())) > 1
    is_one_column = "_" in distinct or ("S" in distinct and has_number)
    return bool(has_floor and (has_gaps or is_one_column) and not has_run)


def with_trimmed_floor(rows: CellRows, about: About) -> tuple[CellRows, About]:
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
