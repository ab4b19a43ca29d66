"""Each Q of the selected state over time."""

from typing import NamedTuple

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.learning.window import joined
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, span_width
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.symbols import action_ink, action_label, state_label

_CLOSE_UP_STEPS = 200
_MOST_LINES = 5
_BEFORE = 0.3  # the share of the width that shows the time before the last change


class Trace(NamedTuple):
    places: Floats  # from 0 at the left to 1 at the right
    values: Floats  # a column for each action
    flips: Bools
    counted: Bools  # which rows set the scale
    window_from: float
    change_at: float | None = None


def draw_history(sheet: Sheet, frame: Frame, focus: Focus, close_up: bool) -> None:
    world, report, pairs = frame.world, frame.report, frame.world.pairs(focus.state)
    steps = min(frame.now.steps, _CLOSE_UP_STEPS) if close_up else _age(frame)
    inside = sheet.box(
        f"Q in {state_label(world, focus.state)}",
        (f" · last {numbers.count(steps)} steps" if frame.now.steps else "", "dim"),
        (" · ▴ flip", "dim"),
        (" · shaded ⟨Q⟩ ± σ" * (sheet.width > 64), "dim"),
        margin=0,
    )
    if not frame.now.steps:
        return inside.notice("Each action's Q will be drawn here.")
    trace = _close_up(frame, pairs) if close_up else _whole(frame, pairs)
    mean, sigma = report.measured.mean[pairs], report.measured.sigma[pairs]
    ranked = [pair - pairs.start for pair in report.ranked(focus.state)]
    drawn = list(dict.fromkeys([*ranked[:_MOST_LINES], focus.pair - pairs.start]))
    labels = {action: action_label(world, pairs.start + action, 8) for action in drawn}
    area, side = inside.split_x(-max(span_width([text]) for text in labels.values()) - 1)

    plot = Plot(area, Axis(0, 1), _scale(trace, ranked, drawn, area.height), x_ticks=False)
    for action in ranked[:2]:
        plot.band(trace.window_from, 1, mean[action] - sigma[action], mean[action] + sigma[action])
    # More than a point to a cell would only fill the plot.
    rows = np.unique(
        np.searchsorted(trace.places, np.linspace(0, 1, plot.area.width * (1 + 3 * close_up)))
    )
    places, values = trace.places[rows], trace.values[rows]
    for action in reversed(drawn):
        plot.line(places, values[:, action], action_ink(world, pairs.start + action))
    if trace.change_at is not None:
        for row in range(plot.area.height):
            plot.area.write(plot.cell(trace.change_at, 0)[0], row, "┊", "strong")
    columns, _ = plot.cells(trace.places[trace.flips], trace.places[trace.flips])
    for column in set(columns.tolist()):
        sheet.write(plot.area.left - sheet.left + column, sheet.height - 1, "▴", "unstable")

    free, labelled = list(range(side.height)), drawn[: side.height]
    for action in labelled:
        wanted = plot.cell(1, trace.values[-1, action])[1]
        free.remove(min(free, key=lambda row: abs(row - wanted)))
    taken = (row for row in range(side.height) if row not in free)
    for row, action in zip(
        taken, sorted(labelled, key=lambda it: -trace.values[-1, it]), strict=True
    ):
        side.write(1, row, labels[action], action_ink(world, pairs.start + action) + " bold")
    return None


def _age(frame: Frame) -> int:
    return frame.report.run.steps - frame.report.run.window.opened


def _scale(trace: Trace, ranked: list[int], drawn: list[int], rows: int) -> Axis:
    """Fits the two best actions, and any other that does not flatten them."""
    values = trace.values[trace.counted]
    low, high = values[:, ranked[:2]].min(), values[:, ranked[:2]].max()
    reach = (high - low) * rows / 6 or np.inf
    lows = values[:, drawn].min(axis=0)
    return Axis.around(low, high, lows[lows >= low - reach])


def _close_up(frame: Frame, pairs: slice) -> Trace:
    """Rebuilt backwards from the current table and the latest updates."""
    updates = frame.now.updates[-_CLOSE_UP_STEPS:]
    values = np.tile(frame.now.q[pairs], (len(updates) + 1, 1))
    here = (updates["pair"] >= pairs.start) & (updates["pair"] < pairs.stop)
    for row in np.flatnonzero(here)[::-1]:
        values[: row + 1, updates["pair"][row] - pairs.start] = updates["before"][row]
    places = np.linspace(0, 1, len(values))
    window_from = 1 - frame.report.measured.steps / len(updates)
    return Trace(
        places, values, np.append(False, here & updates["flipped"]), places >= 0, window_from
    )


def _whole(frame: Frame, pairs: slice) -> Trace:
    run, age = frame.report.run, max(_age(frame), 1)
    history = joined(run.window.history(), pairs)
    places = np.append((history.steps - run.window.opened) / age, 1)
    values = np.vstack([history.tables, run.q[pairs]])
    window_from, change_at = (run.window.start - run.window.opened) / age, None
    counted = places >= window_from / 2
    if run.previous_window:
        before, change_at = joined(run.previous_window, pairs).tables, _BEFORE
        before = before[:: len(before) // 300 + 1]
        places = np.append(np.linspace(0, _BEFORE, len(before)), _BEFORE + (1 - _BEFORE) * places)
        values, counted = np.vstack([before, values]), places >= 0
        window_from = _BEFORE + (1 - _BEFORE) * window_from
    flips = np.diff(values.argmax(axis=1), prepend=values[0].argmax()) != 0
    return Trace(places, values, flips, counted, window_from, change_at)
