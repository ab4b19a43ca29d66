"""The plain dialogs that features share. Their texts are never read as markup."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label, Static

from sarsa_tui.errors import InputError
from sarsa_tui.numbers import typed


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


class Reading(Dialog):
    """Only text, which the arrows scroll."""

    def on_mount(self) -> None:
        box = self.query_one(VerticalScroll)
        box.can_focus = True
        self.set_focus(box)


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


class Field(NamedTuple):
    label: str
    value: object
    aside: str = ""
    words: tuple[str, ...] = ()  # offered as one types

    @property
    def text(self) -> str:
        return typed(self.value)


class Form(Dialog):
    """Asks for several values. With the class `wide`, the asides go under the fields."""

    BINDINGS = [("down", "app.focus_next"), ("up", "app.focus_previous")]
    keys = "↑↓ move · enter accepts · esc cancels"

    def __init__(
        self,
        heading: str,
        fields: Mapping[str, Field],
        accept: Callable[[dict[str, str]], Callable[[], object] | None],
    ) -> None:
        super().__init__()
        self.heading, self._fields, self._accept = heading, fields, accept

    def content(self) -> ComposeResult:
        with Container(classes="fields"):
            for name, field in self._fields.items():
                yield Label(field.label)
                yield Input(
                    field.text, id=name, suggester=SuggestFromList(field.words), compact=True
                )
                if self.has_class("wide"):
                    yield Label()
                yield Label(field.aside, classes="aside", markup=False)

    def on_mount(self) -> None:
        self.set_focus(self.query(Input).first())

    def on_input_submitted(self) -> None:
        texts = {name: self.query_one(f"#{name}", Input).value.strip() for name in self._fields}
        self.attempt(lambda: self._accept(texts))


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
