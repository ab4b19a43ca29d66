"""What widgets ask of the shell. Any of these may be posted from any thread."""

from dataclasses import dataclass
from typing import Any

from textual.message import Message
from textual.screen import Screen


class Select(Message):
    """Select a `state` or a `pair`, or change other fields of the selection."""

    def __init__(self, **changes: Any) -> None:
        super().__init__()
        self.changes = changes


class Do(Message):
    """Run the shell's action, or else the session's command, of this name."""

    def __init__(self, name: str, *arguments: Any) -> None:
        super().__init__()
        self.name, self.arguments = name, arguments


@dataclass
class Say(Message):
    """Show plain text above the footer, until the next key."""

    text: str
    error: bool = False


@dataclass
class Ask(Message):
    dialog: Screen[None]


class Redraw(Message):
    """Show the latest frame again."""
