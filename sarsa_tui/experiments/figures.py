"""A sweep as one picture for a slide or a report. It needs matplotlib."""

from __future__ import annotations

import io
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.experiments import words
from sarsa_tui.experiments.plan import Cell
from sarsa_tui.experiments.points import LAWS, Law, curve_limits
from sarsa_tui.experiments.results import Results
from sarsa_tui.files import refuse_to_overwrite, write_atomically
from sarsa_tui.numbers import short

_FORMATS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which stay apart for colour-blind eyes.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS, _DASHES = "osD^vP<", ("-", "--", "-.")
_MOST_LABELS = 12


def check_target(path: Path, force: bool) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"cannot draw {path}: its name must end in {', '.join(_FORMATS)}")
    if not find_spec("matplotlib"):
        raise InputError("a plot needs matplotlib: install sarsa-tui[plot]")
    refuse_to_overwrite(path, force)


def write_figures(results: Results, path: Path, force: bool = False) -> None:
    picture = io.BytesIO()
    draw_figures(results).savefig(picture, format=path.suffix[1:].lower(), dpi=150)
    refuse_to_overwrite(path, force)
    write_atomically(path, picture.getvalue())


def draw_figures(results: Results) -> Any:
    """A matplotlib Figure. With a single η it holds only the learning curves."""
    from matplotlib.figure import Figure

    plan, has_range = results.plan, len(results.plan.etas) > 1
    figure = Figure(figsize=(13, 8) if has_range else (8, 5), layout="constrained")
    title = f"{plan.world.title}: γ {short(plan.settings.gamma, 6)}, {plan.describe()}"
    figure.suptitle(title, parse_math=False, usetex=False)
    if not has_range:
        _draw_curves(figure.subplots(), results)
        return figure
    top, bottom = figure.subfigures(2, squeeze=False)[:, 0]
    for axes, draw in zip(top.subplots(1, 2), (_draw_map, _draw_curves), strict=True):
        draw(axes, results)
    for axes, law in zip(bottom.subplots(1, len(LAWS)), LAWS, strict=True):
        _draw_scaling(axes, results, law)
    bottom.supxlabel(
        "Solid: fit. Dotted: theory. Hollow: left out of the fit (not settled, or within noise).",
        fontsize="small",
    )
    return figure


def _draw_map(axes: Any, results: Results) -> None:
    plan, etas, lines = results.plan, sorted(results.plan.etas), results.plan.lines
    shares = np.full((len(lines), len(etas)), np.nan)
    for (line, eta), point in results.finished.items():
        row, column = lines.index(line), etas.index(eta)
        shares[row, column] = point.stable_share
        if max(shares.shape) <= _MOST_LABELS:
            text = words.share(point.stable_share) + "…" * (not point.settled)
            ink = "white" if point.stable_share < 0.55 else "black"
            axes.text(column, row, text, ha="center", va="center", color=ink, fontsize="small")
    image = axes.imshow(shares, cmap="cividis", vmin=0, vmax=1, aspect="auto")
    axes.figure.colorbar(image, label="share of steps in stable states")

    edges = [results.stable_etas(line) for line in lines]
    across = np.repeat(np.array(edges, float), 2) - 0.5
    down = (np.arange(len(lines))[:, None] + [-0.5, 0.5]).ravel()
    axes.plot(across, down, color="#d01c8b", linewidth=3, clip_on=False)
    for axis, labels in (
        (axes.xaxis, [short(eta) for eta in etas]),
        (axes.yaxis, [plan.label(line) for line in lines]),
    ):
        every = -(-len(labels) // _MOST_LABELS)
        axis.set_ticks(range(0, len(labels), every), labels[::every])
    axes.set(
        xlabel=f"η   (… {words.UNSETTLED})", title="Stability; theory: stable left of the line"
    )


def _draw_scaling(axes: Any, results: Results, law: Law) -> None:
    for index, line in enumerate(_spread(results.plan.lines)):
        points, colour = results.along(line), _COLOURS[index]
        etas = np.array([point.eta for point in points])
        value, error, predicted = np.reshape([point.of(law) for point in points], (-1, 3)).T
        counts, fit = np.array([it.counts_for(law) for it in points], bool), results.fit(line, law)
        look = {"color": colour, "marker": _MARKERS[index], "linestyle": "", "markersize": 5}
        label = f"{results.plan.label(line)}: slope {fit}"
        axes.errorbar(etas[counts], value[counts], error[counts], label=label, **look)
        hollow = ~counts & (value > 0)
        axes.plot(etas[hollow], value[hollow], markerfacecolor="none", **look)
        axes.plot(etas[counts], fit.at(etas[counts]), color=colour, linewidth=1)
        axes.plot(etas[predicted > 0], predicted[predicted > 0], ":", color=colour)
    if axes.dataLim.y1 > 0:
        axes.set(xscale="log", yscale="log")
        ticks = _spread(sorted(results.plan.etas))
        axes.set_xticks(ticks, [short(eta) for eta in ticks])
        axes.set_xticks([], minor=True)
    axes.set(xlabel="η", title=f"{law.title} (theory: slope {law.power:g})")
    axes.legend(fontsize="small")


def _draw_curves(axes: Any, results: Results) -> None:
    plan = results.plan
    if len(plan.algorithms) > 1 or len(plan.etas) == 1:
        cells = [Cell(line, max(plan.etas)) for line in plan.lines]
    else:
        cells = [Cell(plan.lines[len(plan.lines) // 2], eta) for eta in plan.etas]
    cells = _spread([cell for cell in cells if cell in results.finished])
    curves = [results.finished[cell].curve for cell in cells]
    for index, (cell, (at, mean, error)) in enumerate(zip(cells, curves, strict=True)):
        label, colour = f"{plan.label(cell.line)}, η {short(cell.eta)}", _COLOURS[index]
        axes.plot(at, mean, _DASHES[index % len(_DASHES)], color=colour, label=label)
        axes.fill_between(at, mean - error, mean + error, color=colour, alpha=0.25, linewidth=0)
    if any(len(curve.at) for curve in curves):
        last, low, high = curve_limits(curves)
        axes.set_xscale("log" if last > 1000 else "linear")
        margin = (high - low) / 20 or 1
        axes.set_ylim(low - margin, high + margin)
        axes.legend(fontsize="small")
    unit, title = words.curve_titles(plan.has_episodes)
    axes.set(xlabel=unit, title=f"{title}, ± one standard error")


def _spread(items: list[Any]) -> list[Any]:
    """As many as there are colours, from the first to the last."""
    places = np.linspace(0, len(items) - 1, min(len(items), len(_COLOURS)))
    return [items[round(place)] for place in places]
