"""Editing the grid at a cursor, while learning carries on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.errors import InputError
from sarsa_tui.learning.transfer import carried_over
from sarsa_tui.numbers import short
from sarsa_tui.settings import Number, parse
from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.dialogs import Field, Form
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.features import save
from sarsa_tui.tui.unsaved import see_through
from sarsa_tui.worlds import editing
from sarsa_tui.worlds.assume import NO_START
from sarsa_tui.worlds.editing import Cell
from sarsa_tui.worlds.grid import MOVES, NUMBERS, Grid
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

_ROLES = {"wall": "wall", "start": "start", "terminal": "goal", "cliff": "cliff", "exit": "exit"}
_ROLES |= {"jump": "jump"}
_ASIDES = {
    "reward": "Paid on top of the step reward.",
    "noise": "The reward's standard deviation.",
    "slip": "The chance to move sideways.",
    "step_reward": "Paid for every step.",
    "bump_reward": "Paid on top, for walking into a wall.",
}


class Editor:
    """The edits of one world, and their undoing. It belongs to the engine's thread."""

    def __init__(self, app: SarsaApp) -> None:
        self._unsaved = app.unsaved.worlds
        self._grids: list[Grid] = []  # the last one is the world's
        self._saved: World | None = None

    def apply(self, change: Callable[[Grid], Grid], engine: Engine) -> str | None:
        before = self._follow(engine.run.world)
        try:
            if (grid := change(before)) == before:
                return None
            self._install(grid, engine)
        except InputError as error:
            raise InputError(f"Not changed: {error}.") from None
        self._grids.append(grid)
        return _about_starts(engine, before, grid)

    def undo(self, engine: Engine) -> str | None:
        self._follow(engine.run.world)
        if len(self._grids) < 2:
            return "There is no edit to undo."
        self._install(self._grids[-2], engine)
        self._grids.pop()
        return None

    def _follow(self, world: World) -> Grid:
        """The world may have been saved, reloaded or replaced since the last edit."""
        if world.grid is None:
            raise InputError("Only a grid can be edited.")
        if self._grids[-1:] != [world.grid]:
            self._grids, self._saved = [world.grid], None
        if world not in self._unsaved:
            self._saved = world
        return world.grid

    def _install(self, grid: Grid, engine: Engine) -> None:
        if self._saved and grid == self._saved.grid:
            world = self._saved
        else:
            self._unsaved.add(world := editing.edited_world(engine.run.world, grid))
        engine.replace(carried_over(engine.run, world))


def _about_starts(engine: Engine, before: Grid, after: Grid) -> str | None:
    """Says so if the start on the map has changed, but episodes will not begin there."""
    old, new = ([it.tiles[c].start for row in it.rows for c in row] for it in (before, after))
    if old != new and (start := engine.run.settings.start) != "world":
        return f"The start setting is '{start}', which overrides the map: p changes it to 'world'."
    return NO_START if any(old) and not any(new) else None


class Edit(Layer):
    title = "Editing"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self._editor = Editor(app)
        self._commands = [
            *(Command(way, f"Move the cursor {way}", partial(self._move, way)) for way in MOVES),
            Command("w #", "Wall or floor", self._at_cursor(editing.toggle_wall), "wall"),
            Command("s", "Move the start here", self._at_cursor(editing.move_start), "start"),
            Command("g", "Goal or floor", self._at_cursor(editing.toggle_goal), "goal"),
            Command("c", "Cliff or floor", self._at_cursor(editing.toggle_cliff)),
            Command("x delete backspace", "Plain floor", self._at_cursor(editing.clear)),
            Command("r", "The cell's reward and noise", self._ask_for_cell, "reward"),
            Command("l", "Slip, step reward and noise", self._ask_for_grid),
            Command("u", "Undo an edit", lambda app: see_through(app, self._editor.undo), "undo"),
            Command("S", "Save the world or the run", partial(save.ask, world_first=True), "save"),
            Command("escape E", "Stop editing", lambda app: app.remove(self), "done"),
        ]

    @property
    def commands(self) -> Sequence[Command]:  # type: ignore[override]
        """No key edits a grid that cannot be seen."""
        return self._commands if self.app.view is self.app.views[0] else ()

    def hint(self) -> str:
        if not self.commands:
            return ""
        row, column = self._cursor
        tile = self._grid.tile(row, column)
        role = next((word for name, word in _ROLES.items() if getattr(tile, name)), "floor")
        pay = f" {short(tile.reward)}" * bool(tile.reward or tile.noise)
        pay += f" ± {short(tile.noise)}" * bool(tile.noise)
        state = " (unsaved)" * (self.app.frame.world in self.app.unsaved.worlds)
        return f"Editing{state} · {row},{column}: {role}{pay} · c cliff  x clear  l slip"

    def update(self) -> None:
        if self.app.frame.world.grid is None:
            self.app.remove(self)
        else:
            self._place(*self._cursor)

    def close(self) -> None:
        self.app.selection.cursor = None

    @property
    def _grid(self) -> Grid:
        assert self.app.frame.world.grid
        return self.app.frame.world.grid

    @property
    def _cursor(self) -> Cell:
        selection = self.app.selection
        assert selection.world.cells is not None
        return selection.cursor or tuple(selection.world.cells[selection.state].tolist())

    def _place(self, row: int, column: int) -> None:
        world, (height, width) = self.app.frame.world, self._grid.shape
        row, column = min(max(row, 0), height - 1), min(max(column, 0), width - 1)
        self.app.selection.cursor = row, column
        if (state := world.state_index.get(f"{row},{column}", world.n_states)) < world.n_states:
            self.app.selection.select(state)

    def _move(self, way: str, app: SarsaApp) -> None:
        self._place(self._cursor[0] + MOVES[way][0], self._cursor[1] + MOVES[way][1])

    def _submit(self, change: Callable[[Grid], Grid]) -> None:
        see_through(self.app, partial(self._editor.apply, change))

    def _submit_at(self, cell: Cell, change: Callable[..., Grid], **values: float) -> None:
        def checked(grid: Grid) -> Grid:
            if cell[0] >= grid.shape[0] or cell[1] >= grid.shape[1]:
                raise InputError("the map has shrunk")
            return change(grid, cell, **values)

        self._submit(checked)

    def _at_cursor(self, change: Callable[[Grid, Cell], Grid]) -> Callable[[SarsaApp], None]:
        return lambda app: self._submit_at(self._cursor, change)

    def _ask_for_cell(self, app: SarsaApp) -> object:
        cell, kinds = self._cursor, {"reward": Number(), "noise": NUMBERS["noise"]}
        accept = partial(self._submit_at, cell, editing.set_reward)
        heading = f"Cell {cell[0]},{cell[1]}"
        return app.push_screen(_numbers_form(heading, kinds, self._grid.tile(*cell), accept))

    def _ask_for_grid(self, app: SarsaApp) -> object:
        def accept(**values: float) -> None:
            self._submit(partial(replace, **values))

        kinds = {"slip": NUMBERS["slip"]} | NUMBERS
        return app.push_screen(_numbers_form("The whole grid", kinds, self._grid, accept))


def _numbers_form(
    heading: str, kinds: dict[str, Number], now: object, accept: Callable[..., object]
) -> Form:
    """Shows these attributes of `now`. `accept` gets them as keywords."""
    fields = {it: Field(it.replace("_", " "), getattr(now, it), _ASIDES[it]) for it in kinds}

    def parsed(texts: dict[str, str]) -> Callable[[], object]:
        return partial(
            accept, **{it: parse(fields[it].label, kinds[it], texts[it]) for it in kinds}
        )

    return Form(heading, fields, parsed)


def _start(app: SarsaApp) -> None:
    if app.frame.world.grid is None:
        return app.say("Only a grid is edited here. S saves this world as TOML, for any editor.")
    app.show(app.views[0])
    if not any(isinstance(layer, Edit) for layer in app.layers):
        app.layers.append(layer := Edit(app))
        layer.update()
    return None


COMMANDS = [Command("E", "Edit the grid", _start)]
