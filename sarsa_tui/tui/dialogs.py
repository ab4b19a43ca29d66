"""The plain dialogs that features share. Their texts are never read as markup."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from sarsa_tui.errors import InputError


class Dialog(ModalScreen[None]):
    """A titled box that esc closes."""

    BINDINGS = [("escape", "close")]
    heading = ""
    keys = "enter accepts · esc cancels"

    def content(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title, box.border_subtitle = Content(self.heading), Content(self.keys)
            yield from self.content()
            yield Static(classes="problem", markup=False)

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()

    def attempt(self, accept: Callable[[], Callable[[], object] | None]) -> None:
        """Close, unless `accept` raises an InputError. What it returns is called afterwards."""
        if not self.is_active:
            return
        try:
            afterwards = accept()
        except InputError as error:
            self.query_one(".problem", Static).update(str(error))
        else:
            self.dismiss()
            if afterwards:
                afterwards()


class Prompt(Dialog):
    """Asks for one line of text."""

    def __init__(
        self,
        heading: str,
        explanation: str,
        value: str,
        accept: Callable[[str], Callable[[], object] | None],
    ) -> None:
        super().__init__()
        self.heading, self._explanation, self._accept = heading, explanation, accept
        self._input = Input(value, compact=True)

    def content(self) -> ComposeResult:
        yield Static(self._explanation, classes="aside", markup=False)
        yield self._input

    def on_mount(self) -> None:
        self.set_focus(self._input)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.attempt(lambda: self._accept(event.value))


class Confirm(Dialog):
    BINDINGS = [("y", "agree"), ("n", "close")]
    heading = "Are you sure?"
    keys = "y yes · n no"

    def __init__(self, question: str, then: Callable[[], object]) -> None:
        super().__init__()
        self._question, self._then = question, then

    def content(self) -> ComposeResult:
        yield Static(self._question, markup=False)

    def action_agree(self) -> None:
        self.attempt(lambda: self._then)
