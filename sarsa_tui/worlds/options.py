"""What a user can say about how a file is to be read, declared once for every interface."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sarsa_tui.errors import InputError, suggestion
from sarsa_tui.settings import Choice, Declaration, Name, Number, parse

MEANINGS = ("floor", "wall", "start", "goal", "pit", "cliff")
AXES = {
    "ass": "(action, state, next state)",
    "sas": "(state, action, next state)",
    "ssa": "(state, next state, action)",
}
# A symbol may itself be a comma or an equals sign.
_ENTRY = re.compile(r"\s*?([^\s,=]+|[ ,=])\s*=\s*([^,=\s]+)\s*(?:,|\Z)")


def legend_entries(text: str) -> dict[str, str | float]:
    """What each symbol means: one of MEANINGS, or a reward. Raises ValueError."""
    entries: dict[str, str | float] = {}
    position = 0
    while position < len(text.rstrip()):
        if not (entry := _ENTRY.match(text, position)):
            raise ValueError
        symbol, meaning = " " if entry[1] == "space" else entry[1], entry[2].lower()
        if symbol in entries:
            raise ValueError
        entries[symbol] = meaning if meaning in MEANINGS else Number().parse(meaning)
        position = entry.end()
    return entries


@dataclass(frozen=True)
class Legend:
    """Text such as 'C=cliff,5=-20', or a mapping. It is kept as text, fit for a command line."""

    def parse(self, value: object) -> str:
        pairs = value.items() if isinstance(value, Mapping) else legend_entries(str(value)).items()
        text = ",".join(f"{'space' if symbol == ' ' else symbol}={it}" for symbol, it in pairs)
        if not legend_entries(text):
            raise ValueError
        return text

    def __str__(self) -> str:
        return f"like 'C=cliff,5=-20', giving each symbol a reward or one of {', '.join(MEANINGS)}"


@dataclass(frozen=True)
class FileName(Name):
    def __str__(self) -> str:
        return "a file's name"


READING = {
    "format": Declaration("format", Name(), "The file's format, if its content misleads."),
    "slip": Declaration("slip", Number(0, 1), "In a grid, the chance to move sideways."),
    "step_reward": Declaration("step reward", Number(), "In a grid, the reward of every step."),
    "legend": Declaration("legend", Legend(), "A text grid's symbols, as in 'C=cliff,5=-20'."),
    "axes": Declaration("axes", Choice(tuple(AXES)), "The order of the axes of an array P."),
    "rewards": Declaration("rewards file", FileName(), "A second file that holds the rewards."),
}


def reading_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are given, checked and in their proper types."""
    for name in options:
        if name not in READING:
            raise InputError(f"unknown option '{name}'{suggestion(name, READING)}")
    given = {name: value for name, value in options.items() if value is not None}
    return {name: parse(name, READING[name].kind, value) for name, value in given.items()}
