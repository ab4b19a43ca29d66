"""The help: the first keys, what the marks and figures mean, and then every key."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES
from sarsa_tui.tui.dialogs import Reading
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.shell.keys import all_keys

_FIRST_KEYS = {
    "space": "Learn, faster and faster. Space again pauses.",
    "s": "Make one step, and see its update.",
    "← ↑ → ↓": "Select a state. A click does so too.",
    "[ ]": "Lower or raise η, the learning rate (alpha).",
    "k": "Lower η until the policy is stable.",
    "r  o": "Reset the run. Open another world, or a file of your own.",
    "T  :": "Take the guided tour. Search all commands.",
}
_MARKS = {
    "✓ stable": "The best action is greedy for over 99 % of the window.",
    "! unstable": "It is not: the fluctuation is larger than the gap.",
    "= tied": "Only actions that are equally good in Q° change places.",
    "… settling": "Too early to say. j runs until the states are judged.",
    "· unvisited": "The agent was not there during the window.",
    "≠": "The action ranked first is not the best one of Q°.",
}
_TERMS = {
    "window": "About the latest half of the steps since the settings changed.",
    "flip": "A change of a state's greedy action.",
    "limit": "The η below which the policy is stable, measured by trial runs.",
    "π": "The chance that the agent takes an action.",
    "Q*": "The optimal values, which are Q° without exploration.",
}


class Help(Reading):
    DEFAULT_CSS = "Help .heading { margin-top: 1; text-style: bold; color: $ink-accent; }"
    BINDINGS = [("question_mark,q", "close"), ("T", "tour")]
    heading = "Help"
    keys = "↓ every key and figure · T tour · esc closes"

    def __init__(self, current: Sequence[str]) -> None:
        """`current` names the groups of keys that belong to the open view and modes."""
        super().__init__()
        self._current = current

    def content(self) -> ComposeResult:
        keys = all_keys()
        figures = (*STATE_FIGURES.values(), *PAIR_FIGURES.values())
        sections = {
            "Start here": _glossary(_FIRST_KEYS.items()),
            "Marks": _glossary(_MARKS.items()),
        }
        for heading in [*self._current, *keys]:
            if heading in keys:
                sections[heading] = _glossary(keys[heading])
        sections["Terms"] = _glossary(_TERMS.items())
        sections["Figures"] = _glossary(dict.fromkeys((it.label, it.help) for it in figures))
        for heading, table in sections.items():
            yield Static(heading, classes="heading")
            yield Static(table)

    def action_tour(self) -> None:
        self.attempt(lambda: Do("mode", "Tour"))


def _glossary(entries: Iterable[tuple[str, str]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", width=12)
    for term, meaning in entries:
        table.add_row(Text(term), Text(meaning))
    return table
