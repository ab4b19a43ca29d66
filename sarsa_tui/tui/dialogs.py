"""The plain dialogs that features share. Their texts are never read as markup."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, NamedTuple, Self, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.message import Message
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList, Static

from sarsa_tui.errors import InputError
from sarsa_tui.kinds import Choice, Declaration
from sarsa_tui.numbers import typed
from sarsa_tui.tui.themes import content

Afterwards = Message | Callable[[], object] | None  # a message is for the main screen
Item = TypeVar("Item")


def field_keys(**actions: str) -> list[BindingType]:
    """Keys that a focused text field would otherwise take for scrolling."""
    return [Binding(key, action, priority=True) for key, action in actions.items()]


class Dialog(ModalScreen[None]):
    """A titled box that esc closes."""

    AUTO_FOCUS = ""  # it would come after keys that are typed ahead, and select their text
    BINDINGS = [("escape", "close")]
    box_class: type[Widget] = Container
    heading = ""
    first = ""  # the name of the field that gets the focus
    keys = "enter accepts · esc cancels"

    def content(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        with self.box_class(classes="dialog") as box:
            box.border_title = content((self.heading, "strong bold"))
            box.border_subtitle = content((self.keys, "dim"))
            yield from self.content()
            yield Static(classes="problem")

    def on_mount(self) -> None:
        """The focus is set at once, for keys that are typed ahead."""
        named = [it for it in self.focus_chain if it.name == self.first]
        self.set_focus(next(iter(named or self.focus_chain), None))

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()

    def attempt(self, accept: Callable[[], Afterwards]) -> None:
        """Close, unless `accept` raises an InputError."""
        if not self.is_active:
            return
        try:
            afterwards = accept()
        except InputError as error:
            problem = self.query_one(".problem", Static)
            problem.update(content((str(error), "error")))
            problem.display = True
            problem.call_after_refresh(problem.scroll_visible)
            return
        self.dismiss()
        if isinstance(afterwards, Message):
            self.app.screen_stack[0].post_message(afterwards)
        elif afterwards:
            afterwards()

    def crash(self, error: Exception) -> None:
        self.app.call_later(raise_again, error)


def raise_again(error: Exception) -> None:
    """Textual ends the app only for an error on its own thread."""
    raise error


class Search(Dialog, Generic[Item]):
    """A text field, which keeps the focus, and a list that follows what is typed."""

    BINDINGS = field_keys(up="move(-1)", down="move(1)", pageup="move(-10)", pagedown="move(10)")
    keys = "↑↓ choose · enter accepts · esc cancels"
    placeholder = ""

    def __init__(self) -> None:
        super().__init__()
        self.query_field = Input(placeholder=self.placeholder, compact=True)
        self.list, self.choices = OptionList(compact=True), list[Item]()
        self.list.can_focus = False
        self._typed: str | None = None

    def find(self, typed: str) -> list[tuple[str, Item]]:
        """Each item with its label."""
        raise NotImplementedError

    def best_row(self, typed: str) -> int:
        return 0

    @property
    def choice(self) -> Item:
        return self.choices[self.list.highlighted or 0]

    def choose(self, choice: Item) -> None:
        raise NotImplementedError

    def choice_changed(self) -> None:
        """Called when the highlight moves, and when any field changes."""

    def content(self) -> ComposeResult:
        yield from (self.query_field, self.list)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        if self.query_field.value != self._typed:
            self._typed = self.query_field.value
            found = self.find(self._typed)
            self.choices = [item for _, item in found]
            self.list.set_options(content(label) for label, _ in found)
            self.list.highlighted = self.best_row(self._typed)
        self.choice_changed()

    def action_move(self, rows: int) -> None:
        self.list.highlighted = max((self.list.highlighted or 0) + rows, 0)
        self.choice_changed()

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _submit(self) -> None:
        if self.choices:
            self.choose(self.choice)


class Reading(Dialog):
    """Only text, which the arrows scroll."""

    BINDINGS = [("q,i,question_mark,enter", "close")]
    box_class = VerticalScroll
    keys = "esc closes"

    def __init__(self, heading: str, parts: Iterable[Widget]) -> None:
        super().__init__()
        self.heading, self._parts = heading, parts

    def content(self) -> ComposeResult:
        yield from self._parts


class Prompt(Dialog):
    """Asks for one line of text."""

    def __init__(
        self, heading: str, explanation: str, value: str, accept: Callable[[str], Afterwards]
    ) -> None:
        super().__init__()
        self.heading, self._explanation, self._accept = heading, explanation, accept
        self._input = Input(value, compact=True)

    def content(self) -> ComposeResult:
        yield Static(self._explanation, classes="aside", markup=False)
        yield self._input

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.attempt(lambda: self._accept(event.value))


class Field(NamedTuple):
    label: str
    value: object
    aside: str = ""
    words: tuple[str, ...] = ()  # offered as one types

    @classmethod
    def declared(cls, declared: Declaration, value: object) -> Self:
        words = declared.kind.words if isinstance(declared.kind, Choice) else ()
        return cls(declared.label, value, declared.help, words)

    def input(self, name: str) -> Input:
        return Input(self.text, name=name, suggester=SuggestFromList(self.words), compact=True)

    @property
    def text(self) -> str:
        return typed(self.value)


class Form(Dialog):
    """Asks for several values. With the class `wide`, only the focused field shows its aside."""

    BINDINGS = field_keys(down="app.focus_next", up="app.focus_previous")
    keys = "↑↓ move · enter accepts · esc cancels"

    def __init__(
        self,
        heading: str,
        fields: Mapping[str, Field],
        accept: Callable[[dict[str, str]], Afterwards],
    ) -> None:
        super().__init__()
        self.heading, self._fields, self._accept = heading, fields, accept
        self._inputs = {name: field.input(name) for name, field in fields.items()}
        self._words = Static(classes="words", markup=False)

    def content(self) -> ComposeResult:
        with Container(classes="fields"):
            for name, field in self._fields.items():
                yield Label(field.label)
                yield self._inputs[name]
                yield Label(field.aside, classes="aside", markup=False)
        yield self._words

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        field = self._fields[event.widget.name or self.first]
        choices = f" One of: {', '.join(field.words)}." if field.words else ""
        self._words.update(field.aside + choices)

    def on_input_submitted(self) -> None:
        texts = {name: field.value.strip() for name, field in self._inputs.items()}
        self.attempt(lambda: self._accept(texts))


class Menu(Dialog):
    """Asks for one of several things."""

    keys = "↑↓ choose · enter accepts · esc cancels"

    def __init__(self, heading: str, choices: Iterable[tuple[str, Afterwards]]) -> None:
        super().__init__()
        self.heading, self._choices = heading, list(choices)

    def content(self) -> ComposeResult:
        yield OptionList(*(content(label) for label, _ in self._choices), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.attempt(lambda: self._choices[event.option_index][1])


class Confirm(Dialog):
    BINDINGS = [("y", "agree"), ("n", "close")]
    heading = "Are you sure?"
    keys = "y yes · n no"

    def __init__(self, question: str, then: Afterwards) -> None:
        super().__init__()
        self._question, self._then = question, then

    def content(self) -> ComposeResult:
        yield Static(content(self._question))

    def action_agree(self) -> None:
        self.attempt(lambda: self._then)
