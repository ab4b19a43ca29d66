"""Every state's fluctuation against its gap: the answer to "which states are stable, and why"."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.arrays import Ints
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.drawing.columns import Column, place_columns
from sarsa_tui.tui.figure_columns import figure_column
from sarsa_tui.tui.labels import action_label, verdict_ink, verdict_span
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.table import Table

_RANKING_HELP = "The actions by the current Q, from the greedy one down. = joins equal values."
_BAR_HELP = "The bar is the fluctuation, and the line the gap. Past it, the state is unstable."
_LIMIT_HELP = "The learning rate below which the state is stable, measured in runs of its own."


class GapTable(Table):
    def draw(self, canvas: Canvas) -> None:
        states = _in_order(self.frame.report)
        if self._followed is None:  # it opens at the top, where the unstable states are
            self._followed = self.selection.state
        self.draw_rows(canvas, self._make_columns(canvas), states, self.selection.state)
        legends: list[list[Span]] = [
            [("a bar past ", "dim"), ("┃", "strong"), (text, "dim")]
            for text in (" means that the fluctuation exceeds the gap: flips", " flips the ranking")
        ]
        self.set_titles(
            [("Fluctuation against gap", "strong")], first_fitting(canvas.width - 2, *legends)
        )

    def explain(self, x: int, y: int) -> str | None:
        state = self.key_at(y)
        if state is None:
            return super().explain(x, y)
        return sentences.explain_verdict(self.frame.report, state)

    def _make_columns(self, canvas: Canvas) -> list[Column]:
        world, report, limit = self.frame.world, self.frame.report, self.frame.limit
        figures, is_narrow = STATE_FIGURES, canvas.width < 50

        def name(state: int) -> Span:
            is_selected = state == self.selection.state
            return world.state_names[state], "strong bold underline" if is_selected else "strong"

        def bar(state: int) -> list[Span]:
            return fluctuation_bar(report, state, bar_width)

        columns = [
            Column("state", name, left=True),
            Column(
                "rank" if is_narrow else "ranking",
                lambda it: self._ranking(it, canvas.width),
                left=True,
                help=_RANKING_HELP,
            ),
            figure_column(report, figures["value"], drop=7),
            figure_column(report, figures["lead"], 6, drop=1),
            figure_column(report, figures["dip"], 6, title="fluct.", drop=2),
            Column(
                "",
                bar,
                9 if is_narrow else 14 if canvas.width < 70 else 24,
                left=True,
                help=_BAR_HELP,
                grow=True,
            ),
            Column("verdict", self._verdict, 10, left=True, help=figures["verdict"].help),
            figure_column(report, figures["off_share"], 6, drop=4),
            figure_column(report, figures["flip_cost"], drop=6),
        ]
        if limit:
            columns.append(Column("η limit", lambda it: limit.of(it).brief, 0, 5, help=_LIMIT_HELP))
        if self.selection.colouring not in ("verdict", "lead", "dip"):
            chosen = figure_column(report, figures[self.selection.colouring])
            columns = [*(it for it in columns if it.title != chosen.title), chosen]
        visible = _in_order(report)[self.scroll_offset.y :][: canvas.height - 1].tolist()
        bar_width = next(
            (it.width for _, it in place_columns(columns, visible, canvas.width) if it.grow), 8
        )
        title = " " * _line_at(bar_width) + "= gap"
        return [it._replace(title=title) if it.grow else it for it in columns]

    def _ranking(self, state: int, room: int) -> list[Span]:
        world, q = self.frame.world, self.frame.now.q
        span = world.pairs(state)
        ranked = (span.start + np.argsort(-q[span], kind="stable")).tolist()[
            : 4 if world.grid else max(room // 30, 1)
        ]
        spans: list[Span] = [(action_label(world, ranked[0]), "strong bold")]
        for above, pair in pairwise(ranked):
            between = "" if room < 50 else "=" if q[above] == q[pair] else " "
            spans.append((between + action_label(world, pair), "dim"))
        return spans

    def _verdict(self, state: int) -> Span:
        report = self.frame.report
        text, ink = verdict_span(report.verdicts[state])
        steps = report.steps_to_verdicts[state]
        if report.verdicts[state] is Verdict.SETTLING and np.isfinite(steps):
            return f"… in {numbers.rough_count(steps)}", ink
        return text.removeprefix("· "), ink


def fluctuation_bar(report: Report, state: int, width: int) -> list[Span]:
    """In units of the state's gap, where the line stands. Only a dip of the whole gap passes it."""
    gap, dip = (STATE_FIGURES[key].of(report)[state] for key in ("lead", "dip"))
    if np.isnan(gap + dip):
        return []
    line, verdict = _line_at(width), report.verdicts[state]
    ink, block = (verdict_ink(verdict), "▆") if verdict in JUDGED else ("faint", "▂")
    if dip < gap or not dip:
        length = min(int(np.ceil(line * max(dip, 0) / (gap or 1))), line - 1)
        return [(block * length, ink), ("·" * (line - length), "faint"), ("┃", "strong")]
    excess, room = np.ceil(line * (dip / gap - 1)) if gap else np.inf, width - line - 1
    beyond = block * max(int(excess), 1) if excess <= room else block * (room - 1) + "▶"
    return [(block * line, ink), ("┃", "strong"), (beyond, ink)]


def _line_at(width: int) -> int:
    return width // 2


@lru_cache(maxsize=1)
def _in_order(report: Report) -> Ints:
    """The unstable states from the worst on, then the other judged ones, then the rest."""
    verdicts = report.verdicts
    unstable, judged = verdicts.among(Verdict.UNSTABLE), verdicts.among(*JUDGED)
    unvisited = verdicts.among(Verdict.UNVISITED)
    groups = judged & ~unstable, ~judged & ~unvisited, unvisited
    return np.concatenate(
        [sentences.worst_first(report, np.flatnonzero(unstable)), *map(np.flatnonzero, groups)]
    )
