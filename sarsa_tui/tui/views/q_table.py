"""The Q-table: every state and action. Only the rows in view are ever written out."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.report import Report
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.dialogs import Prompt
from sarsa_tui.tui.drawing.sheet import Sheet, Span, span_width
from sarsa_tui.tui.drawing.table import Column, draw_table, scrolled
from sarsa_tui.tui.panes.colouring import colouring
from sarsa_tui.tui.symbols import action_ink, marked_verdict
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

SORTS: dict[str, Callable[[Report], Floats | Ints]] = {
    "in the world's order": lambda report: np.arange(report.world.n_states),
    "least stable first": lambda report: 2 * report.verdicts.verdict - report.ranking.flip_share,
    "least margin first": lambda report: report.ranking.margin,
    "least gap first": lambda report: report.ranking.gap,
    "least critical η first": lambda report: report.states["critical_eta"],
    "highest value first": lambda report: -report.measured.mean[report.measured.best],
    "most visited first": lambda report: -report.world.state_sum(report.measured.visits * 1.0),
}


@lru_cache(maxsize=1)
def _matches(world: World, wanted: str) -> Bools:
    return np.array(
        [wanted.casefold() in it.casefold() for it in world.state_names[: world.n_states]]
    )


class _Rows:
    """The table's rows: states in the chosen order, each one's actions from the best down."""

    def __init__(self, report: Report, sort: str, wanted: str) -> None:
        self._report, world = report, report.world
        states = np.argsort(SORTS[sort](report), kind="stable")
        self.states = states[_matches(world, wanted)[states]]
        self._firsts = np.append(0, np.cumsum(world.action_counts[self.states]))
        self.count = int(self._firsts[-1])

    def pair_at(self, row: int) -> int:
        place = np.searchsorted(self._firsts, row, side="right") - 1
        return self._report.ranked(self.states[place])[row - self._firsts[place]]

    def row_of(self, pair: int) -> int:
        state = int(self._report.world.pair_state[pair])
        places = np.flatnonzero(self.states == state)
        return (
            int(self._firsts[places[0]]) + self._report.ranked(state).index(pair)
            if len(places)
            else 0
        )


_rows_of = lru_cache(maxsize=1)(_Rows)


class QTable(Layer):
    title = "Q-table"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self._sort, self._wanted, self._first, self._room = 0, "", 0, 1
        self.commands = [
            Command("t", "Sort another way", self._next_sort, "sort"),
            Command("/", "Filter by name", self._ask_filter, "filter"),
            Command("up", "Row above", lambda _: self._move(-1)),
            Command("down", "Row below", lambda _: self._move(1)),
            Command("pageup left", "Page above", lambda _: self._move(-self._room)),
            Command("pagedown right", "Page below", lambda _: self._move(self._room)),
            Command("home", "First row", lambda _: self._move(-(10**9))),
            Command("end", "Last row", lambda _: self._move(10**9)),
        ]

    @property
    def _rows(self) -> _Rows:
        return _rows_of(self.app.frame.report, list(SORTS)[self._sort], self._wanted)

    def draw(self, sheet: Sheet) -> None:
        frame, focus, rows = self.app.frame, self.app.selection, self._rows
        states = numbers.counted(len(rows.states), "state")
        inside = sheet.box(
            states + (f" with '{self._wanted}'" if self._wanted else ""),
            (f" · {list(SORTS)[self._sort]}", "dim"),
            foot=colouring(frame.report, 0).legend(sheet.width - 4),
            margin=0,
        )
        if not rows.count:
            return inside.notice("No state has that in its name. / changes the filter.")
        self._room = max(inside.height - 1, 1)
        # As much of the selected state as fits, and the selected row in any case.
        ranked = frame.report.ranked(focus.state)
        for pair in (ranked[-1], ranked[0], focus.pair):
            self._first = scrolled(self._first, rows.row_of(pair), rows.count, self._room)
        visible = range(self._first, min(self._first + self._room, rows.count))
        pairs = [rows.pair_at(row) for row in visible]
        stripes = np.cumsum(np.diff(frame.world.pair_state[pairs], prepend=-1) != 0) % 2
        for y, (pair, stripe) in enumerate(zip(pairs, stripes, strict=True), 1):
            shade = "selected" if pair == focus.pair else "" if stripe else "unvisited"
            inside.part(0, y, height=1).shade(shade)
        draw_table(inside, self._columns(pairs, inside.width), pairs)
        body = inside.part(0, 1, height=len(pairs))
        return body.on_click(lambda _, y: setattr(focus, "pair", pairs[y]))

    def _columns(self, pairs: list[int], width: int) -> list[Column]:
        frame, focus = self.app.frame, self.app.selection
        world, report, wide = frame.world, frame.report, 7 if width < 130 else 9
        state_of = {pair: int(world.pair_state[pair]) for pair in pairs}
        ranks = {pair: report.ranked(state).index(pair) + 1 for pair, state in state_of.items()}
        updated = frame.now.updates["pair"][-1:] if frame.status.close_up else ()
        value = partial(numbers.fit, width=wide, decimals=wide - 4 - (wide > 7))
        size = partial(numbers.small, width=6)

        def per_pair(
            key: str, write: Callable[[float], str], ink: str = "text"
        ) -> Callable[[int], Span]:
            return lambda pair: (write(report.pairs[key][pair]), ink)

        def once(cell: Callable[[int], Span]) -> Callable[[int], Span]:
            return lambda pair: cell(state_of[pair]) if ranks[pair] == 1 or pair == pairs[0] else ""

        def per_state(
            key: str, write: Callable[[float], str], ink: str = "text"
        ) -> Callable[[int], Span]:
            return once(lambda state: (write(report.states[key][state]), ink))

        def current(pair: int) -> Span:
            return value(frame.now.q[pair]), "accent bold reverse" if pair in updated else "text"

        names = max(5, *(span_width([world.state_names[state]]) for state in state_of.values()))
        actions = max(6, *(span_width([world.action_name(pair)]) for pair in pairs))
        return [
            Column("", 1, lambda pair: (" ▸"[pair == focus.pair], "accent bold")),
            Column(
                "state", names, once(lambda s: (world.state_names[s], "strong bold")), left=True
            ),
            Column("#", len(str(max(ranks.values()))), lambda pair: (str(ranks[pair]), "dim")),
            Column(
                "action", actions, lambda x: (world.action_name(x), action_ink(world, x)), left=True
            ),
            Column("Q", wide, current),
            Column("⟨Q⟩", wide, per_pair("mean", value, "strong")),
            Column("Q°", wide, per_pair("exact", value, "theory"), drop=4),
            Column("σ", 6, per_pair("sigma", size)),
            Column("theory", 6, per_pair("predicted_sigma", size, "theory"), drop=3),
            Column("update", 6, per_pair("update_rms", size), drop=7),
            Column("visits", 6, per_pair("visits", numbers.count), drop=8),
            Column("gap", 6, per_state("gap", size), drop=1),
            Column("margin", 6, per_state("margin", numbers.margin)),
            Column("theory", 6, per_state("predicted_margin", numbers.margin, "theory"), drop=6),
            Column("crit η", 6, per_state("critical_eta", size, "theory"), drop=5),
            Column("flips", 6, per_state("flips", numbers.count), drop=2),
            Column("verdict", 11, once(partial(marked_verdict, report)), left=True),
        ]

    def _move(self, by: int) -> None:
        rows, focus = self._rows, self.app.selection
        if rows.count:
            focus.pair = rows.pair_at(min(max(rows.row_of(focus.pair) + by, 0), rows.count - 1))

    def _next_sort(self, app: SarsaApp) -> None:
        self._sort = (self._sort + 1) % len(SORTS)
        self._move(-(10**9))

    def _ask_filter(self, app: SarsaApp) -> object:
        def accept(text: str) -> None:
            self._wanted = text.strip()
            app.soon(lambda: self._move(0))

        explanation = "Only states with this in their name are listed. Empty lists all."
        return app.push_screen(Prompt("Filter", explanation, self._wanted, accept))
