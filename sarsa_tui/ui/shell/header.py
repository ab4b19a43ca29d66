"""The top row: the world, its settings, and how far the run is."""

from textual.content import Content
from textual.widget import Widget

from sarsa_tui.live.frame import Frame
from sarsa_tui.numbers import count
from sarsa_tui.ui.themes import content


class Header(Widget):
    ALLOW_SELECT = False

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self._frame = frame

    def show(self, frame: Frame) -> None:
        self._frame = frame
        self.refresh()

    def render(self) -> Content:
        return content(self._frame.world.title, "  ", f"step {count(self._frame.now.steps)}")
