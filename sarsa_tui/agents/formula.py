"""A rule's formula, filled in with the numbers of one update."""

import re
from collections.abc import Mapping
from string import Formatter
from typing import Any, NamedTuple

from sarsa_tui import numbers
from sarsa_tui.agents.rule import Rule

_TABLE_VALUES = ("after", "before", "estimate", "next_value")


class Piece(NamedTuple):
    field: str  # of a logged update; empty for a sign
    symbol: str
    number: str


def pieces(rule: Rule, update: Mapping[str, Any], most_decimals: int | None = None) -> list[Piece]:
    """The new value, an arrow, then the formula. A field that the update lacks becomes a ?.

    With `most_decimals`, table values get just enough to show the change. Without, they get seven
    significant digits, for checking a calculation by hand.
    """
    change = abs(update["after"] - update["before"]) if "after" in update else 0
    found = []
    for text, field, _, _ in Formatter().parse("{after} ← " + rule.formula):
        found += [Piece("", sign, sign) for sign in re.findall(r" ?\S ?", text)]
        if field:
            number = _number(field, update.get(field), change, most_decimals)
            if number.startswith("−") and text.rstrip().endswith(("·", "−", "+")):
                number = f"({number})"
            found.append(Piece(field, rule.symbols[field], number))
    return found


def _number(field: str, value: float | None, change: float, most_decimals: int | None) -> str:
    if value is None:
        return "?"
    if most_decimals is None:
        return numbers.short(value, 7)
    if field not in _TABLE_VALUES or not value:
        return numbers.short(value, 4)
    return numbers.fit(value, 10, min(max(numbers.decimals_for(change) - 1, 3), most_decimals))
