"""Keys, and the layers that bring them. The footer, the help and the palette list these."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sarsa_tui.tui.drawing.sheet import Sheet

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp
    from sarsa_tui.tui.engine.engine import Job
    from sarsa_tui.tui.engine.frame import Frame

Action = Callable[["SarsaApp"], object]  # it may return something to await

_SYMBOLS = {"up": "↑", "right": "→", "down": "↓", "left": "←", "escape": "esc"}


@dataclass(frozen=True)
class Command:
    keys: str  # characters or Textual's key names, with spaces between; the first is shown
    help: str
    do: Action
    footer: str = ""  # a word for the footer; neighbours with the same word share it

    @property
    def key_label(self) -> str:
        first = self.keys.split()[0]
        return _SYMBOLS.get(first, first)


def on_engine(job: Job) -> Action:
    return lambda app: app.engine.submit(job)


class Layer:
    """Something on the screen with keys of its own: a view, or a mode or banner on top of it."""

    title = ""
    commands: Sequence[Command] = ()

    def __init__(self, app: SarsaApp) -> None:
        self.app = app

    @property
    def frame(self) -> Frame:
        """What the header describes while this view is open."""
        return self.app.frame

    def draw(self, sheet: Sheet) -> None:
        """A view gets the middle of the screen; any other layer the rows that it asks for."""

    def rows(self, width: int) -> int:
        return 0

    def hint(self) -> str:
        """The line above the footer; empty leaves it to the layer below."""
        return ""

    def update(self) -> None:
        """Called for each new frame, whether or not this layer is in view."""

    def close(self) -> None:
        """Called when the layer is removed, or the app ends."""
