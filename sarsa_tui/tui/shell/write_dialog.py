"""The dialog that saving and exporting share: what to write, and where."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from sarsa_tui.errors import InputError
from sarsa_tui.files import refuse_to_overwrite
from sarsa_tui.live.browsing import typed_path
from sarsa_tui.live.describe import file_stem
from sarsa_tui.plots.saving import FORMATS
from sarsa_tui.tui.dialogs import Confirm, Search
from sarsa_tui.tui.messages import Ask, Do
from sarsa_tui.worlds.bundled import FOLDER
from sarsa_tui.worlds.world import World


class Target(NamedTuple):
    label: str
    ending: str  # of the suggested name
    command: tuple[Any, ...]  # its name and arguments, before the path and whether to overwrite

    def suits(self, suffix: str) -> bool:
        is_figure = self.ending.endswith((".png", ".pdf"))
        return suffix in FORMATS if is_figure else self.ending.endswith(suffix)


class WriteDialog(Search[Target]):
    """The list is fixed, and the field holds the file's name."""

    keys = "↑↓ choose · enter writes · esc cancels"

    def __init__(self, heading: str, world: World, targets: Sequence[Target]) -> None:
        super().__init__()
        self.heading, self._targets, self._target = heading, targets, targets[0]
        folder = f"~{os.sep}" if FOLDER.samefile(os.curdir) else ""  # not among the bundled worlds
        self.query_field.value = folder + file_stem(world) + targets[0].ending

    def find(self, typed: str) -> list[tuple[str, Target]]:
        return [(it.label, it) for it in self._targets]

    def best_row(self, typed: str) -> int:
        """A typed ending, such as .toml, chooses what is written."""
        suffix = PurePath(typed.strip()).suffix.lower()
        fitting = (it for it in (self._target, *self._targets) if it.suits(suffix))
        self._target = next(fitting, self._target)
        return self._targets.index(self._target)

    def choice_changed(self) -> None:
        """A name that the user typed stays, apart from its ending."""
        old, typed = self._target, self.query_field.value
        if self.choice is not old:
            ending = old.ending if typed.endswith(old.ending) else PurePath(typed).suffix
            self._target = self.choice
            self.query_field.value = typed.removesuffix(ending) + self._target.ending
            self.query_field.select_all()

    def choose(self, choice: Target) -> None:
        self.choice_changed()
        self.attempt(self._accept)

    def _accept(self) -> Do | Ask:
        typed, command = typed_path(self.query_field.value), self._target.command
        path = Path(typed)
        if typed.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112
            raise InputError("give the name of a file, not a folder")
        refuse_to_overwrite(path, force=True)
        if not os.path.exists(path):  # noqa: PTH110
            return Do(*command, path, False)
        return Ask(Confirm(f"{path} exists. Overwrite it?", Do(*command, path, True)))
