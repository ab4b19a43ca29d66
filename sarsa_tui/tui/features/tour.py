"""The key that starts the guided tour."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.unsaved import guard

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


def _start(app: SarsaApp) -> object:
    from sarsa_tui.tui.tour.banner import start_tour

    return guard(app, partial(start_tour, app))


COMMANDS = [Command("T", "Guided tour", _start)]
