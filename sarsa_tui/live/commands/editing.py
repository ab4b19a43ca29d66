"""Editing the grid while learning carries on. Pairs that survive an edit keep their Q."""

from collections.abc import Callable
from functools import partial

from sarsa_tui.errors import InputError
from sarsa_tui.learning.transfer import carried_over
from sarsa_tui.live.session import Session
from sarsa_tui.worlds.assume import NO_START
from sarsa_tui.worlds.editing import edited_world
from sarsa_tui.worlds.grid import Grid


def edit(session: Session, change: Callable[[Grid], Grid]) -> str | None:
    before = _current_grid(session)
    try:
        if (grid := change(before)) == before:
            return None
        _install(session, grid)
    except InputError as error:
        raise InputError(f"Not changed: {error}.") from None
    session.edits.grids.append(grid)
    old, new = _starts(before), _starts(grid)
    if old != new and (start := session.run.settings.start) != "world":
        return f"The start setting is '{start}', which overrides the map: p changes it to 'world'."
    return str(NO_START) if any(old) and not any(new) else None


def undo_edit(session: Session) -> str | None:
    _current_grid(session)
    if len(session.edits.grids) < 2:
        return "There is no edit to undo."
    _install(session, session.edits.grids[-2])
    session.edits.grids.pop()
    return None


def _current_grid(session: Session) -> Grid:
    """The world may have been saved, reloaded or replaced since the last edit."""
    world, edits = session.run.world, session.edits
    if world.grid is None:
        raise InputError("Only a grid can be edited.")
    if edits.grids[-1:] != [world.grid]:
        edits.grids, edits.saved = [world.grid], None
    if world not in edits.unsaved:
        edits.saved = world
    return world.grid


def _install(session: Session, grid: Grid) -> None:
    edits = session.edits
    if edits.saved and grid == edits.saved.grid:
        world = edits.saved
    else:
        world = session.wait_for("Editing", partial(edited_world, session.run.world, grid))
        edits.unsaved.add(world)
    session.replace(carried_over(session.run, world))


def _starts(grid: Grid) -> list[bool]:
    return [grid.tiles[symbol].start for row in grid.rows for symbol in row]
