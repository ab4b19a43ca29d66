"""Each state's flip share against η, and the limit where the first one reaches 1 %."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.experiments.limit.result import Limit
from sarsa_tui.plots import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NAMED, _UNNAMED = 4, 60  # states
_FLOOR = 1e-4  # a logarithmic axis has no zero


@style.styled
def draw_limit(limit: Limit, state: str | None = None) -> Figure:
    """The states with the lowest limits are named, or else only the given one is."""
    figure, world = style.new_figure(), limit.world
    axes = figure.subplots()
    style.caption(figure, world.title, limit.conditions)
    judged = np.isfinite(limit.flip_shares).any(axis=0) & limit.by_state.has_rival
    states = [it for it in limit.order if judged[it]]
    if state is None:
        named, bounds, title = states[:_NAMED], limit.bounds, "Stability limit"
    else:
        named = [world.state(str(state))]
        bounds, title = limit.of(named[0]), f"Limit of state {style.clipped(str(state))}"
    axes.set_title(f"{title}: {bounds.brief}")
    if not states:
        style.say_instead(axes, limit.sentence)
        return figure

    others = [it for it in states if it not in named]
    for other in others[:: len(others) // _UNNAMED + 1]:
        _draw_curve(axes, limit, other, color="#cccccc", linewidth=0.8)
    for index, one in enumerate(named):
        label = style.clipped(world.state_names[one], 12)
        _draw_curve(axes, limit, one, label=label, zorder=9 - index, **style.look(index))
    style.legend_below(axes, axes.get_lines()[-len(named) :])

    axes.axhline(STABLE_FLIP_SHARE, color="black", linewidth=1)
    if bounds.is_range:
        axes.axvspan(bounds.stable_to, bounds.unstable_from, color="black", alpha=0.12, lw=0)
    elif bounds.stable_below:
        axes.axvline(bounds.stable_below, color="black", linewidth=1)
    axes.set(yscale="log", ylim=(_FLOOR / 1.4, 1), ylabel="flip share")
    shares = [_FLOOR, 1e-3, STABLE_FLIP_SHARE, 0.1, 1]
    axes.set_yticks(shares, ["≤ 0.01 %", "0.1 %", "1 %", "10 %", "100 %"])
    style.eta_axis(axes)
    return figure


def _draw_curve(axes: Axes, limit: Limit, state: int, **look: object) -> None:
    curve = limit.curve(state)
    axes.plot(curve["eta"], np.maximum(curve["flip_share"], _FLOOR))[0].set(**look)
