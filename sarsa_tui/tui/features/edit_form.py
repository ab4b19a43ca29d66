"""A form for a few numbers of a grid or a tile."""

from collections.abc import Callable, Mapping
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label, Static

from sarsa_tui.settings import Number, parse
from sarsa_tui.tui.dialogs import Dialog


class NumbersForm(Dialog):
    """Shows these attributes of `now`. `accept` gets them as keywords."""

    DEFAULT_CSS = """
    NumbersForm Horizontal { height: 1; }
    NumbersForm Label { width: 13; }
    NumbersForm Input { width: 20; }
    """
    BINDINGS = [("down", "app.focus_next"), ("up", "app.focus_previous")]
    keys = "↑↓ move · enter accepts · esc cancels"

    def __init__(
        self,
        heading: str,
        aside: str,
        kinds: Mapping[str, Number],
        now: object,
        accept: Callable[..., object],
    ) -> None:
        super().__init__()
        self.heading, self._aside, self._kinds, self._accept = heading, aside, kinds, accept
        self._fields = {
            name: Input(str(getattr(now, name)).removesuffix(".0"), compact=True) for name in kinds
        }

    def content(self) -> ComposeResult:
        yield Static(f"{self._aside} Noise is a standard deviation.", classes="aside")
        for name, field in self._fields.items():
            yield Horizontal(Label(name.replace("_", " ")), field)

    def on_mount(self) -> None:
        self.set_focus(self.query(Input).first())

    def on_input_submitted(self) -> None:
        self.attempt(self._parsed)

    def _parsed(self) -> Callable[[], object]:
        values = {
            name: parse(name.replace("_", " "), kind, self._fields[name].value)
            for name, kind in self._kinds.items()
        }
        return partial(self._accept, **values)
