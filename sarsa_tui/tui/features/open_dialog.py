"""The open dialog: one list of bundled worlds, folders and files, narrowed by typing."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Input, Label, OptionList, Static

from sarsa_tui.errors import InputError, printable
from sarsa_tui.learning.opening import open_run
from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.dialogs import Dialog
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.engine.worker import LatestOnly
from sarsa_tui.tui.features.open_choices import Choice, choices, preview
from sarsa_tui.tui.features.origin import announcement
from sarsa_tui.tui.unsaved import guard

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

_SUPPLIED = {"gamma": "discount γ", "start": "start", "slip": "slip", "step_reward": "step reward"}
_PATIENCE_SECONDS = 0.2
_ROWS_MOVED = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


class Open(Dialog):
    DEFAULT_CSS = """
    Open #middle { height: 1fr; margin: 1 0; }
    Open OptionList { width: 26; height: 1fr; max-height: 100%; background: $background; }
    Open OptionList { text-wrap: nowrap; text-overflow: ellipsis; }
    Open OptionList > .option-list--option-highlighted { text-style: bold; }
    Open #about { margin-left: 2; }
    Open OptionList, Open #about { scrollbar-size-vertical: 1; }
    Open #supplied { height: 1; }
    Open #supplied Input { width: 1fr; margin: 0 1; }
    Open .problem { display: none; }
    Open .refusal { color: $error; }
    """
    BINDINGS = [(key, f"move({rows})") for key, rows in _ROWS_MOVED.items()]
    heading = "Open a world or a saved run"
    keys = "↑↓ choose · tab supplies a value · enter opens · esc cancels"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__()
        self._app, self._previewer = app, LatestOnly("preview", app.crash)
        self._path = Input(placeholder="Type a name, a path or gym:ID", compact=True)
        self._list, self._preview = OptionList(compact=True), Static()
        self._list.can_focus = False
        self._fields = {name: Input(compact=True) for name in _SUPPLIED}
        self._typed: str | None = None
        self._choices: list[Choice] = []
        self._previewed: object = None
        self._refused: object = None  # the request that the preview could not open

    def content(self) -> ComposeResult:
        yield self._path
        with Horizontal(id="middle"):
            yield self._list
            yield VerticalScroll(self._preview, id="about", can_focus=False)
        with Horizontal(id="supplied"):
            for name, label in _SUPPLIED.items():
                yield from (Label(label, classes="aside"), self._fields[name])

    def on_mount(self) -> None:
        box = self.query_one(".dialog").styles
        box.width, box.height, box.max_width, box.max_height = "100%", "100%", 100, 32
        self.set_focus(self._path)
        self._list_choices()

    def on_unmount(self) -> None:
        self._previewer.close()

    def on_input_changed(self) -> None:
        self._list_choices()
        self._ask_for_preview()

    def on_option_list_option_highlighted(self) -> None:
        self._ask_for_preview()

    def on_option_list_option_selected(self) -> None:
        self.on_input_submitted()

    def on_input_submitted(self) -> None:
        choice, options = request = self._request()
        if choice.is_folder:
            self._path.value = choice.source
            self._path.cursor_position = len(choice.source)
        elif request != self._refused:
            self.attempt(lambda: partial(open_in, self._app, choice.source, **options))

    def action_move(self, rows: int) -> None:
        self._list_choices()
        self._list.highlighted = max((self._list.highlighted or 0) + rows, 0)

    def _list_choices(self) -> None:
        if self._path.value != self._typed:
            self._typed = self._path.value
            self._choices = choices(self._typed.strip().strip("'\""))  # as a dropped file comes
            self._list.set_options(Text(printable(it.label)) for it in self._choices)
            self._list.highlighted = 0

    def _request(self) -> tuple[Choice, dict[str, str]]:
        self._list_choices()
        options = {name: it.value for name, it in self._fields.items() if it.value.strip()}
        return self._choices[self._list.highlighted or 0], options

    def _ask_for_preview(self) -> None:
        request = self._request()

        def look() -> None:
            try:
                text, is_refused = preview(*request), False
            except InputError as error:
                text, is_refused = Text(f"Cannot open {error}"), True
            self.post_message(events.Callback(partial(self._show, request, text, is_refused)))

        self._previewer.request(look)
        self.set_timer(_PATIENCE_SECONDS, self._admit_to_waiting)

    def _admit_to_waiting(self) -> None:
        """Or the last preview would pass for this entry's."""
        if self._previewed != self._request():
            self._previewed = self._refused = None
            self._preview.remove_class("refusal").update("Reading…")

    def _show(self, request: object, text: Text, is_refused: bool) -> None:
        if request == self._request():
            self._previewed, self._refused = request, request if is_refused else None
            self._preview.set_class(is_refused, "refusal").update(text)


def open_in(app: SarsaApp, source: str, **options: Any) -> None:
    """On the engine's thread, so that the keys that follow apply to the new run."""

    def swap(engine: Engine) -> str:
        run = open_run(source, **options)
        engine.pause()
        engine.replace(run)
        return announcement(run) or run.world.about.description

    def start() -> None:
        app.notice = printable(f"Opening {source}…"), "accent"
        app.engine.submit(swap)
        app.surface.redraw()

    guard(app, start)


COMMANDS = [
    Command("o", "Open a world or a saved run", lambda app: app.push_screen(Open(app)), "open")
]
