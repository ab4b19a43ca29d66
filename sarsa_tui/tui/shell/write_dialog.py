"""The dialog that saving and exporting share: what to write, and where."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.widgets import Input, OptionList

from sarsa_tui.errors import InputError
from sarsa_tui.files import refuse_to_overwrite
from sarsa_tui.live.describe import file_stem
from sarsa_tui.tui.dialogs import Confirm, Dialog, plain_list
from sarsa_tui.tui.messages import Ask, Do
from sarsa_tui.worlds.bundled import FOLDER
from sarsa_tui.worlds.world import World

_FIGURE_SUFFIXES = (".png", ".svg", ".pdf")


class Target(NamedTuple):
    label: str
    ending: str  # of the suggested name
    command: tuple[Any, ...]  # its name and arguments, before the path and whether to overwrite

    def suits(self, suffix: str) -> bool:
        is_figure = self.ending.endswith((".png", ".pdf"))
        return suffix in _FIGURE_SUFFIXES if is_figure else self.ending.endswith(suffix)


class WriteDialog(Dialog):
    DEFAULT_CSS = "WriteDialog Input { margin: 1 0; }"
    BINDINGS = [("down,tab", "move(1)"), ("up,shift+tab", "move(-1)")]
    keys = "↑↓ choose · enter writes · esc cancels"

    def __init__(self, heading: str, world: World, targets: Sequence[Target]) -> None:
        super().__init__()
        self.heading, self._targets, self._chosen = heading, targets, 0
        folder = f"~{os.sep}" if FOLDER.samefile(os.curdir) else ""  # not among the bundled worlds
        self._path = Input(folder + file_stem(world) + targets[0].ending, compact=True)
        self._list = plain_list(it.label for it in targets)

    def content(self) -> ComposeResult:
        yield from (self._list, self._path)

    def action_move(self, by: int) -> None:
        """A name that the user typed stays, apart from its ending."""
        old, typed = self._targets[self._chosen], self._path.value
        self._list.highlighted = self._chosen = (self._chosen + by) % len(self._targets)
        ending = old.ending if typed.endswith(old.ending) else PurePath(typed).suffix
        self._path.value = typed.removesuffix(ending) + self._targets[self._chosen].ending
        self._path.select_all()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_move(event.option_index - self._chosen)

    def on_input_changed(self) -> None:
        """A typed ending, such as .toml, chooses what is written."""
        suffix = PurePath(self._path.value.strip()).suffix.lower()
        fitting = [n for n, it in enumerate(self._targets) if suffix and it.suits(suffix)]
        exact = [n for n in fitting if self._targets[n].ending.endswith(suffix)]
        if fitting and self._chosen not in fitting:
            self._list.highlighted = self._chosen = (exact or fitting)[0]

    def on_input_submitted(self) -> None:
        self.on_input_changed()
        self.attempt(self._accept)

    def _accept(self) -> Do | Ask:
        typed, command = self._path.value.strip(), self._targets[self._chosen].command
        path = Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's would raise on ~draft.csv)
        if typed.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112
            raise InputError("give the name of a file, not a folder")
        refuse_to_overwrite(path, force=True)
        if not os.path.exists(path):  # noqa: PTH110
            return Do(*command, path, False)
        return Ask(Confirm(f"{path} exists. Overwrite it?", Do(*command, path, True)))
