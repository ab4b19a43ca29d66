"""What the readers of text share: lines, numbers and places."""

import io
from collections.abc import Iterator
from enum import IntEnum
from itertools import chain

from sarsa_tui.errors import InputError
from sarsa_tui.settings import LARGEST_VALUE


class Likeness(IntEnum):
    """How much the top of a file looks like a format."""

    NONE = 0
    SOME = 1
    SURE = 2


def lines(text: str) -> Iterator[str]:
    """The lines with their ends, without a second copy of the whole text."""
    return chain.from_iterable(map(io.StringIO, blocks(text)))


def blocks(text: str, start: int = 0) -> Iterator[str]:
    """Runs of whole lines, small enough to stay in the processor's cache."""
    while start < len(text):
        stop = text.find("\n", start + 2**15) + 1 or len(text)
        yield text[start:stop]
        start = stop


def line_at(text: str, position: int) -> str:
    number = text.count("\n", 0, position) + 1
    return f"line {number}"


def quoted(word: object) -> str:
    text = str(word)
    return f"'{text}'" if len(text) <= 40 else f"'{text[:40]}…'"


def number(word: str) -> float:
    try:
        value = float(word.replace("−", "-"))
    except ValueError:
        raise InputError(f"{quoted(word)} is not a number") from None
    if not abs(value) <= LARGEST_VALUE:
        raise InputError(f"{quoted(word)} is not a finite number within ±{LARGEST_VALUE:g}")
    return value


def whole_number(word: str) -> int:
    if not (word.isdecimal() and len(word) < 100):
        raise InputError(f"{quoted(word)} is not a whole number from 0 up")
    return int(word)


def numerals(count: int) -> list[str]:
    return list(map(str, range(count)))
