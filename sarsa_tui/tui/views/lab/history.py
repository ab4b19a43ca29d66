"""Each Q of the selected state over time."""

from typing import NamedTuple

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.learning.window import joined
from sarsa_tui.live.frame import Frame
from sarsa_tui.tui.drawing.canvas import Canvas, span_width
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import action_ink, action_label, state_label
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane

_LATEST_STEPS = 200
_MOST_LINES = 5
_BEFORE = 0.3  # the share of the width that shows the time before the last change of settings


class Course(NamedTuple):
    places: Floats  # from 0 at the left to 1 at the right
    values: Floats  # a column for each action
    counted: Bools  # which rows set the scale
    steps: int
    change_at: float | None = None


def draw_history(pane: Pane, canvas: Canvas, latest_only: bool) -> None:
    frame, state = pane.frame, pane.selection.state
    world, pairs = frame.world, frame.world.pairs(state)
    title: Span = (f"Q in {state_label(world, state)}", "strong")
    if not frame.now.steps:
        pane.set_titles([title])
        return canvas.notice("Each action's value will be drawn here, step by step.")
    course = _latest(frame, pairs) if latest_only else _whole(frame, pairs)
    ranked = [pair - pairs.start for pair in frame.report.ranked(state)]
    drawn = list(
        dict.fromkeys(
            [
                *ranked[: min(_MOST_LINES, max(canvas.height // 2, 2))],
                pane.selection.pair - pairs.start,
            ]
        )
    )
    labels = {action: action_label(world, pairs.start + action, 8) for action in drawn}
    side = canvas.part(canvas.width - max(span_width([it]) for it in labels.values()), 0)
    area = canvas.part(0, 0, canvas.width - side.width - 1, canvas.height - 1)
    plot = Plot(area, Axis(0, 1), _scale(course, ranked, drawn, area.height), x_ticks=False)
    # More than a point to a cell would only fill the plot.
    rows = np.unique(
        np.searchsorted(
            course.places, np.linspace(0, 1, plot.area.width * (4 if latest_only else 1))
        )
    )
    for action in reversed(drawn):
        plot.line(
            course.places[rows],
            course.values[rows, action],
            action_ink(world, pairs.start + action),
        )
    greedy = course.values.argmax(axis=1)
    flips = course.places[1:][greedy[1:] != greedy[:-1]]
    for column in set(plot.cells(flips, flips)[0].tolist()):
        canvas.write(plot.area.left - canvas.left + column, area.height, "▴", "unstable")
    for row in range(area.height) if course.change_at else ():
        plot.area.write(plot.cell(_BEFORE, 0)[0], row, "┊", "strong")
    ends = sorted(drawn[: side.height], key=lambda action: -course.values[-1, action])
    row = -1
    for place, action in enumerate(ends):
        row = min(
            max(plot.cell(1, course.values[-1, action])[1], row + 1),
            side.height - len(ends) + place,
        )
        side.write(0, row, labels[action], action_ink(world, pairs.start + action) + " bold")
    foot: list[Span] = [
        ("▴", "unstable"),
        (" flip  ┊ settings changed" if course.change_at else " flip", "dim"),
    ]
    return pane.set_titles([title, (f" · last {numbers.count(course.steps)} steps", "dim")], foot)


def _scale(course: Course, ranked: list[int], drawn: list[int], rows: int) -> Axis:
    """Fits the two best actions, and any other that does not flatten them."""
    values = course.values[course.counted]
    low, high = values[:, ranked[:2]].min(), values[:, ranked[:2]].max()
    reach = (high - low) * rows / 6 or np.inf
    lows = values[:, drawn].min(axis=0)
    return Axis.around(low, high, lows[lows >= low - reach])


def _latest(frame: Frame, pairs: slice) -> Course:
    """Rebuilt backwards from the current table and the latest updates."""
    now, updates = frame.now, frame.now.updates
    steps = min(now.steps - int(updates["step"][0]) if len(updates) else 1, _LATEST_STEPS)
    values, first = np.tile(now.q[pairs], (steps + 1, 1)), now.steps - steps
    here = (
        (updates["pair"] >= pairs.start)
        & (updates["pair"] < pairs.stop)
        & (updates["step"] >= first)
    )
    for update in updates[here][::-1]:
        values[: int(update["step"]) - first + 1, update["pair"] - pairs.start] = update["before"]
    places = np.linspace(0, 1, len(values))
    return Course(places, values, places >= 0, steps)


def _whole(frame: Frame, pairs: slice) -> Course:
    run = frame.report.run
    history, steps = joined(run.window.history(), pairs), run.steps - run.window.opened
    places = np.append((history.steps - run.window.opened) / max(steps, 1), 1)
    values = np.vstack([history.tables, run.q[pairs]])
    if not run.previous_window:
        window_from = (run.window.start - run.window.opened) / max(steps, 1)
        return Course(places, values, places >= window_from / 2, steps)
    before = joined(run.previous_window, pairs).tables
    before = before[:: len(before) // 300 + 1]
    places = np.append(np.linspace(0, _BEFORE, len(before)), _BEFORE + (1 - _BEFORE) * places)
    return Course(places, np.vstack([before, values]), places >= 0, steps, _BEFORE)
