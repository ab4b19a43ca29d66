"""The top row: the world, its settings, and how far the run is. A setting can be clicked."""

import math

from textual import events

from sarsa_tui.analysis.sentences import settings_by_name
from sarsa_tui.live.frame import Status
from sarsa_tui.numbers import count
from sarsa_tui.settings import DECLARATIONS
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting, shorten, span_width
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane

_SHORTEST_TITLE = 10


class Header(Pane, can_focus=False):
    DEFAULT_CLASSES = ""
    _settings_at: dict[int, str] = {}  # for each column, the setting that it shows

    def draw(self, canvas: Canvas) -> None:
        frame, run = self.frame, self.frame.report.run
        settings = {"algorithm": run.settings.rule.title} | settings_by_name(run.settings_now)
        room = canvas.width - sum(len(text) + 2 for text in settings.values()) - 2
        steps: list[Span] = [("  step ", "dim"), count(frame.now.steps)]
        episodes: list[Span] = [("  episode ", "dim"), count(frame.now.episodes + 1)]
        speed: list[Span] = ["  ", _speed(frame.status)]
        most = steps + episodes + speed if run.has_episodes else steps + speed
        right = first_fitting(room - _SHORTEST_TITLE, most, steps + speed, steps, [])
        title = shorten(frame.world.title, max(room - span_width(right), _SHORTEST_TITLE))
        canvas.shade("bar")
        canvas.right(0, *right, " ")
        x, self._settings_at = canvas.write(1, 0, title, "strong bold"), {}
        for name, text in settings.items():
            start, x = x + 2, canvas.write(x + 2, 0, text, "accent")
            self._settings_at |= dict.fromkeys(range(start, x), name)

    def explain(self, x: int, y: int) -> str | None:
        name = self._settings_at.get(x)
        return name and f"{DECLARATIONS[name].help} Click to change it."

    def on_click(self, event: events.Click) -> None:
        if name := self._settings_at.get(event.x):
            self.post_message(Do("settings", name))


def _speed(status: Status) -> Span:
    if status.running:
        return f"▶ {count(status.rate)}/s".ljust(10), "stable bold"
    if status.speed is None:
        return "‖ paused".ljust(10), "dim"
    speed = "flat out" if status.speed == math.inf else f"{count(status.speed)}/s"
    return f"‖ {speed}".ljust(10), "dim"
