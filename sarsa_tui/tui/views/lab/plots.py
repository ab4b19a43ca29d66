"""The Lab's plots: each Q of the selected state over time, and the learning curve."""

from typing import NamedTuple

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.arrays import Floats
from sarsa_tui.experiments.curves import MeanCurve
from sarsa_tui.learning.window import joined
from sarsa_tui.live.frame import Frame
from sarsa_tui.tui.drawing.canvas import Canvas, span_width
from sarsa_tui.tui.drawing.charts import draw_curves
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import action_ink, action_label, state_label
from sarsa_tui.tui.widgets.pane import Pane

_LATEST_STEPS = 200
_MOST_LINES = 5
_BEFORE = 0.3  # the share of the width that shows the time before the last change of settings


class Course(NamedTuple):
    places: Floats  # from 0 at the left to 1 at the right
    values: Floats  # a column for each action
    steps: int
    has_change: bool = False


def draw_history(pane: Pane, canvas: Canvas, other_zoom: bool = False) -> None:
    """At a slow speed it shows the latest steps, and otherwise all of them."""
    frame, state = pane.frame, pane.selection.state
    world, pairs = frame.world, frame.world.pairs(state)
    title = (f"Q in state {state_label(world, state)}", "strong")
    if not frame.now.steps:
        pane.set_titles([title])
        canvas.notice("Each action's value will be drawn here, step by step.")
        return
    is_close = frame.status.single_steps != other_zoom
    course = _latest(frame, pairs) if is_close else _whole(frame, pairs)
    ranked = frame.report.ranked(state)[: min(_MOST_LINES, max(canvas.height // 2, 2))]
    drawn = {it: course.values[:, it - pairs.start] for it in (*ranked, pane.selection.pair)}
    labels = {pair: action_label(world, pair, 8) for pair in drawn}
    side = canvas.part(canvas.width - max(span_width([it]) for it in labels.values()), 0)
    area = canvas.part(0, 0, canvas.width - side.width - 1, canvas.height - 1)
    plot = Plot(area, Axis(0, 1), _scale(np.array([*drawn.values()]), area.height), x_ticks=False)
    # More than a point to a cell would only fill the plot.
    wanted = np.linspace(0, course.places[-1], plot.area.width * (4 if is_close else 1))
    rows = np.searchsorted(course.places, wanted)
    for pair in reversed(drawn):
        plot.line(course.places[rows], drawn[pair][rows], action_ink(world, pair))
    flips = course.places[1:][np.diff(course.values.argmax(axis=1)) != 0]
    for column in set(plot.cells(flips, flips)[0].tolist()):
        canvas.write(plot.area.left - canvas.left + column, area.height, "▴", "unstable")
    for row in range(area.height) if course.has_change else ():
        plot.area.write(plot.cell(_BEFORE, 0)[0], row, "┊", "strong")
    row, ends = -1, sorted(drawn, key=lambda pair: -drawn[pair][-1])
    for rows_left, pair in zip(range(len(ends), 0, -1), ends, strict=True):
        row = min(max(plot.cell(1, drawn[pair][-1])[1], row + 1), side.height - rows_left)
        side.write(0, row, labels[pair], action_ink(world, pair) + " bold")
    foot = " flip  ┊ settings changed" if course.has_change else " flip"
    span = f" · last {numbers.count(course.steps)} steps"
    pane.set_titles([title, (span, "dim")], [("▴", "unstable"), (foot, "dim")])


def _scale(lines: Floats, rows: int) -> Axis:
    """Fits the first two lines, and any other that does not flatten them."""
    low, high, lows = lines[:2].min(), lines[:2].max(), lines.min(axis=1)
    reach = (high - low) * rows / 6 or np.inf
    return Axis.around(low, high, lows[lows >= low - reach])


def _latest(frame: Frame, pairs: slice) -> Course:
    """Rebuilt backwards from the current table and the latest updates."""
    now, updates = frame.now, frame.now.updates
    steps = min(now.steps - int(updates["step"][0]) if len(updates) else 1, _LATEST_STEPS)
    values, first = np.tile(now.q[pairs], (steps + 1, 1)), now.steps - steps
    is_here = (updates["pair"] >= pairs.start) & (updates["pair"] < pairs.stop)
    for update in updates[is_here & (updates["step"] >= first)][::-1]:
        values[: int(update["step"]) - first + 1, update["pair"] - pairs.start] = update["before"]
    return Course(np.linspace(0, 1, len(values)), values, steps)


def _whole(frame: Frame, pairs: slice) -> Course:
    """Since the settings changed. The first learning is left out: it would dwarf the rest."""
    run, window = frame.report.run, frame.report.run.window
    steps, tables = run.q_history(pairs)
    first = window.opened if run.previous_window else (window.opened + window.start) // 2
    kept = steps >= first
    places, values = (steps[kept] - first) / max(run.steps - first, 1), tables[kept]
    if run.previous_window:
        before = joined(run.previous_window, pairs).tables
        values = np.vstack([before, values])
        places = np.append(np.linspace(0, _BEFORE, len(before)), _BEFORE + (1 - _BEFORE) * places)
    return Course(places, values, run.steps - first, bool(run.previous_window))


def draw_returns(pane: Pane, canvas: Canvas) -> None:
    run = pane.frame.report.run
    times, returns = learning_curve(run, points=canvas.width)
    title = "Return by episode" if run.has_episodes else "Reward per step"
    mean = run.mean_return()
    foot = f"lately {numbers.short(mean)}" if np.isfinite(mean) else ""
    pane.set_titles([(title, "strong")], [(foot, "dim")])
    draw_curves(canvas, {"": MeanCurve(times, returns, 0 * times)})
