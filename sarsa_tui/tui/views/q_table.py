"""The Q-table: every state and action, with the figures that fit."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from textual import on
from textual.app import ComposeResult

from sarsa_tui import numbers
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES, Figure
from sarsa_tui.analysis.report import Report
from sarsa_tui.arrays import Bools, Ints
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.dialogs import Prompt
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.figure_columns import figure_column
from sarsa_tui.tui.labels import action_ink, has_statistics, marked_verdict
from sarsa_tui.tui.messages import Ask, Do, Redraw, Select
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.widgets.table import Table
from sarsa_tui.tui.widgets.world.colouring import verdict_legends
from sarsa_tui.worlds.world import World

# Each figure, its width, and how soon it goes when room is short.
_FIGURES = [
    *((PAIR_FIGURES[name], width, drop) for name, width, drop in (
        ("mean", 8, 1), ("mean_error", 9, 11), ("exact", 8, 3), ("sigma", 7, 2),
        ("predicted_sigma", 11, 5), ("update_rms", 7, 9), ("visits", 6, 8),
    )),
    *((STATE_FIGURES[name], width, drop) for name, width, drop in (
        ("dip", 7, 4), ("lead", 7, 4), ("off_share", 6, 6), ("flips", 6, 10), ("flip_cost", 8, 7),
        ("margin", 6, 12), ("critical_eta", 7, 13),
    )),
]  # fmt: skip
_SORTABLE = {
    it.label: it
    for it in (STATE_FIGURES["verdict"], PAIR_FIGURES["q"], *(row[0] for row in _FIGURES))
}
_USUAL_ORDERS = ["state", "verdict", "gap", "flip cost", "Q", "visits"]  # what `t` goes through


class PairTable(Table):
    order, is_reversed, wanted = "state", False, ""

    def draw(self, canvas: Canvas) -> None:
        report = self.frame.report
        pairs = _rows(report, self.order, self.is_reversed, self.wanted)
        title = numbers.counted(int(_matches(report.world, self.wanted).sum()), "state")
        title += f" with '{self.wanted}'" if self.wanted else ""
        legend = (
            first_fitting(canvas.width - 2, *verdict_legends(report))
            if has_statistics(self.frame)
            else ()
        )
        self.set_titles([(title, "strong"), (f" · {self._describe_order()}", "dim")], legend)
        visible = self.draw_rows(canvas, self._make_columns(pairs), pairs, self.selection.pair)
        stripes = np.cumsum(np.diff(report.world.pair_state[visible], prepend=-1) != 0) % 2
        for y, pair in enumerate(visible):
            if pair != self.selection.pair and not stripes[y]:
                canvas.part(0, y + 1, height=1).shade("unvisited")
        if not visible:
            canvas.notice("No state has that in its name. / changes the filter.")

    def explain(self, x: int, y: int) -> str | None:
        column, pair, report = self.column_at(x), self.key_at(y), self.frame.report
        figure = _SORTABLE.get(column.title) if column else None
        if figure and pair is not None and figure.key == "verdict":
            return sentences.explain_verdict(report, int(report.world.pair_state[pair]))
        if (
            figure
            and pair is not None
            and figure.per_pair
            and (why := figure.why_missing(report, pair))
        ):
            return why.reason
        return super().explain(x, y)

    def _describe_order(self) -> str:
        if self.order == "state":
            return "from the last" if self.is_reversed else "in the world's order"
        if self.order == "verdict":
            return "least stable last" if self.is_reversed else "least stable first"
        end = "lowest" if _ascends(self.order, self.is_reversed) else "highest"
        return f"{end} {self.order} first"

    def _make_columns(self, pairs: Ints) -> list[Column]:
        frame, world, report = self.frame, self.frame.world, self.frame.report
        changed = frame.latest_updates["pair"] if frame.status.single_steps else ()

        def once(cell: Callable[[int], Span | list[Span]]) -> Callable[[int], Span | list[Span]]:
            """A state's cell stands in the first of its rows that is in view."""

            def in_first_row(pair: int) -> Span | list[Span]:
                state = int(world.pair_state[pair])
                return (
                    cell(state)
                    if pair in (world.first_pair[state], pairs[self.scroll_offset.y])
                    else ""
                )

            return in_first_row

        def rank(pair: int) -> Span:
            values = frame.now.q[world.pairs(int(world.pair_state[pair]))]
            place = int((values > frame.now.q[pair]).sum()) + 1
            return str(place), "strong bold" if place == 1 else "dim"

        def value(pair: int) -> Span:
            return numbers.fit(
                frame.now.q[pair], 8, 4
            ), "value bold reverse" if pair in changed else "strong"

        def of_figure(figure: Figure, width: int, drop: int) -> Column:
            column = figure_column(
                report, figure, width, drop=0 if figure.label == self.order else drop
            )
            return column if figure.per_pair else column._replace(cell=once(column.cell))

        is_late = has_statistics(frame)
        verdict = once(lambda state: marked_verdict(report, state))
        return [
            Column("", lambda pair: ("▸" if pair == self.selection.pair else "", "accent bold"), 1),
            Column(
                "state", once(lambda state: (world.state_names[state], "strong bold")), left=True
            ),
            Column(
                "action", lambda pair: (world.action_name(pair), action_ink(world, pair)), left=True
            ),
            Column("#", rank, help="The action's rank by the current Q. The greedy one is first."),
            Column("Q", value, 8, help=f"{PAIR_FIGURES['q'].help} Enter types a new one."),
            *(of_figure(*it) for it in _FIGURES if is_late or it[0].key in ("exact", "visits")),
            *(
                [Column("verdict", verdict, 12, left=True, help=STATE_FIGURES["verdict"].help)]
                if is_late
                else []
            ),
        ]


class QTableView(View):
    TITLE = "Q-table"
    BINDINGS = [
        key("t", "sort", "Sort another way; a click on a heading sorts by it", "sort"),
        key("slash", "filter", "Filter by the state's name", "filter"),
        key("enter", "type_value", "Type a value for the selected action", "set Q"),
    ]

    def compose(self) -> ComposeResult:
        self.table = PairTable()
        yield self.table

    def show(self, frame: Frame, selection: Selection) -> None:
        self.table.show(frame, selection)

    def hint(self) -> str:
        if not has_statistics(self.frame):
            return "Averages and verdicts appear as the steps add up."
        why = PAIR_FIGURES["predicted_sigma"].why_missing(self.frame.report, self.selection.pair)
        return (
            why.reason
            if why
            else sentences.explain_verdict(self.frame.report, self.selection.state)
        )

    @on(Table.Chosen)
    def _select_pair(self, message: Table.Chosen) -> None:
        self.post_message(Select(pair=message.key))

    @on(Table.HeaderClicked)
    def _sort_by_column(self, message: Table.HeaderClicked) -> None:
        if message.title == "state" or message.title in _SORTABLE:
            self._sort(
                message.title, message.title == self.table.order and not self.table.is_reversed
            )

    def action_sort(self) -> None:
        place = _USUAL_ORDERS.index(self.table.order) if self.table.order in _USUAL_ORDERS else -1
        self._sort(_USUAL_ORDERS[(place + 1) % len(_USUAL_ORDERS)], False)

    def action_filter(self) -> None:
        def accept(text: str) -> None:
            self.table.wanted = text.strip()
            self._sort(self.table.order, self.table.is_reversed)

        explanation = "Only states with this in their name are listed. Empty lists all."
        self.post_message(Ask(Prompt("Filter", explanation, self.table.wanted, accept)))

    def action_type_value(self) -> None:
        self.post_message(Do("ask_value"))

    def _sort(self, order: str, is_reversed: bool) -> None:
        """The first row becomes the selected one."""
        self.table.order, self.table.is_reversed = order, is_reversed
        pairs = _rows(self.frame.report, order, is_reversed, self.table.wanted)
        self.table.move_view()
        self.post_message(Select(pair=int(pairs[0])) if len(pairs) else Redraw())
        self.table.redraw()


def _ascends(order: str, is_reversed: bool) -> bool:
    """What is nearest to flipping comes first."""
    return (order in ("gap", "margin", STATE_FIGURES["critical_eta"].label)) != is_reversed


@lru_cache(maxsize=1)
def _matches(world: World, wanted: str) -> Bools:
    return np.array(
        [wanted.casefold() in it.casefold() for it in world.state_names[: world.n_states]]
    )


@lru_cache(maxsize=1)
def _rows(report: Report, order: str, is_reversed: bool, wanted: str) -> Ints:
    """The pairs. A state's actions stay together and in their order, so that no row jumps."""
    world, states = report.world, np.flatnonzero(_matches(report.world, wanted))
    if order in ("state", "verdict"):
        states = sentences.worst_first(report, states) if order == "verdict" else states
        states = states[::-1] if is_reversed else states
    else:
        figure = _SORTABLE[order]
        values = world.state_max(figure.of(report)) if figure.per_pair else figure.of(report)
        states = states[
            np.argsort(values[states] * (1 if _ascends(order, is_reversed) else -1), kind="stable")
        ]
    counts = world.action_counts[states]
    return np.arange(counts.sum()) + np.repeat(
        world.first_pair[states] - np.cumsum(counts) + counts, counts
    )
