"""The top row: the world, its settings, and how far the run is. A setting can be clicked."""

import math

from textual import events

from sarsa_tui.live.frame import Status
from sarsa_tui.numbers import count, short
from sarsa_tui.settings import DECLARATIONS, Settings
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting, shorten, span_width
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane

_SHORTEST_TITLE = 10
_USUAL = Settings()


class Header(Pane, can_focus=False):
    DEFAULT_CLASSES = ""
    _settings_at: dict[int, str] = {}  # for each column, the setting that it shows

    def draw(self, canvas: Canvas) -> None:
        frame, run = self.frame, self.frame.report.run
        settings = _describe(run.settings_now)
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


def _describe(settings: Settings) -> dict[str, str]:
    """The rule, the main numbers, and whatever else of the rule's and the policy's is unusual."""
    texts = {"algorithm": settings.rule.title}
    own = (*settings.behaviour.parameters, *settings.rule.parameters)
    for name in ("eta", settings.behaviour.parameter, "gamma", *own):
        value, label = getattr(settings, name), DECLARATIONS[name].label
        is_main = name not in own[1:] or name in settings.rule.parameters[:1]
        if not name.endswith("_decay") and (is_main or value != getattr(_USUAL, name)):
            decay = "↘" if getattr(settings, f"{name}_decay", 0) else ""
            shown = value if isinstance(value, str) else short(value, 6 if name == "gamma" else 3)
            texts[name] = f"{label} {shown}{decay}"
    return texts


def _speed(status: Status) -> Span:
    if status.running:
        return f"▶ {count(status.rate)}/s".ljust(10), "stable bold"
    if status.speed is None:
        return "‖ paused".ljust(10), "dim"
    speed = "flat out" if status.speed == math.inf else f"{count(status.speed)}/s"
    return f"‖ {speed}".ljust(10), "dim"
