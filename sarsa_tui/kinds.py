"""The kinds of value that settings and options take, and how each is read from text."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

from sarsa_tui.errors import InputError

# With rewards and first values below this, and η and γ at most 1, no table can overflow.
LARGEST_VALUE = 1e100
_MULTIPLES = {"k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}


class Kind(Protocol):
    """The values that a setting accepts. str() describes them."""

    def parse(self, value: object) -> Any:
        """The value in its proper type, from text or a number. A bad one raises ValueError."""


@dataclass(frozen=True)
class Number:
    low: float = -LARGEST_VALUE
    high: float = LARGEST_VALUE

    def parse(self, value: object) -> float:
        text = str(value).strip().lower().replace("−", "-")
        if not self.low <= float(text) <= self.high:  # nan fails this too
            raise ValueError
        return float(text)

    def __str__(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class FirstTable:
    """A number, the word 'exact', or the name of a file, which has a suffix or is a path."""

    def parse(self, value: object) -> float | str:
        text = str(value).strip()
        if text.lower() == "exact":
            return "exact"
        is_file = re.search(r"\.(?!e\d)[a-z]\w*$|^[.~]*/", text, re.IGNORECASE)
        return text if is_file else Number().parse(text)

    def __str__(self) -> str:
        return f"{Number()}, 'exact', or a file such as q.csv"


@dataclass(frozen=True)
class Count:
    """A whole number, which may be typed as 1e7 or 10M."""

    low: int = 0
    high: int = 10**18

    def parse(self, value: object) -> int:
        text = str(value).strip().lower()
        if re.fullmatch(r"\d{1,3}(,\d{3})+", text):  # as counts are shown
            text = text.replace(",", "")
        multiple = _MULTIPLES.get(text[-1:], 1)
        digits = text[:-1] if multiple > 1 else text
        if not math.isfinite(float(digits)):
            raise ValueError
        count = Decimal(digits) * multiple
        if not self.low <= count <= self.high or count != int(count):
            raise ValueError
        return int(count)

    def __str__(self) -> str:
        return f"a whole number from {self.low} to {self.high:g}"


@dataclass(frozen=True)
class Choice:
    words: tuple[str, ...]

    def parse(self, value: object) -> str:
        word = str(value).strip().lower().replace("_", "-").replace(" ", "-")
        if word not in self.words:
            raise ValueError
        return word

    def __str__(self) -> str:
        return "one of " + ", ".join(self.words)


@dataclass(frozen=True)
class Name:
    def parse(self, value: object) -> str:
        return str(value).strip()

    def __str__(self) -> str:
        return "a name"


def parse(name: str, kind: Kind, value: object) -> Any:
    try:
        return kind.parse(value)
    except (ValueError, ArithmeticError):
        raise InputError(f"{name} must be {kind}, not '{value}'") from None


@dataclass(frozen=True)
class Declaration:
    label: str
    kind: Kind
    help: str
