"""The sizes of the Lab's panes, which follow the world's shape as no stylesheet can."""

from typing import NamedTuple

from textual.geometry import Size

from sarsa_tui.tui.widgets.world import size_needed
from sarsa_tui.tui.widgets.world.grid import GridLayout
from sarsa_tui.worlds.world import World

_LOWEST_PLOT = 7
_SIDE_WIDTH = 44


class Layout(NamedTuple):
    left_width: int
    heights: dict[str, int]  # by id; 0 hides a pane


def lay_out(world: World, has_statistics: bool, size: Size, needs_plot: bool) -> Layout:
    """The world takes the room that it can fill, and the other panes share the rest."""
    width, height = size
    if has_statistics:
        update, scale = 7 if height >= 48 else 1, 2
    else:
        update, scale = _early_update_rows(world, size), 0
    body = height - update - scale
    tallest = body - _LOWEST_PLOT if needs_plot or (has_statistics and body >= 24) else body
    if has_statistics:
        left_width = max(size_needed(world, Size(width // 2, tallest)).width, width * 2 // 5)
    else:
        left_width = _early_world_width(world, Size(width, tallest))
    actions = min(int(world.action_counts.max()), 6 if has_statistics else 10)
    state = actions + (12 if has_statistics and body > 32 else 8)
    gaps = (
        min(world.n_states + 3, max(body - state, min(body * 5 // 7, 12))) if has_statistics else 0
    )
    left = _share(size_needed(world, Size(left_width, tallest)).height, body)
    right = _share(state, body - gaps) if left_width < width else (0, 0)
    names = "world", "left-plot", "gaps", "state", "right-plot", "scale", "update"
    return Layout(left_width, dict(zip(names, (*left, gaps, *right, scale, update), strict=True)))


def _early_update_rows(world: World, size: Size) -> int:
    """As large as leaves the cells high enough for a number, if they can be."""
    choices = [7, 5, 1] if size.height >= 28 else [5, 1]
    for rows in choices:
        inside = Size(size.width - 2, size.height - rows - 2)
        if world.grid and GridLayout.fitting(world.grid, inside).pitch.height > 1:
            return rows
    return choices[0]


def _early_world_width(world: World, room: Size) -> int:
    """There is a column beside it only if the world hardly shrinks for it."""
    alone = size_needed(world, room)
    narrowed = size_needed(world, room.with_width(room.width - _SIDE_WIDTH))
    if narrowed.width < alone.width and (room.width < 110 or narrowed.height < 0.8 * alone.height):
        return room.width
    return max(narrowed.width, room.width * 2 // 5)


def _share(wanted: int, room: int) -> tuple[int, int]:
    """Between a pane and the plot below it, which gets what is left if that is enough."""
    return (wanted, room - wanted) if room - wanted >= _LOWEST_PLOT else (room, 0)
