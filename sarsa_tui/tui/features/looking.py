"""Choosing what to look at."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.views import VIEWS
from sarsa_tui.worlds.grid import MOVES

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


def _show(index: int, app: SarsaApp) -> None:
    app.show(app.views[index])


def _move(direction: str, app: SarsaApp) -> None:
    app.selection.move(*MOVES[direction])


def _find_agent(app: SarsaApp) -> None:
    if app.frame.now.pair is not None:
        app.selection.pair = app.frame.now.pair


COMMANDS = [
    *(Command(str(n + 1), f"{view.title} view", partial(_show, n)) for n, view in enumerate(VIEWS)),
    *(Command(way, f"Select a state: {way}", partial(_move, way)) for way in MOVES),
    Command("tab", "Select the next action", lambda app: app.selection.next_action(1)),
    Command("shift+tab", "Select the previous action", lambda app: app.selection.next_action(-1)),
    Command("g", "Go to the agent", _find_agent),
]
