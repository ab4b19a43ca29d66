"""The open dialog: one list of bundled worlds, folders and files, narrowed by typing."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Grid, Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Label, Static

from sarsa_tui.errors import InputError
from sarsa_tui.live.worker import LatestOnly
from sarsa_tui.settings import DECLARATIONS
from sarsa_tui.tui.dialogs import Dialog, Field, plain_list
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.shell.open_entries import Entry, entries_for, preview
from sarsa_tui.tui.themes import content
from sarsa_tui.worlds.options import READING

# What a file may leave open.
_SUPPLIED = {name: DECLARATIONS[name] for name in ("gamma", "start")}
_SUPPLIED |= {name: declared for name, declared in READING.items() if name != "format"}
_SUPPLIED["format"] = READING["format"]
_PATIENCE_SECONDS = 0.2
_ROWS_MOVED = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


class Open(Dialog):
    DEFAULT_CSS = """
    Open > VerticalScroll.dialog { width: 100; height: 32; }
    Open #middle { height: 1fr; margin: 1 0; }
    Open OptionList { width: 26; height: 1fr; }
    Open #about { margin-left: 2; scrollbar-size-vertical: 1; }
    Open #supplied { height: 2; grid-size: 8; grid-columns: auto 1fr; grid-gutter: 0 1; }
    Open #explanation { height: 1; }
    """
    BINDINGS = [(key, f"move({rows})") for key, rows in _ROWS_MOVED.items()]
    heading = "Open a world or a saved run"
    keys = "↑↓ choose · tab supplies a value · enter opens · esc cancels"

    def __init__(self) -> None:
        super().__init__()
        self._previewer = LatestOnly(self.crash)
        self._path = Input(placeholder="Type a name, a path or gym:ID", compact=True)
        self._list, self._preview = plain_list([]), Static()
        self._fields = {it: Field.declared(_SUPPLIED[it], "").input(it) for it in _SUPPLIED}
        self._explanation = Static(id="explanation", classes="aside", markup=False)
        self._typed: str | None = None
        self._entries: list[Entry] = []
        self._previewed: object = None
        self._refused: object = None  # the request that the preview could not open

    def content(self) -> ComposeResult:
        yield self._path
        with Horizontal(id="middle"):
            yield self._list
            yield VerticalScroll(self._preview, id="about", can_focus=False)
        with Grid(id="supplied"):
            for name, declared in _SUPPLIED.items():
                yield from (Label(declared.label, classes="aside"), self._fields[name])
        yield self._explanation

    def on_mount(self) -> None:
        self._list_entries()
        self._ask_for_preview()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        declared = _SUPPLIED.get(event.widget.name or "")
        self._explanation.update(declared.help if declared else "")

    def on_input_changed(self) -> None:
        self._list_entries()
        self._ask_for_preview()

    def on_option_list_option_highlighted(self) -> None:
        self._ask_for_preview()

    def on_option_list_option_selected(self) -> None:
        self.on_input_submitted()

    def on_input_submitted(self) -> None:
        entry, options = request = self._request()
        if entry.is_folder:
            self._path.value = entry.source
            self._path.cursor_position = len(entry.source)
        elif request != self._refused:
            self.attempt(lambda: Do("open_source", entry.source, options))

    def action_move(self, rows: int) -> None:
        self._list_entries()
        self._list.highlighted = max((self._list.highlighted or 0) + rows, 0)

    def _list_entries(self) -> None:
        if self._path.value != self._typed:
            self._typed = self._path.value
            self._entries = entries_for(self._typed.strip().strip("'\""))  # as a dropped file comes
            self._list.set_options(content(it.label) for it in self._entries)
            self._list.highlighted = 0

    def _request(self) -> tuple[Entry, dict[str, str]]:
        self._list_entries()
        options = {name: it.value for name, it in self._fields.items() if it.value.strip()}
        return self._entries[self._list.highlighted or 0], options

    def _ask_for_preview(self) -> None:
        request = self._request()

        def look() -> None:
            try:
                (heading, *lines), is_refused = preview(*request), False
                text = content((f"{heading}\n", "strong bold"), "\n".join(lines))
            except InputError as error:
                text, is_refused = content((f"Cannot open {error}", "error")), True
            self.post_message(events.Callback(partial(self._show, request, text, is_refused)))

        self._previewer.request(look)
        self.set_timer(_PATIENCE_SECONDS, self._show_waiting)

    def _show_waiting(self) -> None:
        """Or the last preview would pass for this entry's."""
        if self._previewed != self._request():
            self._previewed = self._refused = None
            self._preview.update("Reading…")

    def _show(self, request: object, text: Content, is_refused: bool) -> None:
        if request == self._request():
            self._previewed, self._refused = request, request if is_refused else None
            self._preview.update(text)
