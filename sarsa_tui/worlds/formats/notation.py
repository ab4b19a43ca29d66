"""Numbers as spreadsheets write them: 0,5 or 0.5, 1.000 or 1,000, 80% or 4/5."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.formats.text import number, quoted

NOTHING = ("", "-", "–", "—", "n/a", "na", "nan", "none")  # ways to leave a cell blank
_OTHER = {".": ",", ",": "."}
_GROUPED = {
    mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}([{other}\s'’]\d{{3}})+([{mark}]\d*)?")
    for mark, other in _OTHER.items()
}


class Notation:
    """How one file writes numbers. The first number that is not ambiguous sets the decimal mark."""

    def __init__(self, delimiter: str) -> None:
        self.mark = ""
        self.expects_comma = delimiter == ";"

    def learn(self, cells: Sequence[str], may_group: bool) -> None:
        """`may_group`: whether the numbers can be large enough to have thousands set apart."""
        if self.mark or not re.search("[.,]", "".join(cells)):
            return
        for cell in map(str.strip, cells):
            mark = max(_OTHER, key=cell.rfind)
            if mark in cell and not (may_group and _GROUPED[_OTHER[mark]].fullmatch(cell)):
                self.mark = mark
                return

    def column(self, cells: Sequence[str]) -> Floats:
        joined = "\n".join(cells)
        is_plain = "." not in joined or self.mark == "." or not (self.mark or self.expects_comma)
        if is_plain and "_" not in joined:
            plain = [cell.replace(",", ".") for cell in cells] if self.mark == "," else cells
            with suppress(ValueError):
                return np.fromiter(map(float, plain), float, len(cells))
        return np.array([self.value(cell) for cell in cells])

    def value(self, cell: str) -> float:
        """nan if the cell is blank."""
        cell = cell.strip().strip('"')
        if cell.lower() in NOTHING:
            return math.nan
        if fraction := re.fullmatch(r"(-?\d{1,15}) ?/ ?([1-9]\d{0,14})", cell):
            return int(fraction[1]) / int(fraction[2])
        digits, mark = cell.removesuffix("%").rstrip(), self.mark or "."
        could_group = re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", digits)
        if could_group and not self.mark and ("," in digits or self.expects_comma):
            raise InputError(f"{quoted(cell)} may hold decimals or thousands; write it plainly")
        if _GROUPED[mark].fullmatch(digits):
            digits = re.sub(rf"[{_OTHER[mark]}\s'’]", "", digits)
        if re.fullmatch(r"[-+−\d.,eE]+", digits) and _OTHER[mark] in digits:
            raise InputError(f"{quoted(cell)} does not use this table's decimal mark, '{mark}'")
        if "_" in digits or not digits:
            raise InputError(f"{quoted(cell)} is not a number")
        return number(digits.replace(mark, ".")) / (100 if cell.endswith("%") else 1)
