"""The Bellman view: why the averaged table solves the Bellman equation, a page for each step."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.drawing.sheet import Sheet

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

PAGES = ["Updates", "Backup", "Residual", "Policy", "Bias", "Shift"]


class Bellman(Layer):
    title = "Bellman"
    PAGES = PAGES

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self.page = 0
        self.commands = [
            Command("< pageup", "Previous page", lambda _: self._turn(-1), "page"),
            Command("> pagedown", "Next page", lambda _: self._turn(1), "page"),
        ]

    def draw(self, sheet: Sheet) -> None:
        sheet.notice(PAGES[self.page])

    def _turn(self, by: int) -> None:
        self.page = (self.page + by) % len(PAGES)
