"""The help screen: every key, and what each figure means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.dialogs import Reading

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

FIGURES = {
    "Q": "The table as it is now. With a constant η it never stops moving.",
    "window": "About the latest half of the steps since the settings last changed.",
    "⟨Q⟩ ± σ": "The mean of Q over the window, and its standard deviation: the fluctuation.",
    "update": "The root mean square of one change of Q. It shrinks like η, but σ only like √η.",
    "π": "The chance that the agent takes the action.",
    "gap": "⟨Q⟩ of the best action minus that of the second best.",
    "margin": "The best action's lead, in standard deviations of that lead. 3 is safe.",
    "rival": "The action against which the margin is least; not always the second best.",
    "flip": "A change of the greedy action. The flip share is the time spent off the best one.",
    "Q°": "The exact solution of the Bellman equation for the exploring policy: SARSA's aim.",
    "Q*": "The optimal values, which are Q° without exploration.",
    "critical η": "The η at which theory puts a state's margin at 3.",
    "residual": "The right side of the Bellman equation minus the left.",
    "bias term": "⟨π·Q⟩ minus π·⟨Q⟩: what fluctuations add to a state's value.",
}
VERDICTS = {
    "✓ stable": "The best action is greedy for over 99 % of the window.",
    "! unstable": "It is not: fluctuations reorder the actions.",
    "= tied": "The flips are between actions that are equally good in Q°.",
    "… settling": "Too early to say: too few updates, or the values still drift.",
    "· unvisited": "The agent was not there during the window.",
    "≠": "The top-ranked action is not the best one of Q°.",
    "● • S": "The agent, its recent path, and a start.",
}


class Help(Reading):
    BINDINGS = [("question_mark,q", "close"), ("T", "tour")]
    heading = "Help"
    keys = "↑↓ scroll · T tour · esc closes"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__()
        self._app = app

    def content(self) -> ComposeResult:
        app, keys = (
            self._app,
            {title: list(group) for title, group in self._app.COMMAND_GROUPS.items()},
        )
        for layer in app.layers:  # a mode's keys come first; an untitled layer is always there
            keys = {layer.title: [], **keys} if layer.title else keys
            keys[layer.title or "Look"] += layer.commands
        keys = {f"{app.view.title} view": list(app.view.commands)} | keys
        sections = {title: _keys(group) for title, group in keys.items() if group}
        sections |= {"Marks": _glossary(VERDICTS), "Figures": _glossary(FIGURES)}
        sections |= {f"{it.title} view": _keys(it.commands) for it in app.views if it.commands}
        for title, body in sections.items():
            yield Static(Text(f"\n{title}", "bold underline"))
            yield Static(body)

    async def action_tour(self) -> None:
        self.action_close()
        if tour := self._app.command_for("T"):
            await self._app.perform(tour)


def _keys(commands: Sequence[Command]) -> RenderableType:
    table, half = Table.grid(padding=(0, 1)), (len(commands) + 1) // 2
    for _ in range(2):
        table.add_column(style="bold", justify="right", min_width=5)
        table.add_column(width=28)
    for row in range(half):
        pairs = [(it.key_label, it.help) for it in commands[row::half]]
        table.add_row(*(Text(text) for pair in pairs for text in pair))
    return table


def _glossary(entries: dict[str, str]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True, min_width=11)
    for term, meaning in entries.items():
        table.add_row(Text(term), Text(meaning))
    return table
