"""A scale of learning rates, with the measured limit and the η that is in use."""

import math

import numpy as np
from textual import events

from sarsa_tui import numbers
from sarsa_tui.tui.drawing.canvas import Canvas, wrap
from sarsa_tui.tui.drawing.plot import Axis
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.widgets.pane import Pane

_LEFT = 10  # columns for "η" and the lowest value


class EtaScale(Pane, can_focus=False):
    DEFAULT_CLASSES = ""
    _etas = np.zeros(0)  # at each column of the scale

    def draw(self, canvas: Canvas) -> None:
        limit, eta = self.frame.limit, self.frame.report.run.settings_now.eta
        stable_to, unstable_from = (
            (limit.stable_to, limit.unstable_from) if limit else (0, math.inf)
        )
        lowest = min(eta, stable_to or 1, unstable_from, 0.01) / 3
        axis = Axis(10.0 ** math.floor(math.log10(max(lowest, 1e-12))), 1, log=True)
        width = min(canvas.width * 3 // 10, 64)
        self._etas = np.geomspace(axis.low, axis.high, width)

        def column(value: float) -> int:
            return _LEFT + round(float(np.clip(axis.share(value), 0, 1)) * (width - 1))

        canvas.shade("bar")
        canvas.write(1, 1, "η", "strong bold")
        canvas.part(0, 0, _LEFT - 1).right(1, (numbers.short(axis.low), "dim"))
        canvas.write(_LEFT + width + 1, 1, "1", "dim")
        if limit and limit.stable_below and not limit.is_range:
            stable_to = unstable_from = limit.stable_below
        for x, value in enumerate(self._etas, _LEFT):
            look = (
                ("━", "stable")
                if value <= stable_to
                else ("╍", "unstable")
                if value >= unstable_from
                else ("┄", "dim")
            )
            canvas.write(x, 1, *look)
        labels = [(eta, f"now {numbers.short(eta)}", "accent bold")]
        if limit and (edge := stable_to or unstable_from) < math.inf:
            labels.append((edge, f"limit {limit.brief}", "strong bold"))
            canvas.write(column(edge), 1, "┃" if limit.stable_below else "", "strong bold")
        canvas.write(column(eta), 1, "●", "accent bold")
        labels.sort()
        free, end = 1, _LEFT + width + 3
        for index, (value, text, ink) in enumerate(labels):
            after = sum(len(it[1]) + 2 for it in labels[index + 1 :])
            x = min(column(value) - len(text) // 2, end - len(text) - after)
            free = canvas.write(max(x, free), 0, text, ink) + 2
        self._draw_words(canvas.part(end + 1, 0, canvas.width - end - 2))

    def _draw_words(self, canvas: Canvas) -> None:
        limit, is_measuring = self.frame.limit, self.frame.status.measuring
        text = (
            limit.sentence
            if limit and limit.steps
            else "Measuring the limit…"
            if is_measuring
            else "The limit is not measured."
        )
        lines = wrap(text, canvas.width)
        canvas.paragraph(0, text, "strong")
        if limit and limit.safe_eta and limit.safe_eta < self.frame.settings.eta:
            x = len(lines[1]) + 1 if len(lines) > 1 else 0
            advice = f" lowers η to {numbers.short(limit.safe_eta)}."
            if len(lines) <= 2 and x + len(advice) < canvas.width:
                canvas.line(1, [("k", "accent bold"), advice], x)

    def explain(self, x: int, y: int) -> str | None:
        if eta := self._round_eta_at(x):
            return f"A click here sets the learning rate η to {numbers.short(eta)}."
        return self.frame.limit.safe_sentence if self.frame.limit else None

    def on_click(self, event: events.Click) -> None:
        if eta := self._round_eta_at(event.x):
            self.post_message(Do("change", {"eta": eta}))

    def _round_eta_at(self, x: int) -> float | None:
        if not 0 <= x - _LEFT < len(self._etas):
            return None
        return min(numbers.ladder(-12, 0), key=lambda it: abs(math.log(it / self._etas[x - _LEFT])))
