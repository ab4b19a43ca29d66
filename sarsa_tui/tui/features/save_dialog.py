"""The dialog that saving and exporting share: what to write, and where."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widgets import Input, Static

from sarsa_tui.errors import InputError, printable
from sarsa_tui.files import refuse_to_overwrite, write_atomically
from sarsa_tui.tui.dialogs import Confirm, Dialog
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.unsaved import see_through
from sarsa_tui.worlds.bundled import FOLDER

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


@dataclass(frozen=True)
class Output:
    label: str
    ending: str  # of the suggested name
    content: Callable[[Engine], str | bytes]
    afterwards: Callable[[Engine, Path], object] = lambda engine, path: None


class WriteDialog(Dialog):
    DEFAULT_CSS = "WriteDialog Input { margin-top: 1; }"
    BINDINGS = [("down,tab", "move(1)"), ("up,shift+tab", "move(-1)")]
    keys = "↑↓ choose · enter writes · esc cancels"

    def __init__(self, app: SarsaApp, heading: str, outputs: Sequence[Output]) -> None:
        super().__init__()
        self._app, self.heading, self._outputs, self._chosen = app, heading, outputs, 0
        self._list = Static(self._listed(), markup=False)
        self._path = Input(_stem(app.frame.world.about.name) + outputs[0].ending, compact=True)

    def content(self) -> ComposeResult:
        yield from (self._list, self._path)

    def on_mount(self) -> None:
        self.set_focus(self._path)

    def action_move(self, by: int) -> None:
        """A name that the user typed stays, apart from its ending."""
        old, self._chosen = self._outputs[self._chosen], (self._chosen + by) % len(self._outputs)
        typed, new = self._path.value, self._outputs[self._chosen]
        ending = old.ending if typed.endswith(old.ending) else PurePath(typed).suffix
        self._path.value = typed.removesuffix(ending) + new.ending
        self._path.select_all()
        self._list.update(self._listed())

    def on_input_changed(self) -> None:
        """A typed ending, such as .toml, chooses what is written."""
        suffix = PurePath(self._path.value.strip()).suffix.lower()
        fitting = [n for n, it in enumerate(self._outputs) if suffix and it.ending.endswith(suffix)]
        if fitting and self._chosen not in fitting:
            self._chosen = fitting[0]
            self._list.update(self._listed())

    def on_input_submitted(self) -> None:
        self.on_input_changed()
        self.attempt(self._accept)

    def _listed(self) -> str:
        marks = ("●" if index == self._chosen else "○" for index in range(len(self._outputs)))
        return "\n".join(
            f"{mark} {it.label}" for mark, it in zip(marks, self._outputs, strict=True)
        )

    def _accept(self) -> Callable[[], object]:
        typed, output = self._path.value.strip(), self._outputs[self._chosen]
        path = Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's would raise on ~draft.csv)
        if typed.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112
            raise InputError("give the name of a file, not a folder")
        refuse_to_overwrite(path, force=True)
        if not os.path.exists(path):  # noqa: PTH110
            return partial(self._write, output, path, False)
        question = printable(f"{path} exists. Overwrite it?")
        overwrite = partial(self._write, output, path, True)
        return partial(self._app.push_screen, Confirm(question, overwrite))

    def _write(self, output: Output, path: Path, may_overwrite: bool) -> None:
        def write(engine: Engine) -> str:
            content = output.content(engine)
            if not may_overwrite and os.path.exists(path):  # noqa: PTH110
                raise InputError(f"Not written: {path} has appeared meanwhile.")
            write_atomically(path, content)
            output.afterwards(engine, path)
            return f"Wrote {path.absolute()}"

        self._app.notice = printable(f"Writing {path}…"), "accent"
        self._app.surface.redraw()
        see_through(self._app, write)


def _stem(name: str) -> str:
    """In the current folder, unless that holds the bundled worlds."""
    stem = re.sub(r"[^\w.-]+", "-", PurePath(name).stem).removesuffix("-edited")
    return f"~{os.sep}{stem}" if FOLDER.samefile(os.curdir) else stem
