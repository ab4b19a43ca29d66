"""The open dialog: one list of bundled worlds, folders and files, narrowed by typing."""

from textual import events
from textual.app import ComposeResult
from textual.containers import Grid, Horizontal, VerticalScroll
from textual.widgets import Label

from sarsa_tui.errors import InputError
from sarsa_tui.live.browsing import is_folder, preview, sources_for, typed_path
from sarsa_tui.live.worker import LatestOnly
from sarsa_tui.settings import DECLARATIONS
from sarsa_tui.tui.dialogs import Field, Search
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.note import Note
from sarsa_tui.worlds.options import READING

# What a file may leave open. The format is needed least often.
_SUPPLIED = {name: DECLARATIONS[name] for name in ("gamma", "start")}
_SUPPLIED |= sorted(READING.items(), key=lambda it: it[0] == "format")


class Open(Search[str]):
    heading = "Open a world or a saved run"
    keys = "↑↓ choose · tab supplies a value · enter opens · esc cancels"
    placeholder = "Type a name, a path or gym:ID"

    def __init__(self) -> None:
        super().__init__()
        self._previewer = LatestOnly(self.crash)
        self._preview, self._help = Note(), Note(id="explanation")
        self._fields = {it: Field.declared(_SUPPLIED[it], "").input(it) for it in _SUPPLIED}
        self._refused: object = None  # the request that the preview could not open

    def content(self) -> ComposeResult:
        yield self.query_field
        yield Horizontal(self.list, VerticalScroll(self._preview, can_focus=False))
        with Grid():
            for name, declared in _SUPPLIED.items():
                yield from (Label(declared.label, classes="aside"), self._fields[name])
        yield self._help

    def find(self, typed: str) -> list[tuple[str, str]]:
        return sources_for(typed_path(typed))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        declared = _SUPPLIED.get(event.widget.name or "")
        self._help.say((declared.help if declared else "", "dim"))

    def choose(self, source: str) -> None:
        if is_folder(source):
            self.query_field.value, self.query_field.cursor_position = source, len(source)
        elif (request := self._request()) != self._refused:
            self.attempt(lambda: Do("open_source", *request))

    def choice_changed(self) -> None:
        request = self._request()

        def look() -> None:
            try:
                heading, *lines = preview(*request)
                self.call_later(show, [(f"{heading}\n", "strong bold"), "\n".join(lines)], None)
            except InputError as error:
                self.call_later(show, [(f"Cannot open {error}", "error")], request)

        def show(text: list[Span], refused: object) -> None:
            if request == self._request():
                self._preview.say(*text)
                self._refused = refused

        show([("Reading…", "dim")], None)
        self._previewer.request(look)

    def _request(self) -> tuple[str, dict[str, str]]:
        options = {name: it.value for name, it in self._fields.items() if it.value.strip()}
        return self.choice, options
