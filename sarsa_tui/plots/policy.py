"""The policy and the verdicts: on the grid, or as a tile for each state if there is none."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.arrays import Ints
from sarsa_tui.numbers import percent, short
from sarsa_tui.plots import style
from sarsa_tui.worlds.moves import ARROWS, MOVES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# They differ in lightness, so that they stay apart in greyscale.
_FILLS = {
    Verdict.STABLE: "#8cc4e8",
    Verdict.TIED: "#5aa88c",
    Verdict.UNSTABLE: "#a83c00",
    Verdict.SETTLING: "#e4e4e4",
    Verdict.NONE: "#e4e4e4",
    Verdict.UNVISITED: "#ffffff",
}
_WALL = "#1a1a1a"
# The most cells along a side at which these can still be read.
_SIDE_FOR_SHARES, _SIDE_FOR_TEXT, _SIDE_FOR_ARROWS = 6, 16, 32
_TILE_COLUMNS, _TILE_ROWS = 3, 6
_ARROW: dict[str, Any] = {"units": "x", "scale_units": "xy", "angles": "xy", "scale": 1}  # in cells
_ARROW |= {"headwidth": 4, "headlength": 3.5, "headaxislength": 3.2}


def draw_policy(axes: Axes, report: Report, order: Ints) -> None:
    """`order` has the states from the least stable on."""
    from matplotlib.patches import Patch

    axes.set_title("Policy by ⟨Q⟩, and verdicts")
    if report.world.grid:
        _draw_grid(axes, report)
    else:
        _draw_tiles(axes, report, order)
    counts = report.verdicts.counts()
    keys = [
        Patch(facecolor=fill, edgecolor=style.GREY, label=f"{counts[verdict]:,} {verdict.word}")
        for verdict, fill in _FILLS.items()
        if counts[verdict]
    ]
    style.legend_below(axes, keys)


def _ink(verdict: int) -> str:
    return "white" if verdict == Verdict.UNSTABLE else "black"


def _draw_grid(axes: Axes, report: Report) -> None:
    from matplotlib.colors import to_rgba_array

    world, grid = report.world, report.world.grid
    assert grid and world.cells is not None
    (height, width), side = grid.shape, max(grid.shape[0] * 1.4, grid.shape[1])
    rows, columns = world.cells[: world.n_states].T
    image = np.tile(to_rgba_array(_WALL), (height, width, 1))
    image[rows, columns] = to_rgba_array([_FILLS[it] for it in Verdict])[report.verdicts.verdict]
    if side <= _SIDE_FOR_TEXT:
        for row, column in np.ndindex(height, width):
            tile, size = grid.tile(row, column), min(14, 110 / side)
            if tile.terminal or tile.cliff:
                image[row, column] = 1
            if tile.terminal or tile.cliff or tile.exit:
                reward = ("+" if tile.reward > 0 else "") + short(tile.reward, 2)
                text = "cliff" if tile.cliff else reward if tile.reward else "end"
                down = 0.3 if tile.exit else 0
                axes.text(column, row + down, text, ha="center", va="center", size=size)
            if tile.start:
                ink = "white" if image[row, column, :3].mean() < 0.4 else "black"
                axes.text(column - 0.45, row - 0.43, "S", va="top", size=size, color=ink)
    axes.imshow(image, aspect="equal" if 1 / 30 < height / width < 30 else "auto")
    if max(height, width) <= _SIDE_FOR_ARROWS:
        axes.hlines(np.arange(height - 1) + 0.5, -0.5, width - 0.5, style.GREY, lw=0.5)
        axes.vlines(np.arange(width - 1) + 0.5, -0.5, height - 0.5, style.GREY, lw=0.5)
        _draw_arrows(axes, report, 0.28 if side <= _SIDE_FOR_SHARES else 0.38)
    if side <= _SIDE_FOR_SHARES:
        for state in np.flatnonzero(report.verdicts.among(Verdict.UNSTABLE)):
            text, place = f"{percent(report.gaps.off_share[state])} off", world.cells[state]
            axes.text(place[1], place[0] + 0.44, text, ha="center", size=44 / max(side, 4), c="w")
    axes.spines[:].set_visible(True)
    axes.locator_params(integer=True, min_n_ticks=1)
    axes.tick_params(length=0, labelsize="small")


def _draw_arrows(axes: Axes, report: Report, reach: float) -> None:
    """One for the best action of each visited state, and one for each action tied with it."""
    world, verdicts = report.world, report.verdicts
    assert world.cells is not None
    is_shown = report.gaps.leading & world.to_pairs(verdicts.among(*JUDGED))
    is_shown[report.measured.best] = ~verdicts.among(Verdict.UNVISITED)
    is_alone = world.state_sum(is_shown) == 1
    arrows: list[Any] = []
    for pair in np.flatnonzero(is_shown).tolist():
        state, name = world.pair_state[pair], world.action_name(pair)
        centre, ink = world.cells[state][::-1], _ink(verdicts.verdict[state])
        step = np.array([MOVES[name].right, MOVES[name].down] if name in MOVES else [0, 0])
        if step.any():
            tip = reach * step / np.hypot(*step)
            tail = -tip if is_alone[state] else 0 * tip
            arrows.append((*(centre + tail), *(tip - tail), ink))
        else:
            axes.text(centre[0], centre[1], ARROWS[name], ha="center", va="center", color=ink)
    if arrows:
        *geometry, inks = zip(*arrows, strict=True)
        axes.quiver(*geometry, color=inks, width=reach / 5, **_ARROW)


def _draw_tiles(axes: Axes, report: Report, order: Ints) -> None:
    world = report.world
    states = order[: _TILE_COLUMNS * _TILE_ROWS]
    if len(states) < world.n_states:
        axes.set_xlabel(f"the {len(states)} least stable of {world.n_states:,} states")
    else:
        states = np.sort(states)
    columns = -(-len(states) // _TILE_ROWS)
    rows, letters = -(-len(states) // columns), 36 // columns
    for place, state in enumerate(states.tolist()):
        (column, row), verdict = divmod(place, rows), report.verdicts[state]
        axes.barh(row, 0.96, 0.9, column + 0.02, color=_FILLS[verdict], edgecolor=style.GREY)
        best = world.action_name(report.measured.best[state])
        action = "" if verdict is Verdict.UNVISITED else f"→ {best}"
        lines = (style.clipped(it, letters) for it in (world.state_names[state], action))
        for text, down, weight in zip(lines, (-0.19, 0.21), ("bold", "normal"), strict=True):
            look = {"color": _ink(verdict), "weight": weight, "size": "small"}
            axes.text(column + 0.5, row + down, text, look, ha="center", va="center")
    margin = max(4 - rows, 0) / 2 + 0.5
    axes.set(xlim=(0, columns), ylim=(rows - 1 + margin, -margin), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
