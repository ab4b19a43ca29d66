"""A sweep as one picture for a slide or a report."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.experiments import words
from sarsa_tui.experiments.curves import LONGEST_LINEAR, curve_limits
from sarsa_tui.experiments.laws import LAWS, PowerLaw
from sarsa_tui.experiments.results import Results, evenly_chosen
from sarsa_tui.numbers import short
from sarsa_tui.plots import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_LINES, _MOST_LABELS = 12, 10
_MARKS = {Verdict.STABLE: "✓", Verdict.UNSTABLE: "!", Verdict.SETTLING: "…"}
_BESIDE: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}


@style.styled
def draw_sweep(results: Results) -> Figure:
    """The curves for one η. For several, their means if a curve was asked for, or else the map."""
    plan = results.plan
    details = [*plan.describe_shared().split(", "), plan.describe()]
    if len(plan.etas) == 1:
        figure = style.new_figure(1.5, 1.2)
        details.insert(-1, f"η {short(plan.etas[0])}")
        _draw_curves(figure.subplots(), results)
    elif plan.is_about_curve:
        figure = style.new_figure(1.5, 1.2)
        _draw_curve_means(figure.subplots(), results)
    else:
        figure = style.new_figure(2.5, 2.1)
        top, bottom = figure.subfigures(2, squeeze=False)[:, 0]
        left, right = top.subplots(1, 2, width_ratios=(3, 2))
        _draw_map(left, results)
        _draw_curves(right, results)
        for axes, law in zip(bottom.subplots(1, len(LAWS)), LAWS, strict=True):
            _draw_scaling(axes, results, law)
        bottom.supxlabel(
            "Lines: fits. Crosses: theory, where it holds. "
            "Hollow: left out of the fit (not settled, or within noise).",
            fontsize="small",
        )
    style.caption(figure, plan.world.title, details)
    return figure


def _look(index: int, **changes: Any) -> dict[str, Any]:
    """Past the last colour, the markers are hollow."""
    hollow = {"markerfacecolor": "white"} if index >= len(style.COLOURS) else {}
    return style.look(index) | hollow | changes


def _draw_map(axes: Axes, results: Results) -> None:
    plan, etas = results.plan, sorted(results.plan.etas)
    shares = np.full((plan.n_rows, len(etas)), np.nan)
    for y, row in enumerate(plan.rows):
        for point in results.along(row):
            x = etas.index(point.eta)
            shares[y, x] = point.stable_share
            if max(shares.shape) <= _MOST_LABELS:
                text = f"{words.share(point.stable_share)}\n{_MARKS.get(point.judgement, '')}"
                ink = "white" if point.stable_share < 0.55 else "black"
                axes.text(x, y, text, ha="center", va="center", color=ink, fontsize="x-small")
    axes.imshow(shares, cmap="cividis", vmin=0, vmax=1, aspect="auto")

    columns = np.array([results.boundary_column(row) for row in plan.rows], float)
    down = (np.arange(plan.n_rows)[:, None] + [-0.5, 0.5]).ravel()
    axes.plot(np.repeat(columns, 2) - 0.5, down, color="#d01c8b", linewidth=3, clip_on=False)
    limits = axes.secondary_yaxis("right")
    axes.text(1.015, 1.01, "limit of η", transform=axes.transAxes, size="small", va="bottom")
    for axis, labels in (
        (axes.xaxis, [short(eta) for eta in etas]),
        (axes.yaxis, [plan.label(row) for row in plan.rows]),
        (limits.yaxis, [str(results.boundary(row)) for row in plan.rows]),
    ):
        every = -(-len(labels) // _MOST_LABELS)
        axis.set_ticks(range(0, len(labels), every), labels[::every], size="small")
    key = "   ".join(f"{mark} {verdict.word}" for verdict, mark in _MARKS.items())
    axes.set_xlabel(f"learning rate η\n{key}   line: the limit")
    axes.set_title("Share of steps in stable states")


def _draw_scaling(axes: Axes, results: Results, law: PowerLaw) -> None:
    for index, row in enumerate(evenly_chosen(list(results.plan.rows), len(style.COLOURS))):
        points, fit = results.along(row), results.fit(row, law)
        etas = np.array([point.eta for point in points])
        value, error, predicted = np.reshape([point.of(law) for point in points], (-1, 3)).T
        counts = np.array([point.counts_for(law) for point in points], bool)
        look, label = _look(index, linestyle=""), f"{results.plan.label(row)}: slope {fit}"
        axes.errorbar(etas[counts], value[counts], error[counts], label=label, **look)
        hollow, known = ~counts & (value > 0), predicted > 0
        axes.plot(etas[hollow], value[hollow], **_look(index, linestyle="", markerfacecolor="none"))
        axes.plot(etas[counts], fit.at(etas[counts]), color=look["color"], linewidth=1)
        axes.plot(etas[known], predicted[known], "x", color=look["color"], markersize=9)
    if axes.dataLim.y1 > 0:
        axes.set_yscale("log")
        style.log_ticks(axes.yaxis)
        style.eta_axis(axes)
        axes.legend(fontsize="x-small")
    else:
        style.say_instead(axes, "It is zero, or there is no Q° to go by.")
    axes.set_title(f"{law.title} (theory: slope {law.power:g})")


def _draw_curves(axes: Axes, results: Results) -> None:
    plan = results.plan
    row, eta = plan.rows[plan.n_rows // 2], max(plan.etas)
    points = results.compared(row, eta, _MOST_LINES if len(plan.etas) == 1 else 4)
    curves = [point.curve for point in points.values()]
    for index, (label, (at, mean, error)) in enumerate(zip(points, curves, strict=True)):
        look = _look(index, marker="") if len(at) > 20 else _look(index)
        axes.plot(at, mean, label=label, **look)
        axes.fill_between(at, mean - error, mean + error, color=look["color"], alpha=0.25, lw=0)
    if any(len(curve.at) for curve in curves):
        last, low, high = curve_limits(curves)
        if last > LONGEST_LINEAR:
            axes.set_xscale("log")
            style.log_ticks(axes.xaxis, style.brief_count)
        if plan.curve.is_return:
            margin = (high - low) / 20 or 1
            axes.set_ylim(low - margin, high + margin)
        else:
            axes.set_ylim(0, None if plan.curve.is_error else 1.02)
        axes.legend(fontsize="small")
    axes.set(xlabel=plan.curve.unit, ylabel=plan.curve.title)
    if len(plan.etas) > 1:
        is_one_row = len({point.eta for point in points.values()}) > 1
        axes.set_title(f"Learning at {plan.label(row) if is_one_row else f'η {short(eta)}'}")


def _draw_curve_means(axes: Axes, results: Results) -> None:
    plan, best = results.plan, []
    for index, row in enumerate(evenly_chosen(list(plan.rows), _MOST_LINES)):
        figures = [(it.eta, it.curve_mean, it.curve_mean_error) for it in results.along(row)]
        etas, mean, error = np.reshape(figures, (-1, 3)).T
        axes.errorbar(etas, mean, error, label=plan.label(row), markersize=4, **_look(index))
        best.append(np.fmin.reduce(mean, initial=np.inf))
    # A rule that diverges at a large η would flatten all the other lines.
    best = [it for it in best if it < 10 * min(best)]
    if plan.curve.is_error and best and axes.dataLim.y1 > (top := 1.25 * max(best)) > 0:
        axes.set_ylim(0.9 * min(best), max(top, 2 * min(best)))
    axes.set(xlabel="learning rate η", ylabel=f"{plan.curve.title}, mean over the run")
    if max(plan.etas) > 200 * min(plan.etas):
        style.eta_axis(axes)
    axes.legend(**_BESIDE)
