"""The figures of a run, alone or all four together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.kinds import Choice, parse
from sarsa_tui.numbers import count, short
from sarsa_tui.plots import FIGURES, style
from sarsa_tui.plots.policy import draw_policy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_ACTIONS, _MOST_NAMES, _MOST_STEPS = 4, 6, 200
_FAR_BEHIND = 12  # an action that trails by this many gaps and fluctuations flattens the rest
_POINTS: dict[Verdict, dict[str, Any]] = {
    Verdict.SETTLING: {"marker": "o", "facecolors": "none", "edgecolors": "#b0b0b0"},
    Verdict.NONE: {"marker": "o", "facecolors": "none", "edgecolors": "#b0b0b0"},
    Verdict.STABLE: {"marker": "o", "color": style.COLOURS[0]},
    Verdict.TIED: {"marker": "s", "color": style.COLOURS[2]},
    Verdict.UNSTABLE: {"marker": "X", "color": style.COLOURS[1]},
}


@style.styled
def draw_report(report: Report, figure: str | None = None, state: str | None = None) -> Figure:
    """`figure` is a key of FIGURES, or None for all. `state` is by default the least stable."""
    world = report.world
    order = sentences.worst_first(report, np.arange(world.n_states))
    chosen = int(order[0]) if state is None else world.state(str(state))
    panels = {
        "policy": lambda axes: draw_policy(axes, report, order),
        "history": lambda axes: _draw_history(axes, report, chosen),
        "gaps": lambda axes: _draw_gaps(axes, report, order),
        "curve": lambda axes: _draw_curve(axes, report),
    }
    if figure is None:
        drawn = style.new_figure(1.7, 1.85)
        for part, draw in zip(
            drawn.subfigures(2, 2, squeeze=False).flat, panels.values(), strict=True
        ):
            draw(part.subplots())
    else:
        drawn = style.new_figure()
        panels[parse("figure", Choice(tuple(FIGURES)), figure)](drawn.subplots())
    settings = sentences.describe_settings(report.settings)
    style.caption(drawn, world.title, [*settings, f"{style.brief_count(report.run.steps)} steps"])
    return drawn


def _draw_history(axes: Axes, report: Report, state: int) -> None:
    run, world, measured = report.run, report.world, report.measured
    name, pairs = style.clipped(world.state_names[state]), world.pairs(state)
    axes.set_title(f"State {name}: {report.verdicts[state].word}")
    if not measured.samples:
        style.say_instead(axes, "There are too few steps.")
        return
    steps, tables = run.q_history(pairs)
    drawn = np.unique(np.searchsorted(steps, np.linspace(steps[0], steps[-1], _MOST_STEPS)))
    shown, window = _contenders(report, state), [run.window.start, run.steps]
    steps, tables = steps[drawn], tables[drawn][:, np.array(shown) - pairs.start]
    keys, span = [], max(run.steps - steps[0], 1)
    for index, pair in enumerate(shown):
        look, label = style.look(index), style.clipped(world.action_name(pair), 12)
        colour, mean, sigma = look["color"], measured.mean[pair], measured.sigma[pair]
        axes.plot(steps, tables[:, index], color=colour, linewidth=0.9)
        beside = run.steps + span * (index + 1) / 25
        keys += axes.plot(beside, mean, look["marker"], color=colour, markersize=8, label=label)
        axes.errorbar(beside, mean, sigma, color=colour, capsize=3)
        axes.fill_between(window, mean - sigma, mean + sigma, color=colour, alpha=0.2, lw=0)
        axes.hlines(mean, window[0], beside, "black", linewidth=1, zorder=1.9)
    if report.verdicts[state] in JUDGED:  # the first rise would flatten the rest
        style.fit_height(axes, tables[steps >= steps[0] + span / 10])
    axes.set(xlabel="step", ylabel="Q, and ⟨Q⟩ ± σ")
    if len(shown) < world.action_counts[state]:
        axes.set_xlabel(f"step ({len(shown)} of {world.action_counts[state]:,} actions shown)")
    write = style.brief_count if span > run.steps / 10 else "{:,.0f}".format
    axes.locator_params("x", nbins=5 if span > run.steps / 10 else 3, integer=True)
    axes.xaxis.set_major_formatter(lambda value, _: write(value))
    style.legend_below(axes, keys)


def _contenders(report: Report, state: int) -> list[int]:
    """The state's best pair, its rival, and the next ones unless they are far behind."""
    ranked, rival = report.ranked(state), report.gaps.rival[state]
    reach = _FAR_BEHIND * (report.gaps.lead[state] + report.dips[state])
    near = [pair for pair in ranked if not report.measured.lead[pair] > reach]
    kept = list(dict.fromkeys([ranked[0], *([rival] if rival >= 0 else []), *near]))
    return [pair for pair in ranked if pair in kept[:_MOST_ACTIONS]]


def _draw_gaps(axes: Axes, report: Report, order: Ints) -> None:
    """The diagonal parts stable from unstable, because the fluctuation is defined so."""
    axes.set_title(FIGURES["gaps"])
    gaps, dips = report.gaps.lead, report.dips
    shown = report.verdicts.among(*_POINTS) & (gaps + dips > 0)
    if not shown.any():
        style.say_instead(axes, "No state has a gap to show.")
        return
    sizes = np.concatenate([gaps[shown], dips[shown]])
    least_gap = gaps.min(where=shown & (gaps > 0), initial=sizes.max())
    # A logarithmic axis has no zero. The floor lies under every gap, so no point changes sides.
    floor = max(sizes.min(where=sizes > 0, initial=np.inf), least_gap / 100) / 1.5
    room = 1.3 * (sizes.max() / floor) ** 0.12  # for the words in the corners
    ends = [floor / room, sizes.max() * room]
    gaps, dips = np.maximum(gaps, floor), np.maximum(dips, floor)
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, xlabel="fluctuation", ylabel="gap")
    axes.fill_between(ends, ends, ends[0], color="#f0f0f0", zorder=0)
    axes.plot(ends, ends, color="black", linewidth=1)
    axes.text(0.03, 0.97, "fluctuation < gap", transform=axes.transAxes, va="top", size="small")
    axes.text(0.97, 0.03, "fluctuation ≥ gap", transform=axes.transAxes, ha="right", size="small")
    size, crowded = np.clip(4000 / shown.sum(), 14, 70), shown.sum() > 2000
    for verdict, look in _POINTS.items():
        if (these := shown & report.verdicts.among(verdict)).any():
            points = dips[these], gaps[these]
            axes.scatter(*points, size, label=verdict.word, rasterized=crowded, zorder=3, **look)
    if shown.sum() <= 100:
        _name_points(axes, report, order[shown[order]], np.column_stack([dips, gaps]))
    style.log_ticks(axes.xaxis)
    style.log_ticks(axes.yaxis)
    style.legend_below(axes, axes.collections[:0:-1], markerscale=(70 / size) ** 0.5)


def _name_points(axes: Axes, report: Report, states: Ints, points: Floats) -> None:
    """The first few of the states, where a name has room on the side away from the diagonal."""
    places = (axes.transScale + axes.transLimits).transform(points[states])
    named = 0
    for state, place in zip(states, places, strict=True):
        name = style.clipped(report.world.state_names[state], 12)
        side, width = -1 if report.gaps.holds[state] else 1, 0.025 * len(name) + 0.04
        across, up = ((places - place) * side).T
        is_free = not ((across > 0) & (across < width) & (np.abs(up) < 0.06)).any()
        is_free |= state == states[0]  # the least stable one
        if is_free and 0 < place[0] + side * width < 1 and named < _MOST_NAMES:
            label = axes.annotate(name, points[state], (7 * side, 0), textcoords="offset points")
            label.set(size="small", va="center", ha="left" if side > 0 else "right")
            named += 1


def _draw_curve(axes: Axes, report: Report) -> None:
    run = report.run
    axes.set_title(FIGURES["curve"])
    times, means = learning_curve(run, 80)
    if not len(times):
        missing = "No episode has ended yet." if run.has_episodes else "There are too few steps."
        style.say_instead(axes, missing)
        return
    axes.plot(times, means, color=style.COLOURS[0], marker="o" if len(times) < 30 else "")
    unit, reward = ("episode", "return") if run.has_episodes else ("step", "reward per step")
    if np.isfinite(lately := run.mean_return()):
        label = f"mean return in the window: {short(lately)}"
        style.legend_below(axes, [axes.axhline(lately, color="black", ls="--", lw=1, label=label)])
    is_averaged = run.has_episodes and len(times) < run.episodes
    axes.set(xlabel=unit, ylabel=f"mean {reward}" if is_averaged else reward)
    if times[-1] > 1000 and times[-1] > 20 * times[0]:
        axes.set_xscale("log")
        style.log_ticks(axes.xaxis, style.brief_count)
    else:
        axes.locator_params("x", nbins=5, integer=True)
        axes.xaxis.set_major_formatter(lambda value, _: count(value))
