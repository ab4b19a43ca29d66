"""The sizes of the Lab's panes, which depend on the world's shape as no stylesheet can."""

from typing import NamedTuple

from textual.geometry import Size

from sarsa_tui.tui.widgets.world import size_needed
from sarsa_tui.tui.widgets.world.grid import GridLayout
from sarsa_tui.worlds.world import World

_LOWEST_PLOT = 7
_SCALE_ROWS = 2


class Layout(NamedTuple):
    left_width: int
    left: dict[str, int]  # the height of each pane in the column; 0 hides it
    right: dict[str, int]
    update: int


def lay_out(world: World, has_statistics: bool, size: Size, needs_plot: bool) -> Layout:
    """The world takes the room that it can fill, and the other panes share the rest."""
    width, height = size
    update = (1 if height < 44 else 5) if has_statistics else _early_update_rows(world, size)
    body = height - update - (_SCALE_ROWS if has_statistics else 0)
    tallest = body - _LOWEST_PLOT if needs_plot or (has_statistics and body >= 24) else body
    if has_statistics:
        left_width = max(size_needed(world, Size(width // 2, tallest)).width, width * 2 // 5)
    else:
        left_width = _early_world_width(world, Size(width, tallest))
    state = min(int(world.action_counts.max()), 10) + 8
    gaps = min(world.n_states + 3, max(body - state, body * 5 // 7)) if has_statistics else 0
    if has_statistics and body - gaps - state >= 3 + _LOWEST_PLOT:
        state += 3
    left = _fill({"world": size_needed(world, Size(left_width, tallest)).height}, "plot", body)
    right = _fill({"gaps": gaps, "state": state}, "corner", body)
    return Layout(
        left_width, left, right if left_width < width else dict.fromkeys(right, 0), update
    )


def _early_update_rows(world: World, size: Size) -> int:
    """As large as leaves the cells high enough for a number, if they can be."""
    choices = [7, 5, 1] if size.height >= 28 else [5, 1]
    for rows in choices if world.grid else ():
        inside = Size(size.width - 2, size.height - rows - 2)
        if world.grid and GridLayout.fitting(world.grid, inside).pitch.height > 1:
            return rows
    return choices[0]


def _early_world_width(world: World, room: Size) -> int:
    """There is a column beside it only if the world hardly shrinks for it."""
    alone, narrowed = size_needed(world, room), size_needed(world, room.with_width(room.width - 44))
    if alone.width > room.width - 36 and (room.width < 110 or narrowed.height < 0.8 * alone.height):
        return room.width
    return max(narrowed.width if room.width >= 110 else alone.width, room.width * 2 // 5)


def _fill(heights: dict[str, int], plot: str, room: int) -> dict[str, int]:
    """The plot gets what the others leave, if that is enough. Otherwise the last of them does."""
    spare, last = room - sum(heights.values()), list(heights)[-1]
    return heights | (
        {plot: spare} if spare >= _LOWEST_PLOT else {last: heights[last] + spare, plot: 0}
    )
