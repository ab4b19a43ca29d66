"""What the readers share: files, lines, numbers and places."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from itertools import chain
from pathlib import Path

from sarsa_tui.errors import InputError, at
from sarsa_tui.files import expanded
from sarsa_tui.kinds import LARGEST_VALUE

MAX_BYTES = 10**9


class Likeness(IntEnum):
    """How much the top of a file looks like a format."""

    NONE = 0
    SOME = 1
    SURE = 2


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Whatever goes wrong in reading a file becomes an InputError that begins with its name."""
    with at(name):
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or error}") from None
        except MemoryError:
            raise InputError("there is not enough memory to load it") from None


@contextmanager
def text_file(name: str | Path) -> Iterator[str]:
    with reading(str(name)):
        yield read_text(checked_file(name))


def checked_file(name: str | Path) -> Path:
    path = expanded(name)
    if path.is_dir():
        raise InputError("this is a folder, not a file")
    if not path.exists():
        raise InputError("no such file")
    if not path.is_file():
        raise InputError("this is not an ordinary file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"the file is past the limit of {MAX_BYTES // 10**9} GB")
    return path


def read_text(path: Path) -> str:
    binary = "not UTF-8 text: it is binary or UTF-16; save it as UTF-8 text, such as CSV"
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        if b"\0" in error.object:
            raise InputError(binary) from None
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: not UTF-8 text; save the file as UTF-8") from None
    if "\0" in text:
        raise InputError(binary)
    if not text or text.isspace():
        raise InputError("the file is empty")
    return text


def lines(text: str) -> Iterator[str]:
    """The lines with their ends, without a second copy of the whole text."""
    return chain.from_iterable(map(io.StringIO, _blocks(text)))


def _blocks(text: str) -> Iterator[str]:
    """Runs of whole lines, small enough to stay in the processor's cache."""
    start = 0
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


def first_few(names: Sequence[str], separator: str = ", ", most: int = 5) -> str:
    """The first few names, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(name[:40] for name in names[:most]) + more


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
