"""What the shell expects of a mode."""

from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.views.base import View


class Mode(View, can_focus=False):
    """It is shown frames as a view is. Its keys come before the view's and the shell's."""

    DEFAULT_CSS = "Mode { height: 0; }"

    def applies_in(self, view: str) -> bool:
        return True

    def begin(self) -> None:
        """Called once it is mounted."""

    def action_end(self) -> None:
        self.post_message(Do("end_mode", self))

    def action_do(self, name: str, *arguments: object) -> None:
        self.post_message(Do(name, *arguments))
