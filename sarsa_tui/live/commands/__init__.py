"""What can be done to a session, by name.

A command is a public function of one of these modules. It runs on the session's thread, and may
return a message for the user.
"""

from typing import Any

from sarsa_tui.live.commands import editing, files, stepping, tuning
from sarsa_tui.live.session import Job

COMMANDS = {
    name: function
    for module in (stepping, tuning, editing, files)
    for name, function in vars(module).items()
    if getattr(function, "__module__", "") == module.__name__ and not name.startswith("_")
}
DROP_THE_WORLD = {"open_source", "reload", "start_run"}  # so unsaved edits are asked about first
# These are waited for before the world is dropped, or the app quits.
MUST_FINISH = {"edit", "undo_edit", "save_run", "save_world", "export", "export_log"}


def job(name: str, *arguments: Any) -> Job:
    command = COMMANDS[name]
    return lambda session: command(session, *arguments)
