"""What the Bellman view's pages share: a sentence, some panes, and a table of the actions."""

from collections.abc import Callable

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from sarsa_tui.analysis.evidence import Overview
from sarsa_tui.analysis.figures import PAIR_FIGURES
from sarsa_tui.analysis.sentences import explain_verdict, theory_notes
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.analysis.withheld import Withheld
from sarsa_tui.arrays import Floats
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import percent, signed
from sarsa_tui.tui.drawing.canvas import shorten
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.labels import action_ink, action_label, state_label
from sarsa_tui.tui.messages import Select
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.note import Note
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import Table

value_text = PAIR_FIGURES["mean"].format
_NO_STEPS = "Too early to tell: there are no steps to average yet."
_DECAYING = "η is decaying, so the updates themselves die out and Q has no steady spread."
_NAME = 12  # cells for a name within a sentence
_MOST_ROWS = 8


class BellmanPage(Vertical):
    DEFAULT_CSS = """
    BellmanPage {
        & > Note { height: 2; padding: 0 1; }
        &.-tall > Note { height: 3; content-align: left middle; }
        #actions { max-height: 40%; padding: 0 1; }
    }
    """
    OF_WORLD = False  # whether the sentence is about the whole world, or the selected pair
    WITHHELD: tuple[str, ...] = ()  # the figures whose absence needs a reason
    _shown: object = None

    def panes(self) -> ComposeResult:
        raise NotImplementedError

    def finding(self) -> str:
        """What the page shows, once the averages mean something."""
        raise NotImplementedError

    def columns(self) -> list[Column]:
        return []

    def table_foot(self) -> list[Span]:
        return []

    def compose(self) -> ComposeResult:
        yield Note()
        yield Horizontal(*self.panes())
        yield Table(id="actions")

    def on_mount(self) -> None:
        for pane in self.query(Pane):
            pane.can_focus = False  # or a table would take the arrows and the page keys

    def on_resize(self) -> None:
        self.set_class(self.size.height >= 25, "-tall")

    def select(self, overview: Overview, pair: int) -> None:
        self.overview, self.report, self.world = overview, overview.report, overview.report.world
        self.pair, self.state = pair, int(self.world.pair_state[pair])
        self.pairs = self.world.pairs(self.state)
        self.action = pair - self.pairs.start
        self.state_name = state_label(self.world, self.state, _NAME)
        self.action_name = shorten(self.world.action_name(pair), _NAME)

    def show(self, overview: Overview, frame: Frame, selection: Selection) -> None:
        if self._shown == (shown := (overview, selection.pair, frame.optimal)):
            return
        self._shown, self.frame = shown, frame
        self.select(overview, selection.pair)
        self.query_one(Note).say((self.sentence(), "strong bold"))
        table, pairs = self.query_one("#actions", Table), range(self.pairs.start, self.pairs.stop)
        table.styles.height = min(len(pairs), _MOST_ROWS) + 3
        table.set_titles(["State ", (self.state_name, "strong bold")], self.table_foot())
        table.fill([Column("", self._action_cell, left=True), *self.columns()], pairs, self.pair)
        for pane in self.query("Horizontal Pane").results(Pane):
            pane.show(frame, selection)

    def on_table_chosen(self, message: Table.Chosen) -> None:
        if message.table.id == "actions":
            self.post_message(Select(pair=message.key))

    def sentence(self) -> str:
        report = self.report
        if not report.measured.steps:
            return _NO_STEPS
        if report.settings.eta_decay:
            return _DECAYING
        if self.OF_WORLD and self.overview.settling_share > 0.25:
            share = percent(self.overview.settling_share)
            return f"Too early to tell: {share} of the steps are in states that are still settling."
        if self.OF_WORLD:
            return self.finding()
        if not report.measured.visits[self.pair]:
            return f"Too early to tell: {self.action_name} was not tried in state {self.state_name} during the window."
        is_settling = report.verdicts[self.state] is Verdict.SETTLING
        if is_settling and not self.is_rounding(self.overview.shift[self.pair]):
            return explain_verdict(report, self.state)
        return self.finding()

    def why_missing(self) -> str:
        for figure in map(PAIR_FIGURES.__getitem__, self.WITHHELD):
            why = figure.why_missing(self.report, self.pair)
            if why is Withheld.UNAVAILABLE and (notes := theory_notes(self.report)):
                return " ".join(notes)
            if why:
                return f"No {figure.label}. {why.reason}"
        return ""

    def of_pair(self, key: str) -> float:
        return float(PAIR_FIGURES[key].of(self.report)[self.pair])

    def is_rounding(self, size: float) -> bool:
        """Whether a change of the selected Q is too small to be told from none."""
        return abs(size) <= 1e-12 * abs(self.of_pair("mean"))

    def figure(self, key: str, ink: str = "text", drop: int = 0) -> Column:
        figure = PAIR_FIGURES[key]
        return self.column(
            figure.label, figure.of(self.report)[self.pairs], figure.help, figure.format, ink, drop
        )

    def column(
        self,
        title: str,
        values: Floats,
        help: str,
        write: Callable[[float], str] = signed,
        ink: str = "text",
        drop: int = 0,
    ) -> Column:
        """Of a value for each of the state's actions."""
        first, width = self.pairs.start, max(8, len(write(-np.abs(values).max())))
        return Column(
            title, lambda pair: (write(values[pair - first]), ink), width, drop, help=help
        )

    def action_span(self, pair: int) -> tuple[str, str]:
        return action_label(self.world, pair, _NAME), action_ink(self.world, pair) + " bold"

    def _action_cell(self, pair: int) -> list[Span]:
        return ["▸ " if pair == self.pair else "  ", self.action_span(pair)]
