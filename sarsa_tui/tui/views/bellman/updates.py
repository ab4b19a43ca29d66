"""Step 1: the mean update goes to zero, while single updates do not."""

import numpy as np

from sarsa_tui.analysis.bellman import Updates, latest_updates
from sarsa_tui.numbers import count, small
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span
from sarsa_tui.tui.views.bellman.scene import Scene, draw_figures, signed, times

_CANCELS = 10  # the mean must be this many times smaller than one update


def sentence(scene: Scene) -> str:
    if early := scene.too_early():
        return early
    measured, name = scene.report.measured, scene.pair_name
    mean, rms = abs(measured.update_mean[scene.pair]), measured.update_rms[scene.pair]
    if scene.is_rounding(rms):
        return f"Q({name}) has come to rest: with no noise in its target, every update is zero."
    if mean * _CANCELS > rms:
        return f"Too early to tell: the updates of Q({name}) still lean one way, so it is drifting."
    smaller = "zero" if mean < rms * 1e-12 else f"{times(rms / mean)} times smaller"
    return (
        f"Single updates of Q({name}) stay near ±{small(rms)}, but their mean is {smaller}: "
        "once learning has settled, they cancel out."
    )


def draw(sheet: Sheet, scene: Scene) -> None:
    updates = latest_updates(scene.report, scene.pair)
    plots, figures = sheet.split_y(-5)
    if len(updates.latest):  # a rare pair may have dropped out of the record of single steps
        singles, plots = plots.split_x(sheet.width // 2)
        _draw_singles(singles, updates)
    _draw_means(plots, updates)
    _draw_figures(figures, scene)


def _draw_singles(sheet: Sheet, updates: Updates) -> None:
    latest = updates.latest[-max(sheet.width - 10, 1) :]
    inside = sheet.box("Single updates ΔQ", (f" · the last {len(latest)}", "dim"), margin=0)
    reach = Axis.around(0, np.abs(latest)).high
    plot = Plot(inside, Axis(-1, len(latest)), Axis(-reach, reach), x_ticks=False)
    plot.level(0)
    for chosen, ink in ((latest > 0, "series0"), (latest < 0, "series4")):
        places, gaps = np.flatnonzero(chosen), np.full(chosen.sum(), np.nan)
        stems = np.column_stack([np.zeros(len(places)), latest[chosen], gaps])
        plot.line(np.repeat(places, 3), stems.ravel(), ink)


def _draw_means(sheet: Sheet, updates: Updates) -> None:
    inside = sheet.box("Over the last n updates", foot=[("n, on log scales", "dim")], margin=0)
    if not updates.rms.any():
        return inside.notice("Every update is 0." if len(updates.rms) else "No updates yet.")
    # A mean that happens to cross zero would otherwise set the scale.
    floor = updates.rms.max() / updates.counts[-1] / 10
    mean = np.maximum(np.abs(updates.mean), floor)
    across = Axis(
        updates.counts[0], max(updates.counts[-1], 10 * updates.counts[0]), log=True, write=count
    )
    plot = Plot(inside, across, Axis.around(mean, updates.rms.max() * 2, log=True))
    plot.line(updates.counts, updates.rms, "unstable")
    plot.line(updates.counts, mean, "stable")
    plot.label(across.high, plot.y.high, "size of one", "unstable bold")
    plot.label(across.low, plot.y.low, " size of the mean", "stable bold")
    return None


def _draw_figures(sheet: Sheet, scene: Scene) -> None:
    figures, overall, pair = scene.report.pairs, scene.overall, scene.pair
    rows: list[list[Span]] = [
        [
            (scene.pair_name, "strong"),
            count(figures["visits"][pair]),
            (signed(figures["update_mean"][pair]), "stable bold"),
            (small(figures["update_rms"][pair]), "unstable bold"),
            (small(figures["predicted_update_rms"][pair]), "theory"),
            small(figures["sigma"][pair]),
        ],
        [
            "whole world",
            count(scene.report.measured.steps),
            (small(overall.update_mean), "stable bold"),
            (small(overall.update_rms), "unstable bold"),
            "",
            small(overall.sigma),
        ],
    ]
    inside = sheet.box("ΔQ = η·[r + γ·Q(s′,a′) − Q(s,a)]", (" · over the window", "dim"))
    draw_figures(inside, ["", "updates", "mean ⟨ΔQ⟩", "one (rms)", "theory", "σ of Q"], rows)
