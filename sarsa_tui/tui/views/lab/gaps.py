"""Every state's fluctuation against its gap: the answer to "which states are stable, and why"."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import HOLDING, JUDGED, Verdict
from sarsa_tui.arrays import Ints
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.figure_columns import figure_column, narrowed
from sarsa_tui.tui.labels import action_label, has_limit, ranked_now, verdict_ink, verdict_span
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.table import Table

_GAP, _DIP = STATE_FIGURES["lead"], STATE_FIGURES["dip"]
_COMPARISON_HELP = f"Fluctuation: {_DIP.help}\n\nGap: {_GAP.help}"
_RANKING_HELP = "The actions by the current Q, from the greedy one down. = joins equal values."
_BAR_HELP = "The bar is the fluctuation, and the line the gap. Past it, the state is unstable."
_LIMIT_HELP = "The learning rate below which the state is stable, measured in runs of its own."
_LEGENDS = "the ranking flips where a bar passes the gap", "a bar past the gap means flips"


class GapTable(Table):
    SELECTS = "state"

    def draw(self, canvas: Canvas) -> None:
        report, selected = self.frame.report, self.selection.state
        if self._followed is None:  # it opens at the top, where the unstable states are
            self._followed = selected
        visible = self.draw_rows(
            canvas, self._columns_for(canvas.width), _in_order(report), selected
        )
        for bars in (canvas.part(x, 0, it.width) for x, it in self._placed if it.grow):
            line = bars.width * 5 // 9
            bars.write(line - 1, 0, "gap", "strong")
            for y, state in enumerate(visible, 1):
                bars.line(y, fluctuation_bar(report, state, line, bars.width - line - 1))
        legend = first_fitting(canvas.width - 2, *([(it, "dim")] for it in _LEGENDS))
        self.set_titles([("Fluctuation against gap", "strong")], legend)

    def explain(self, x: int, y: int) -> str | None:
        column, state = self.column_at(x), self.key_at(y)
        if state is not None and column and column.title in ("state", "verdict"):
            return sentences.explain_verdict(self.frame.report, state)
        return super().explain(x, y)

    def _columns_for(self, room: int) -> list[Column]:
        world, report = self.frame.world, self.frame.report

        def name(state: int) -> Span:
            emphasis = " bold underline" if state == self.selection.state else ""
            return world.state_names[state], f"strong{emphasis}"

        columns = [
            Column("state", name, left=True),
            Column("ranking", lambda it: self._ranking(it, room), left=True, help=_RANKING_HELP),
            figure_column(report, STATE_FIGURES["value"], drop=7),
            Column("fluct.   gap   ", self._compared, 15, 2, help=_COMPARISON_HELP),
            Column("", lambda _: "", max(room // 5, 9), help=_BAR_HELP, grow=True),
            Column("verdict", self._verdict, 10, left=True, help=STATE_FIGURES["verdict"].help),
            figure_column(report, STATE_FIGURES["off_share"], 6, drop=4),
            figure_column(report, STATE_FIGURES["flip_cost"], drop=6),
        ]
        if self.frame.limit:
            columns.append(Column("η limit", self._limit, drop=3, help=_LIMIT_HELP))
        return columns

    def _compared(self, state: int) -> list[Span]:
        report = self.frame.report
        dip, gap = (narrowed(it, report, state, 6) for it in (_DIP, _GAP))
        verdict = report.verdicts[state]
        if verdict not in JUDGED or gap == numbers.MISSING:
            return [(f"{dip}   {gap:<6}", "dim")]
        return [dip, (" < " if verdict.holds else " ≥ ", verdict_ink(verdict)), f"{gap:<6}"]

    def _ranking(self, state: int, room: int) -> list[Span]:
        world, q = self.frame.world, self.frame.now.q
        ranked = ranked_now(self.frame, state)[: 4 if world.grid else max(room // 25, 1)]
        spans: list[Span] = [(action_label(world, ranked[0]), "strong bold")]
        for above, pair in pairwise(ranked):
            spans.append((("=" if q[above] == q[pair] else " ") + action_label(world, pair), "dim"))
        return spans

    def _limit(self, state: int) -> str:
        limit = self.frame.limit
        return limit.of(state).brief if limit and has_limit(self.frame, state) else numbers.MISSING

    def _verdict(self, state: int) -> Span:
        report = self.frame.report
        text, ink = verdict_span(report.verdicts[state])
        steps = report.steps_to_verdict(state)
        if report.verdicts[state] is Verdict.SETTLING and np.isfinite(steps):
            return f"… in {numbers.rough_count(steps)}", ink
        return text.removeprefix("· "), ink


def fluctuation_bar(report: Report, state: int, before: int, after: int) -> list[Span]:
    """In units of the state's gap, which is a line with so many columns before and after it."""
    gap, dip = _GAP.of(report)[state], _DIP.of(report)[state]
    if np.isnan(gap + dip):
        return []
    verdict = report.verdicts[state]
    block, ink = ("▆", verdict_ink(verdict)) if verdict in JUDGED else ("▂", "faint")
    length = before * dip / gap if gap else np.inf if dip else 0
    if verdict is not Verdict.UNSTABLE and length <= before:
        filled = round(length)
        return [(block * filled, ink), ("·" * (before - filled), "faint"), ("┃", "strong")]
    excess = max(np.ceil(length - before), 1)
    beyond = block * int(excess) if excess <= after else block * (after - 1) + "▶"
    return [(block * before, ink), ("┃", "strong"), (beyond, ink)]


@lru_cache(maxsize=1)
def _in_order(report: Report) -> Ints:
    """The unstable states from the worst on, then the other judged ones, then the rest."""
    groups = (Verdict.UNSTABLE,), HOLDING, (Verdict.SETTLING, Verdict.NONE), (Verdict.UNVISITED,)
    unstable, *others = (np.flatnonzero(report.verdicts.among(*it)) for it in groups)
    return np.concatenate([sentences.worst_first(report, unstable), *others])
