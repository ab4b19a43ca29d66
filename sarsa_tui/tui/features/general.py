"""Help, the palette, the theme and quitting."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.features.help import Help
from sarsa_tui.tui.unsaved import guard, insist_on_quitting

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


def _help(app: SarsaApp) -> object:
    return app.push_screen(Help(app))


def _switch_theme(app: SarsaApp) -> None:
    app.theme = "light" if app.theme == "dark" else "dark"


COMMANDS = [
    Command("L", "Light or dark theme", _switch_theme),
    Command(": ctrl+p", "Search all commands", lambda app: app.action_command_palette()),
    Command("ctrl+c ctrl+q", "Quit; twice, without asking", insist_on_quitting),
    Command("?", "Help", _help, "help"),
    Command("q", "Quit", lambda app: guard(app, app.exit), "quit"),
]
