"""A sweep as one picture for a slide or a report. It needs matplotlib."""

from __future__ import annotations

import io
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.errors import InputError
from sarsa_tui.experiments import words
from sarsa_tui.experiments.curves import LONGEST_LINEAR, curve_limits
from sarsa_tui.experiments.laws import LAWS, PowerLaw
from sarsa_tui.experiments.results import Results, spread
from sarsa_tui.experiments.tables import heading
from sarsa_tui.files import refuse_to_overwrite, write_atomically
from sarsa_tui.numbers import short

_FORMATS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which stay apart for colour-blind eyes.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS, DASHES = "osD^vP<", ("-", "--", "-.")
_MOST_LINES, _MOST_LABELS = 12, 12
_MARKS = {Verdict.STABLE: "✓", Verdict.UNSTABLE: "!", Verdict.SETTLING: "…"}


def check_target(path: Path, force: bool) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"cannot draw {path}: its name must end in {', '.join(_FORMATS)}")
    if not find_spec("matplotlib"):
        raise InputError("a plot needs matplotlib: install sarsa-tui[plot]")
    refuse_to_overwrite(path, force)


def write_figure(figure: Any, path: Path, force: bool = False) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150)
    refuse_to_overwrite(path, force)
    write_atomically(path, picture.getvalue())


def new_figure(width: float, height: float, title: str) -> Any:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title, parse_math=False, usetex=False)
    return figure


def plain(text: str) -> str:
    return text.replace("$", r"\$")


def draw_sweep(results: Results) -> Any:
    """The curves for one η. For several, their means if a curve was asked for, or else the map."""
    plan = results.plan
    title = f"{heading(plan)}\n{plan.describe()}"
    if len(plan.etas) == 1:
        figure = new_figure(8, 5, f"{title}, η {short(plan.etas[0])}")
        _draw_curves(figure.subplots(), results)
    elif plan.is_about_curve:
        figure = new_figure(8, 5, title)
        _draw_curve_means(figure.subplots(), results)
    else:
        figure = new_figure(13, 8, title)
        top, bottom = figure.subfigures(2, squeeze=False)[:, 0]
        for axes, draw in zip(top.subplots(1, 2), (_draw_map, _draw_curves), strict=True):
            draw(axes, results)
        for axes, law in zip(bottom.subplots(1, len(LAWS)), LAWS, strict=True):
            _draw_scaling(axes, results, law)
        bottom.supxlabel(
            "Solid: fit. Crosses: theory, where it holds. "
            "Hollow: left out of the fit (not settled, or within noise).",
            fontsize="small",
        )
    return figure


def _look(index: int) -> dict[str, Any]:
    """Markers and dashes keep lines apart in greyscale, and past the last colour."""
    choices = {"color": COLOURS, "marker": MARKERS, "linestyle": DASHES}
    return {name: it[index % len(it)] for name, it in choices.items()} | {"markersize": 5}


def _draw_map(axes: Any, results: Results) -> None:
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
    image = axes.imshow(shares, cmap="cividis", vmin=0, vmax=1, aspect="auto")
    axes.figure.colorbar(image, label="share of steps in stable states")

    columns = np.array([results.boundary_column(row) for row in plan.rows], float)
    down = (np.arange(plan.n_rows)[:, None] + [-0.5, 0.5]).ravel()
    axes.plot(np.repeat(columns, 2) - 0.5, down, color="#d01c8b", linewidth=3, clip_on=False)
    for axis, labels in (
        (axes.xaxis, [short(eta) for eta in etas]),
        (axes.yaxis, [plan.label(row) for row in plan.rows]),
    ):
        every = -(-len(labels) // _MOST_LABELS)
        axis.set_ticks(range(0, len(labels), every), labels[::every])
    key = "   ".join(f"{mark} {verdict.word}" for verdict, mark in _MARKS.items())
    axes.set(xlabel=f"η\n{key}   line: {words.BOUNDARY}", title="Stability")


def _draw_scaling(axes: Any, results: Results, law: PowerLaw) -> None:
    for index, row in enumerate(spread(list(results.plan.rows), len(COLOURS))):
        points, fit = results.along(row), results.fit(row, law)
        etas = np.array([point.eta for point in points])
        value, error, predicted = np.reshape([point.of(law) for point in points], (-1, 3)).T
        counts = np.array([point.counts_for(law) for point in points], bool)
        look, label = _look(index) | {"linestyle": ""}, f"{results.plan.label(row)}: slope {fit}"
        axes.errorbar(etas[counts], value[counts], error[counts], label=label, **look)
        hollow, known = ~counts & (value > 0), predicted > 0
        axes.plot(etas[hollow], value[hollow], markerfacecolor="none", **look)
        axes.plot(etas[counts], fit.at(etas[counts]), color=look["color"], linewidth=1)
        axes.plot(etas[known], predicted[known], **look | {"marker": "x", "markersize": 9})
    if axes.dataLim.y1 > 0:
        axes.set_yscale("log")
        _logarithmic_etas(axes, results)
    axes.set(xlabel="η", title=f"{law.title} (theory: slope {law.power:g})")
    axes.legend(fontsize="x-small")


def _logarithmic_etas(axes: Any, results: Results) -> None:
    ticks = spread(sorted(results.plan.etas), 4)
    axes.set_xscale("log")
    axes.set_xticks(ticks, [short(eta) for eta in ticks])
    axes.set_xticks([], minor=True)


def _draw_curves(axes: Any, results: Results) -> None:
    plan = results.plan
    row, eta = plan.rows[plan.n_rows // 2], max(plan.etas)
    points = results.compared(row, eta, len(COLOURS))
    curves = [point.curve for point in points.values()]
    for index, (label, (at, mean, error)) in enumerate(zip(points, curves, strict=True)):
        look = _look(index) | {"marker": "" if len(at) > 20 else _look(index)["marker"]}
        axes.plot(at, mean, label=label, **look)
        axes.fill_between(at, mean - error, mean + error, color=look["color"], alpha=0.25, lw=0)
    if any(len(curve.at) for curve in curves):
        last, low, high = curve_limits(curves)
        axes.set_xscale("log" if last > LONGEST_LINEAR else "linear")
        if plan.curve.is_return:
            margin = (high - low) / 20 or 1
            axes.set_ylim(low - margin, high + margin)
        else:
            axes.set_ylim(bottom=0)
        axes.legend(fontsize="small")
    axes.set(xlabel=plan.curve.unit, ylabel=plain(f"{plan.curve.title} ± standard error"))
    if len(plan.etas) > 1:
        is_one_row = len({point.eta for point in points.values()}) > 1
        axes.set_title(f"Learning at {plan.label(row) if is_one_row else f'η {short(eta)}'}")


def _draw_curve_means(axes: Any, results: Results) -> None:
    plan, lowest = results.plan, []
    for index, row in enumerate(spread(list(plan.rows), _MOST_LINES)):
        figures = [(it.eta, it.curve_mean, it.curve_mean_error) for it in results.along(row)]
        etas, mean, error = np.reshape(figures, (-1, 3)).T
        axes.errorbar(etas, mean, error, label=plan.label(row), **_look(index))
        lowest += mean[np.isfinite(mean)].tolist()
    if plan.curve.is_error and lowest and max(lowest) > (top := 2 * np.median(lowest)):
        axes.set_ylim(0, top)  # a rule that diverges would flatten all the others
    if max(plan.etas) > 50 * min(plan.etas):
        _logarithmic_etas(axes, results)
    axes.set(xlabel="η", ylabel=plain(f"{plan.curve.title}, mean over the run"))
    axes.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
