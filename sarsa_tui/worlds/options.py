"""What a user can say about how a file is to be read, declared once for every interface."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sarsa_tui.errors import InputError, suggestion
from sarsa_tui.kinds import Choice, Declaration, Name, Number, parse

ROLES = ("floor", "wall", "start", "goal", "pit", "cliff", "exit")
AXES = {
    "ass": "(action, state, next state)",
    "sas": "(state, action, next state)",
    "ssa": "(state, next state, action)",
}
# A symbol may itself be a comma or an equals sign.
_ENTRY = re.compile(r"\s*?([^\s,=]+|[ ,=])\s*=\s*([^,=\s]+)\s*(?:,|\Z)")


class Meaning(NamedTuple):
    role: str
    reward: float | None = None  # in the place of the role's usual one


def legend_entries(text: str) -> dict[str, Meaning]:
    """Each meaning is a role, a reward (for floor) or 'role:reward'. Raises ValueError."""
    entries: dict[str, Meaning] = {}
    position = 0
    while position < len(text.rstrip()):
        if not (entry := _ENTRY.match(text, position)):
            raise ValueError
        symbol, meaning = " " if entry[1] == "space" else entry[1], entry[2].lower()
        role, _, reward = meaning.partition(":")
        if role not in ROLES:
            role, reward = "floor", meaning
        if symbol in entries:
            raise ValueError
        entries[symbol] = Meaning(role, Number().parse(reward) if reward else None)
        position = entry.end()
    return entries


@dataclass(frozen=True)
class Legend:
    """Text such as 'C=cliff,5=-20', or a mapping. It is kept as text, fit for a command line."""

    def parse(self, value: object) -> str:
        if isinstance(value, Mapping):
            value = ",".join(f"{'space' if key == ' ' else key}={it}" for key, it in value.items())
        if not legend_entries(str(value)):
            raise ValueError
        return str(value)

    def __str__(self) -> str:
        return f"like 'C=cliff,5=-20', giving each symbol a reward or one of {', '.join(ROLES)}"


class FileName(Name):
    """A name that the command line's help shows as FILE."""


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
