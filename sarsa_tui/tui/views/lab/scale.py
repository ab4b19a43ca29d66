"""A scale of learning rates, with the measured limit and the η that is in use."""

import math

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.live.frame import Frame
from sarsa_tui.numbers import short
from sarsa_tui.tui.drawing.canvas import Canvas, wrap
from sarsa_tui.tui.widgets.pane import Pane

_LEFT = 10  # columns for "η" and the lowest value


class EtaScale(Pane, can_focus=False):
    DEFAULT_CLASSES = ""

    def draw(self, canvas: Canvas) -> None:
        limit, eta = self.frame.limit, self.frame.report.run.settings_now.eta
        low, high = (limit.stable_to, limit.unstable_from) if limit else (0, math.inf)
        if limit and limit.stable_below and not limit.is_range:
            low = high = limit.stable_below
        lowest = 10.0 ** math.floor(math.log10(max(min(eta, low or 1, high, 0.01) / 3, 1e-12)))
        etas = np.geomspace(lowest, 1, min(canvas.width * 3 // 11, 64) + 1)
        canvas.shade("bar")
        canvas.line(1, [(" η", "strong bold"), (f"{short(lowest):>{_LEFT - 3}}", "dim")])
        track = [("━", "stable"), ("┄", "dim"), ("╍", "unstable")]
        parts = (track[0 if it <= low else 1 if it < high else 2] for it in etas)
        end = canvas.line(1, [*parts, (" 1", "dim")], _LEFT)
        marks = [(eta, "●", f"now {short(eta)}", "accent bold")]
        if limit and limit.stable_below:
            marks.append((limit.stable_below, "┃", f"limit {limit.brief}", "strong bold"))
        _draw_marks(canvas.part(0, 0, end), etas, marks)
        _draw_forecast(canvas.part(end + 2, 0, canvas.width - end - 3), self.frame)

    def explain(self, x: int, y: int) -> str | None:
        limit = self.frame.limit
        return f"{limit.sentence}\n{limit.safe_sentence}" if limit and limit.safe_eta else None


def _draw_marks(canvas: Canvas, etas: Floats, marks: list[tuple[float, str, str, str]]) -> None:
    """Each label stands over its mark, as nearly as the other one allows."""
    free, needed, x = 1, sum(len(label) + 2 for _, _, label, _ in marks) - 2, 0
    for value, mark, label, ink in sorted(marks):
        x = max(_LEFT + int(np.abs(np.log(etas / max(value, 1e-300))).argmin()), x + 1)
        canvas.write(x, 1, mark, ink)
        start = max(min(x - len(label) // 2, canvas.width - needed), free)
        free, needed = canvas.write(start, 0, label, ink) + 2, needed - len(label) - 2


def _draw_forecast(canvas: Canvas, frame: Frame) -> None:
    limit, is_measuring = frame.limit, frame.status.measuring
    if not (limit and limit.steps):
        text = "Measuring the limit…" if is_measuring else "The limit is not measured."
        canvas.paragraph(1, text, "dim")
        return
    text, key, advice = limit.sentence, "", "Still measuring…" if is_measuring else ""
    if not is_measuring and limit.safe_eta and limit.safe_eta < frame.settings.eta:
        key, advice = "k", f" sets η to {short(limit.safe_eta)}."
    if len(wrap(f"{text} {key}{advice}", canvas.width)) > 2 and limit.first_state:
        text = f"State {limit.first_state} is the first to flip."  # the scale says when
    rows = canvas.paragraph(0, text, "strong")
    x = len(wrap(text, canvas.width)[-1]) + 1 if rows > 1 else 0
    canvas.line(1, [(key, "accent bold"), advice], x)
