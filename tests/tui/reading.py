"""Reading tables and plots off the screen, as a person would: by headings and by axis labels."""

import re

import numpy as np

_NUMBER = r"−?\d[\d,.]*(?:e−?\d+)?"


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def under(lines, heading):
    """The cells of a table's right-aligned column."""
    header, *rows = lines
    end = re.search(rf"\s\s{re.escape(heading)}(?=\s\s|\s?│|\s*$)", header).end()
    return [row[:end].split("  ")[-1].strip() for row in rows]


def is_dots(char):
    return "⠁" <= char <= "⣿"


def places(lines, mark):
    return [(x, y) for y, line in enumerate(lines) for x, char in enumerate(line) if char == mark]


def y_ticks(lines):
    """The row of each labelled value. Percent signs are left aside."""
    found = (re.search(rf"(?<![<\d.])({_NUMBER})(?: %)?┤", line) for line in lines)
    return {number(it[1]): y for y, it in enumerate(found) if it}


def x_ticks(lines):
    """The column of each labelled value. The lines include the pane's border."""
    return {number(it[0]): it.start() + len(it[0]) // 2 for it in re.finditer(_NUMBER, lines[-2])}


def place_of(value, ticks, scale=np.log):
    """Where the axis puts a value, going by its labels."""
    return np.polyval(np.polyfit(scale([*ticks]), [*ticks.values()], 1), scale(value))
