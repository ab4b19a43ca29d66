"""The Q-table: every state and action, with the figures that fit."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from textual.app import ComposeResult

from sarsa_tui import numbers
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES, Figure, Scale
from sarsa_tui.analysis.report import Report
from sarsa_tui.arrays import Ints
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.dialogs import Prompt
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.figure_columns import figure_column, value_column
from sarsa_tui.tui.labels import action_ink, has_statistics, is_misranked, state_label, verdict_span
from sarsa_tui.tui.messages import Ask, Do, Redraw, Select
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.views.lab.plots import draw_history
from sarsa_tui.tui.widgets.pane import Pane, Panes
from sarsa_tui.tui.widgets.table import Table
from sarsa_tui.tui.widgets.world import WorldPane
from sarsa_tui.tui.widgets.world.colouring import verdict_legends
from sarsa_tui.worlds.world import World

# The figures in the order of their columns, and how soon each goes when room is short.
_OF_PAIRS = {"mean": 1, "mean_error": 11, "exact": 3, "sigma": 4, "predicted_sigma": 5, "visits": 8}
_OF_STATES = {"dip": 2, "lead": 2, "off_share": 6, "flips": 10, "flip_cost": 7, "margin": 12}
_DROPS = {PAIR_FIGURES[name]: drop for name, drop in (_OF_PAIRS | {"update_rms": 9}).items()}
_DROPS |= {STATE_FIGURES[name]: drop for name, drop in _OF_STATES.items()}
_BY_LABEL = {it.label: it for it in (STATE_FIGURES["verdict"], PAIR_FIGURES["q"], *_DROPS)}
_USUAL_ORDERS = ["state", "verdict", "gap", "flip cost", "Q", "visits"]  # what `t` goes through
_ASCENDING = "gap", "margin"  # what is nearest to flipping comes first


class PairTable(Table):
    SELECTS = "pair"
    order, wanted = "state", ""  # a column's title; text in a state's name

    def draw(self, canvas: Canvas) -> None:
        report, selected = self.frame.report, self.selection.pair
        states, pairs = _rows(report, self.order, self.wanted)
        details = f" with '{self.wanted}'" if self.wanted else ""
        title = (
            (numbers.counted(states, "state"), "strong"),
            (f"{details} · by {self.order}", "dim"),
        )
        legends = verdict_legends(report) if has_statistics(self.frame) else [[]]
        self.set_titles(title, first_fitting(canvas.width - 2, *legends))
        visible = self.draw_rows(canvas, self._make_columns(), pairs, selected)
        stripes = np.cumsum(np.diff(report.world.pair_state[visible], prepend=-1) != 0) % 2
        for y, pair in enumerate(visible, 1):
            if pair != selected and not stripes[y - 1]:
                canvas.part(0, y, height=1).shade("unvisited")
        if not visible:
            canvas.notice("No state has that in its name. / changes the filter.")

    def explain(self, x: int, y: int) -> str | None:
        column, pair, report = self.column_at(x), self.key_at(y), self.frame.report
        if column and pair is not None and (figure := _BY_LABEL.get(column.title)):
            if figure.key == "verdict":
                return sentences.explain_verdict(report, int(report.world.pair_state[pair]))
            if figure.per_pair and (why := figure.why_missing(report, pair)):
                return why.reason
        return super().explain(x, y)

    def clicked(self, x: int, y: int) -> None:
        if y == 0 and (column := self.column_at(x)) and column.title in ("state", *_BY_LABEL):
            self.relist(column.title, self.wanted)
        super().clicked(x, y)

    def relist(self, order: str, wanted: str) -> None:
        """The first row becomes the selected one."""
        self.order, self.wanted = order, wanted
        _, pairs = _rows(self.frame.report, order, wanted)
        self.move_view()
        self.post_message(Select(pair=int(pairs[0])) if len(pairs) else Redraw())
        self.redraw()

    def _make_columns(self) -> list[Column]:
        frame, world, report = self.frame, self.frame.world, self.frame.report

        def once(cell: Callable[[int], Span | list[Span]]) -> Callable[[int], Span | list[Span]]:
            """A state's cell stands in the first of its rows that is in view."""

            def in_first_row(pair: int) -> Span | list[Span]:
                state = int(world.pair_state[pair])
                return cell(state) if pair in (world.first_pair[state], self.key_at(1)) else ""

            return in_first_row

        def rank(pair: int) -> Span:
            values = frame.now.q[world.pairs(int(world.pair_state[pair]))]
            place = int((values > frame.now.q[pair]).sum()) + 1
            return str(place), "strong bold" if place == 1 else "dim"

        def verdict(state: int) -> Span:
            text, ink = verdict_span(report.verdicts[state])
            return text.replace(" ", "≠", 1) if is_misranked(report, state) else text, ink

        def of_figure(figure: Figure) -> Column:
            width = 8 if figure.per_pair and figure.scale is Scale.LINEAR else 6
            drop = 0 if figure.label == self.order else _DROPS[figure]
            column = figure_column(report, figure, width, drop=drop)
            return column if figure.per_pair else column._replace(cell=once(column.cell))

        columns = [
            Column("", lambda pair: ("▸" if pair == self.selection.pair else "", "accent bold"), 1),
            Column("state", once(lambda it: (world.state_names[it], "strong bold")), left=True),
            Column("action", lambda it: (world.action_name(it), action_ink(world, it)), left=True),
            Column("#", rank, help="The action's rank by the current Q. The greedy one is first."),
            value_column(frame),
        ]
        if not has_statistics(frame):
            return [*columns, of_figure(PAIR_FIGURES["exact"]), of_figure(PAIR_FIGURES["visits"])]
        last = Column("verdict", once(verdict), 11, left=True, help=STATE_FIGURES["verdict"].help)
        return [*columns, *map(of_figure, _DROPS), last]


class QTableView(View):
    TITLE = "Q-table"
    BLANK = True  # as for Panes
    DEFAULT_CSS = (
        "QTableView { layout: horizontal; Pane { height: 1fr; } WorldPane { width: 55%; } }"
    )
    BINDINGS = [
        key("t", "sort", "Sort another way; a click on a heading sorts by it", "sort"),
        key("slash", "filter", "Filter by the state's name", "filter"),
        key("enter", "type_value", "Type a value for the selected action", "set Q"),
    ]

    def compose(self) -> ComposeResult:
        self.table, self.plot, self.world = PairTable(stride=2), Pane(draw_history, 2), WorldPane()
        yield from (Panes(self.table, self.plot), self.world)

    def show(self, frame: Frame, selection: Selection) -> None:
        self.on_resize()
        for pane in (self.table, self.plot, self.world):
            pane.show(frame, selection)

    def on_resize(self) -> None:
        """A short table leaves room for a plot, and one without statistics for the world."""
        rows, (width, height) = self.frame.world.n_pairs + 3, self.size
        self.plot.display = height - rows >= 7
        self.table.styles.height = rows if self.plot.display else "1fr"
        self.world.display = width >= 110 and not has_statistics(self.frame)

    def hint(self) -> str:
        report = self.frame.report
        if not has_statistics(self.frame):
            return "Averages and verdicts appear as the steps add up."
        why = sentences.explain_verdict(report, state := self.selection.state)
        name = state_label(report.world, state)
        texts = f"State {name}: {why}", why, why.partition(". ")[0] + "."
        return next((it for it in texts if len(it) <= self.size.width - 2), texts[-1])

    def action_sort(self) -> None:
        place = _USUAL_ORDERS.index(self.table.order) if self.table.order in _USUAL_ORDERS else -1
        self.table.relist(_USUAL_ORDERS[(place + 1) % len(_USUAL_ORDERS)], self.table.wanted)

    def action_filter(self) -> None:
        def accept(text: str) -> None:
            self.table.relist(self.table.order, text.strip())

        explanation = "Only states with this in their name are listed. Empty lists all."
        self.post_message(Ask(Prompt("Filter", explanation, self.table.wanted, accept)))

    def action_type_value(self) -> None:
        self.post_message(Do("ask_value"))


@lru_cache(maxsize=1)
def _matching(world: World, wanted: str) -> Ints:
    names = world.state_names[: world.n_states]
    return np.flatnonzero([wanted.casefold() in name.casefold() for name in names])


@lru_cache(maxsize=1)
def _rows(report: Report, order: str, wanted: str) -> tuple[int, Ints]:
    """How many states are listed, and their pairs. A state's actions keep their order."""
    world, states = report.world, _matching(report.world, wanted)
    if order == "verdict":
        states = sentences.worst_first(report, states)
    elif figure := _BY_LABEL.get(order):
        values = world.state_max(figure.of(report)) if figure.per_pair else figure.of(report)
        states = states[
            np.argsort(values[states] * (1 if order in _ASCENDING else -1), kind="stable")
        ]
    counts = world.action_counts[states]
    shifts = np.repeat(world.first_pair[states] - np.cumsum(counts) + counts, counts)
    return len(states), np.arange(counts.sum()) + shifts
