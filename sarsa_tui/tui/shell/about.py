"""The dialog that says where a world came from, what was assumed, and what is known of it."""

from textual.app import ComposeResult
from textual.widgets import Static

from sarsa_tui.analysis import sentences
from sarsa_tui.live.describe import describe
from sarsa_tui.live.frame import Frame
from sarsa_tui.tui.dialogs import Reading
from sarsa_tui.tui.themes import content


class About(Reading):
    BINDINGS = [("i,q,enter", "close")]
    heading = "About this world"
    keys = "esc closes"

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self._frame = frame

    def content(self) -> ComposeResult:
        frame = self._frame
        title, *lines = describe(frame.world, frame.settings)
        notes = [frame.limit.sentence] if frame.limit else []
        notes += sentences.theory_notes(frame.report)
        text = "\n\n".join(["\n".join(lines).rstrip(), *notes])
        file = f"\n\n{frame.world.about.file}".rstrip()
        yield Static(content((f"{title}\n", "strong bold"), text, (file, "dim")))
