"""Editing the grid at a cursor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sarsa_tui.errors import InputError
from sarsa_tui.kinds import Number, parse
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import short
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.dialogs import Field, Form
from sarsa_tui.tui.messages import Ask, Do, Say, Select
from sarsa_tui.tui.modes.base import Mode
from sarsa_tui.worlds import editing
from sarsa_tui.worlds.grid import PARAMETERS, Grid
from sarsa_tui.worlds.moves import DIRECTIONS

# For each flag of a tile, the word for it.
_ROLES = {"wall": "wall", "start": "start", "terminal": "goal", "cliff": "cliff", "exit": "exit"}
_ROLES |= {"jump": "jump"}


class Editing(Mode):
    TITLE = "Editing"
    BINDINGS = [
        *(key(way, f"move({way!r})", f"Move the cursor {way}") for way in DIRECTIONS),
        key("w,#", "edit('toggle_wall')", "Wall or floor", "wall"),
        key("s", "edit('move_start')", "Move the start here", "start"),
        key("g", "edit('toggle_goal')", "Goal or floor", "goal"),
        key("c", "edit('toggle_cliff')", "Cliff or floor"),
        key("x,delete,backspace", "edit('clear')", "Plain floor"),
        key("r", "ask_for_cell", "The cell's reward and noise", "reward"),
        key("l", "ask_for_grid", "Slip, step reward, noise, moves and gusts"),
        key("u", "do('undo_edit')", "Undo an edit", "undo"),
        key("S", "do('save', True)", "Save the world or the run", "save"),
        key("escape,E", "end", "Stop editing", "done"),
    ]

    def applies_in(self, view: str) -> bool:
        """No key edits a grid that cannot be seen."""
        return view == "Lab" and self.frame.world.grid is not None

    def begin(self) -> None:
        if self.frame.world.grid is None:
            self.post_message(Say("Only a grid is edited here. S saves this world as TOML."))
        else:
            self.post_message(Select(cursor=self._cursor))

    def show(self, frame: Frame, selection: Selection) -> None:
        if frame.world.grid is None:
            self.action_end()

    def hint(self) -> str:
        row, column = self._cursor
        tile = self._grid.tile(row, column)
        what = next((word for flag, word in _ROLES.items() if getattr(tile, flag)), "floor")
        if tile.reward or tile.noise:
            what += f" {short(tile.reward)}"
        if tile.noise:
            what += f" ± {short(tile.noise)}"
        title = "Editing (unsaved)" if self.frame.status.unsaved else "Editing"
        return f"{title} · {row},{column}: {what} · c cliff  x clear  l slip and moves"

    def action_end(self) -> None:
        self.post_message(Select(cursor=None))
        super().action_end()

    def action_move(self, way: str) -> None:
        (row, column), (down, right) = self._cursor, DIRECTIONS[way]
        self.post_message(Select(cursor=(row + down, column + right)))

    def action_edit(self, name: str) -> None:
        self.post_message(_edit_cell(self._cursor, getattr(editing, name)))

    def action_ask_for_cell(self) -> None:
        cell = self._cursor
        tile = self._grid.tile(*cell)

        def parsed(texts: dict[str, str]) -> Do:
            reward = parse("reward", Number(), texts["reward"])
            noise = parse("noise", PARAMETERS["noise"].kind, texts["noise"])
            return _edit_cell(cell, partial(editing.set_reward, reward=reward, noise=noise))

        fields = {
            "reward": Field("reward", tile.reward, "Paid on top of the step reward."),
            "noise": Field("noise", tile.noise, "The reward's standard deviation."),
        }
        self.post_message(Ask(Form(f"Cell {cell[0]},{cell[1]}", fields, parsed)))

    def action_ask_for_grid(self) -> None:
        grid = self._grid

        def parsed(texts: dict[str, str]) -> Do:
            values = {name: parse(name, PARAMETERS[name].kind, texts[name]) for name in texts}
            return Do("edit", partial(replace, **values))

        fields = {name: Field.declared(it, getattr(grid, name)) for name, it in PARAMETERS.items()}
        self.post_message(Ask(Form("The whole grid", fields, parsed)))

    @property
    def _grid(self) -> Grid:
        assert self.frame.world.grid
        return self.frame.world.grid

    @property
    def _cursor(self) -> tuple[int, int]:
        cells = self.frame.world.cells
        assert cells is not None
        return self.selection.cursor or tuple(cells[self.selection.state].tolist())


def _edit_cell(cell: tuple[int, int], change: Callable[[Grid, tuple[int, int]], Grid]) -> Do:
    def checked(grid: Grid) -> Grid:
        if cell[0] >= grid.shape[0] or cell[1] >= grid.shape[1]:
            raise InputError("the map has shrunk")
        return change(grid, cell)

    return Do("edit", checked)
