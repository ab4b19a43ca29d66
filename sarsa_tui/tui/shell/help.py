"""The help, which begins with the first keys, and the page about the world."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text
from textual.widgets import Static

from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES
from sarsa_tui.analysis.sentences import theory_notes
from sarsa_tui.live.describe import describe
from sarsa_tui.live.frame import Frame
from sarsa_tui.tui.dialogs import Reading
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.shell.keys import all_keys
from sarsa_tui.tui.themes import content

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
    BINDINGS = [("T", "tour")]
    keys = "↓ every key and figure · T tour · esc closes"

    def __init__(self, current: Sequence[str]) -> None:
        """`current` names the groups of keys that belong to the open view and modes."""
        keys = all_keys()
        figures = (*STATE_FIGURES.values(), *PAIR_FIGURES.values())
        sections = {"Start here": _FIRST_KEYS, "Marks": _MARKS}
        sections |= {it: dict(keys[it]) for it in (*current, *keys) if it in keys}
        sections["Terms"] = _TERMS
        parts = []
        for heading, entries in sections.items():
            parts += [Static(heading, classes="heading"), _glossary(entries.items())]
        meanings = dict.fromkeys((it.label, it.help) for it in figures)
        super().__init__(
            "Help", [*parts, Static("Figures", classes="heading"), _glossary(meanings)]
        )

    def action_tour(self) -> None:
        self.attempt(lambda: Do("mode", "Tour"))


def _glossary(entries: Iterable[tuple[str, str]]) -> Static:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", width=12)
    for term, meaning in entries:
        table.add_row(Text(term), Text(meaning))
    return Static(table)


def about(frame: Frame) -> Reading:
    """Where the world came from, what was assumed, and what is known of it."""
    title, *lines = describe(frame.world, frame.settings)
    notes = [frame.limit.sentence] if frame.limit else []
    text = "\n\n".join(["\n".join(lines).rstrip(), *notes, *theory_notes(frame.report)])
    file = f"\n\n{frame.world.about.file}".rstrip()
    page = Static(content((f"{title}\n", "strong bold"), text, (file, "dim")))
    return Reading("About this world", [page])
