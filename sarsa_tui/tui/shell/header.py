"""The top row: the world, its settings, and how far the run is. A setting can be clicked."""

import math

from textual import events
from textual.content import Content
from textual.widget import Widget

from sarsa_tui.live.frame import Frame, Status
from sarsa_tui.numbers import count, short
from sarsa_tui.settings import DECLARATIONS, Settings
from sarsa_tui.tui.drawing.canvas import shorten, span_width
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.themes import Span, content

_SHORTEST_TITLE = 10
_USUAL = Settings()


class Header(Widget):
    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.auto_links = False
        self._frame = frame
        self._spans: list[Span] = []
        self._settings_at: dict[int, str] = {}  # for each column, the setting that it shows

    def show(self, frame: Frame) -> None:
        self._frame = frame
        if (spans := self._laid_out()) != self._spans:
            self._spans = spans
            self.refresh()

    def render(self) -> Content:
        return content(*self._laid_out())

    def on_click(self, event: events.Click) -> None:
        if name := self._settings_at.get(event.x - self.gutter.left):
            self.post_message(Do("settings", name))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        name = self._settings_at.get(event.x - self.gutter.left)
        self.tooltip = content(f"{DECLARATIONS[name].help} Click to change it.") if name else None
        self.styles.pointer = "pointer" if name else "default"

    def _laid_out(self) -> list[Span]:
        frame, width = self._frame, self.size.width
        settings = _describe(frame.report.run.settings_now)
        needed = sum(len(text) + 2 for text in settings.values()) + _SHORTEST_TITLE
        steps: list[Span] = [("  step ", "dim"), count(frame.now.steps)]
        episodes: list[Span] = [("  episode ", "dim"), count(frame.now.episodes + 1)]
        speed: list[Span] = ["  ", _speed(frame.status)]
        choices = [steps + episodes + speed] if frame.report.run.has_episodes else []
        choices += [steps + speed, steps]
        right = next((it for it in choices if needed + span_width(it) <= width), [])
        room = max(width - needed - span_width(right), 0) + _SHORTEST_TITLE
        spans: list[Span] = [(shorten(frame.world.title, room), "strong bold")]
        self._settings_at = {}
        for name, text in settings.items():
            x = span_width(spans) + 2
            self._settings_at |= dict.fromkeys(range(x, x + len(text)), name)
            spans += ["  ", (text, "accent")]
        return [*spans, " " * (width - span_width(spans + right)), *right]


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
