"""The one error that bad input raises, and helpers for wording it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice

_MOST_COMPARED = 1000  # words; a world may have a million names


class InputError(ValueError):
    """A file or a setting cannot be used. The message names the place and the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a terminal cannot act on them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A hint at the nearest known word, to end a message with; empty if none is near."""
    nearest = get_close_matches(word.lower(), islice(known, _MOST_COMPARED), n=1)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts the place before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
