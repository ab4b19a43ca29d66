"""A scale of learning rates, with the measured limit and the η that is in use."""

import math

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.tui.drawing.canvas import Canvas, wrap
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
        if limit and limit.stable_below and not limit.is_range:
            stable_to = unstable_from = limit.stable_below
        lowest = 10.0 ** math.floor(
            math.log10(max(min(eta, stable_to or 1, unstable_from, 0.01) / 3, 1e-12))
        )
        self._etas = np.geomspace(lowest, 1, min(canvas.width * 3 // 11, 64))
        canvas.shade("bar")
        canvas.line(1, [(" η", "strong bold"), (f"{numbers.short(lowest):>{_LEFT - 3}}", "dim")])
        for x, value in enumerate(self._etas, _LEFT):
            if value <= stable_to:
                canvas.write(x, 1, "━", "stable")
            else:
                canvas.write(x, 1, *(("╍", "unstable") if value >= unstable_from else ("┄", "dim")))
        end = canvas.write(_LEFT + len(self._etas), 1, " 1", "dim")
        marks = [(eta, "●", f"now {numbers.short(eta)}", "accent bold")]
        if limit and limit.stable_below:
            marks.insert(0, (limit.stable_below, "┃", f"limit {limit.brief}", "strong bold"))
        self._draw_marks(canvas.part(0, 0, end), marks)
        self._draw_forecast(canvas.part(end + 3, 0, canvas.width - end - 4))

    def _draw_marks(self, canvas: Canvas, marks: list[tuple[float, str, str, str]]) -> None:
        """Each label stands over its mark, as nearly as the other one allows."""
        free, needed = 1, sum(len(label) + 2 for _, _, label, _ in marks) - 2
        for value, mark, label, ink in sorted(marks):
            x = _LEFT + int(np.abs(np.log(self._etas / max(value, 1e-300))).argmin())
            canvas.write(x, 1, mark, ink)
            start = max(min(x - len(label) // 2, canvas.width - needed), free)
            free, needed = canvas.write(start, 0, label, ink) + 2, needed - len(label) - 2

    def _draw_forecast(self, canvas: Canvas) -> None:
        limit = self.frame.limit
        if not (limit and limit.steps):
            is_measuring = self.frame.status.measuring
            canvas.write(
                0,
                1,
                "Measuring the limit…" if is_measuring else "The limit is not measured.",
                "dim",
            )
            return
        safe_eta, text = limit.safe_eta or math.inf, limit.sentence
        advice = (
            f"k sets η to {numbers.short(safe_eta)}." if safe_eta < self.frame.settings.eta else ""
        )
        if len(wrap(f"{text} {advice}", canvas.width)) > 2 and limit.stable_below:
            text = f"State {limit.first_state} is the first to flip."  # the scale says when
        if canvas.paragraph(0, text, "strong") == 1:
            canvas.line(1, [(advice[:1], "accent bold"), advice[1:]])
        elif len(lines := wrap(f"{text} {advice}", canvas.width)) == 2:
            canvas.line(1, [(advice[:1], "accent bold"), advice[1:]], len(lines[1]) - len(advice))

    def explain(self, x: int, y: int) -> str | None:
        if eta := self._round_eta_at(x):
            return f"A click here sets the learning rate η to {numbers.short(eta)}."
        limit = self.frame.limit
        return f"{limit.sentence}\n{limit.safe_sentence}" if limit and limit.safe_eta else None

    def clicked(self, x: int, y: int) -> None:
        if eta := self._round_eta_at(x):
            self.post_message(Do("change", {"eta": eta}))

    def _round_eta_at(self, x: int) -> float | None:
        if not 0 <= x - _LEFT < len(self._etas):
            return None
        return min(numbers.ladder(-12, 0), key=lambda it: abs(math.log(it / self._etas[x - _LEFT])))
