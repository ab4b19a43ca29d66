"""What the Bellman view's pages share: a finding, some panes, and a table of the actions."""

from collections.abc import Callable
from math import isnan
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical

from sarsa_tui.analysis.bellman import too_early
from sarsa_tui.analysis.evidence import Evidence
from sarsa_tui.analysis.figures import PAIR_FIGURES
from sarsa_tui.analysis.sentences import theory_notes
from sarsa_tui.analysis.withheld import Withheld
from sarsa_tui.arrays import Floats
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import signed
from sarsa_tui.tui.drawing.charts import Bar
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.figure_columns import figure_column
from sarsa_tui.tui.labels import action_ink, action_label, state_label
from sarsa_tui.tui.messages import Select
from sarsa_tui.tui.widgets.note import Note
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import Table

q_text = PAIR_FIGURES["mean"].format
_MOST_BARS = 5


class BellmanPage(Vertical):
    """A page gives `panes`, and the `columns` of the table or else its own `fill`."""

    DEFAULT_CSS = """
    BellmanPage {
        & > Note { height: 2; padding: 0 1; content-align: left middle; }
        Container { max-height: 40%; }
        Container.diagram { max-height: 100%; }
        Table { height: 1fr; padding: 0 1; }
    }
    """
    FINDING: ClassVar[Callable[[Evidence, int], str]]
    OF_WORLD = False  # the finding is about the whole world, and not the selected pair
    MAY_LACK = "exact"  # the figure whose absence the hint explains
    hint = ""
    _shown: object = None

    def compose(self) -> ComposeResult:
        self.finding, self.table = Note(), Table()
        self.table.can_focus = False  # or it would take the arrows and the page keys
        self.table_box = Container(self.table)  # a table with a set height could not be maximised
        yield from (self.finding, Horizontal(*self.panes()), self.table_box)

    def panes(self) -> ComposeResult:
        raise NotImplementedError

    def columns(self) -> list[Column]:
        raise NotImplementedError

    def show(self, evidence: Evidence, frame: Frame, selection: Selection) -> None:
        if self._shown == (shown := (evidence, selection.pair, frame.optimal)):
            return
        self._shown, self.evidence, self.frame = shown, evidence, frame
        self.report, self.world = evidence.report, frame.world
        self.state, self.pair = selection.state, selection.pair
        self.pairs = self.world.pairs(self.state)
        self.action = self.pair - self.pairs.start
        finding = too_early(evidence, None if self.OF_WORLD else self.pair)
        self.finding.say((finding or type(self).FINDING(evidence, self.pair), "strong bold"))
        self.hint = self.why_missing()
        self.fill()
        for pane in self.query("Horizontal Pane").results(Pane):
            pane.show(frame, selection)

    def fill(self) -> None:
        pairs, title = range(self.pairs.start, self.pairs.stop), state_label(self.world, self.state)
        names = Column("", self.action_span, left=True)
        self.table_box.styles.height = len(pairs) + 3
        self.table.set_titles([(f"State {title}", "strong")], [(self.footnote(), "dim")])
        spaced = (it._replace(title=f" {it.title}") for it in self.columns())  # two cells apart
        self.table.fill([names, *spaced], pairs, self.pair)

    def footnote(self) -> str:
        return ""

    def on_table_chosen(self, message: Table.Chosen) -> None:
        self.post_message(Select(pair=message.key))

    def why_missing(self) -> str:
        why = PAIR_FIGURES[self.MAY_LACK].why_missing(self.report, self.pair)
        if why in (None, Withheld.UNAVAILABLE) and isnan(self.value(self.MAY_LACK)):
            return " ".join(theory_notes(self.report))
        return why.reason if why else ""

    def value(self, key: str) -> float:
        """A figure of the selected pair."""
        return float(PAIR_FIGURES[key].of(self.report)[self.pair])

    def figure(self, key: str, drop: int = 0) -> Column:
        return figure_column(self.report, PAIR_FIGURES[key], 8, drop=drop)

    def column(
        self, title: str, help: str, values: Floats, write: Callable[[float], str] = signed
    ) -> Column:
        """From a value for each of the state's actions."""
        return Column(title, lambda pair: f" {write(values[pair - self.pairs.start])}", help=help)

    def action_bars(self, values: Floats) -> list[Bar]:
        """From a value for each pair."""
        pairs = sorted(self.report.ranked(self.state)[:_MOST_BARS])
        names = [action_label(self.world, pair, 12) for pair in pairs]
        inks = [action_ink(self.world, pair) for pair in pairs]
        return list(map(Bar, names, values[pairs], inks))

    def action_span(self, pair: int) -> tuple[str, str]:
        ink = action_ink(self.world, pair) + (" bold reverse" if pair == self.pair else " bold")
        return action_label(self.world, pair, 12), ink
