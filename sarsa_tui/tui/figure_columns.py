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
        return narrowed(figure, report, key, width), ink

    return column._replace(cell=cell)


def narrowed(figure: Figure, report: Report, key: int, width: int) -> str:
    """As the figure is declared to be written, or with fewer digits if that is too wide."""
    text, value = figure.text(report, key), figure.of(report)[key]
    if len(text) <= width or not figure.scale:
        return text
    return numbers.small(value, width) if abs(value) < 0.01 else numbers.fit(value, width, 4)


def value_column(frame: Frame) -> Column:
    """The current Q, which can be newer than the report's. What the latest step changed is lit."""
    changed = frame.latest_updates["pair"].tolist() if frame.status.single_steps else []

    def cell(pair: int) -> Span:
        ink = "value bold reverse" if pair in changed else "strong"
        return numbers.fit(frame.now.q[pair], 8, 4), ink

    return Column(PAIR_FIGURES["q"].label, cell, 8, help=PAIR_FIGURES["q"].help)
