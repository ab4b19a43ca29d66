"""Columns for the figures of a report, with the label, help and format that each declares."""

from typing import Any

from sarsa_tui import numbers
from sarsa_tui.analysis.figures import PAIR_FIGURES, Figure
from sarsa_tui.analysis.report import Report
from sarsa_tui.live.frame import Frame
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.themes import Span


def figure_column(report: Report, figure: Figure, width: int = 7, **options: Any) -> Column:
    """Its keys are states or pairs, as the figure's are. A withheld figure shows the reason."""
    ink = "text" if figure.measured else "theory"
    column = Column(figure.label, str, width, help=figure.help)._replace(**options)

    def cell(key: int) -> Span:
        if reason := figure.why_missing(report, key):
            fits = len(reason.word) <= max(width, len(column.title))
            return reason.word if fits else numbers.MISSING, "dim"
        text = figure.text(report, key)
        if len(text) > width and figure.scale:
            value = figure.of(report)[key]
            text = (
                numbers.small(value, width) if abs(value) < 0.01 else numbers.fit(value, width, 4)
            )
        return text, ink

    return column._replace(cell=cell)


def value_column(frame: Frame) -> Column:
    """The current Q, which can be newer than the report's. What the latest step changed is lit."""
    changed = frame.latest_updates["pair"].tolist() if frame.status.single_steps else []

    def cell(pair: int) -> Span:
        ink = "value bold reverse" if pair in changed else "strong"
        return numbers.fit(frame.now.q[pair], 8, 4), ink

    return Column(PAIR_FIGURES["q"].label, cell, 8, help=PAIR_FIGURES["q"].help)
