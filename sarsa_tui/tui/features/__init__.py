"""What the user can do in any view. A feature is one file, and one line here."""

from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.features import (
    drive,
    edit,
    export,
    general,
    looking,
    open_dialog,
    origin,
    reload,
    save,
    stepping,
    tour,
    tuning,
)

# By heading in the help. The footer takes them in this order.
COMMANDS: dict[str, list[Command]] = {
    "Step": stepping.COMMANDS + drive.COMMANDS,
    "Change": tuning.COMMANDS,
    "Look": looking.COMMANDS,
    "Files": open_dialog.COMMANDS
    + origin.COMMANDS
    + edit.COMMANDS
    + save.COMMANDS
    + export.COMMANDS,
    "General": tour.COMMANDS + general.COMMANDS,
}
# Layers that are there from the start.
LAYERS: list[type[Layer]] = [looking.Follow, reload.Watcher]
