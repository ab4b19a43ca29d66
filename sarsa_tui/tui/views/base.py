"""What the shell expects of a view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.widget import Widget

from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Output:
    """Something that can be written to a file."""

    label: str
    ending: str  # of the suggested name
    content: Callable[[], "str | bytes | Figure"]  # called later, on another thread


class View(Widget, can_focus=True):
    """A tab's content. It is built when first opened, and shown frames only while it is open."""

    DEFAULT_CSS = "View { height: 1fr; }"
    TITLE: ClassVar[str] = ""
    PAGES: ClassVar[tuple[str, ...]] = ()
    COMPARES: ClassVar[bool] = False  # if so, its frames and the stepping keys are a comparison's

    frame: Frame  # the shell sets these two before `compose`, and before each `show`
    selection: Selection

    def show(self, frame: Frame, selection: Selection) -> None:
        """Called whenever either has changed."""

    def hint(self) -> str:
        """Plain text for the line above the footer."""
        return ""

    def outputs(self) -> list[Output]:
        """What an export writes. If there are none, it writes the Lab's run."""
        return []

    def open_page(self, title: str) -> None:
        """The title is one of PAGES."""
