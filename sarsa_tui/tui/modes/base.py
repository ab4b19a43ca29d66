"""What the shell expects of a mode."""

from typing import ClassVar

from textual.widget import Widget

from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.messages import Do


class Mode(Widget):
    """It is shown frames as a view is. Its keys come before the view's and the shell's."""

    DEFAULT_CSS = "Mode { height: 0; }"
    TITLE: ClassVar[str] = ""

    frame: Frame
    selection: Selection

    def applies_in(self, view: str) -> bool:
        return True

    def begin(self) -> None:
        """Called once it is mounted."""

    def show(self, frame: Frame, selection: Selection) -> None:
        pass

    def hint(self) -> str:
        return ""

    def action_end(self) -> None:
        self.post_message(Do("end_mode", self))

    def action_do(self, name: str, *arguments: object) -> None:
        self.post_message(Do(name, *arguments))
