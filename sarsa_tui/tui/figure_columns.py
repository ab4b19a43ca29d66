"""Columns for the figures of a report, with the label, help and format that each declares."""

from typing import Any

from sarsa_tui import numbers
from sarsa_tui.analysis.figures import Figure
from sarsa_tui.analysis.report import Report
from sarsa_tui.tui.drawing.canvas import first_fitting
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.themes import Span


def figure_column(report: Report, figure: Figure, width: int = 7, **options: Any) -> Column:
    """Its keys are states or pairs, as the figure's are. A withheld figure shows the reason."""
    ink = "text" if figure.measured else "theory"

    def cell(key: int) -> Span:
        if reason := figure.why_missing(report, key):
            return first_fitting(room, [(reason.word, "dim")], [(numbers.MISSING, "dim")])[0]
        text = figure.text(report, key)
        return text if len(text) <= width or not figure.scale else numbers.fit(
            figure.of(report)[key], width, 4
        ), ink

    column = Column(figure.label, cell, width, help=figure.help)._replace(**options)
    room = max(width, len(column.title))
    return column
