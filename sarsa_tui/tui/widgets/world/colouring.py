"""States coloured by their verdict or by a figure."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.figures import STATE_FIGURES, Figure, Scale
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.arrays import Ints
from sarsa_tui.tui.labels import MARKS, verdict_ink
from sarsa_tui.tui.themes import HEAT_LEVELS, Span


class Look(NamedTuple):
    mark: str  # says the same as the shade, for those who see no colour
    shade: str


class Colouring(NamedTuple):
    figure: Figure | None  # None for verdicts
    levels: Ints  # for each state, an index into looks
    looks: list[Look]
    legends: list[list[Span]]  # from the longest to the shortest


_VERDICT_LOOKS = [Look(MARKS[it] if it in JUDGED else "", verdict_ink(it)) for it in Verdict]
_HEAT_LOOKS = [Look(mark, f"heat{level}") for level, mark in enumerate("⡀⣀⣄⣤⣶⣿")]


@lru_cache(maxsize=2)  # a comparison has two reports
def colour_states(report: Report, key: str | None) -> Colouring:
    """Without a key, all states look alike."""
    if key is None:
        return Colouring(None, 0 * report.verdicts.verdict, [Look("", "none")], [[]])
    figure = STATE_FIGURES[key]
    if figure.scale is None:
        return Colouring(None, report.verdicts.verdict, _VERDICT_LOOKS, verdict_legends(report))
    values, is_log = figure.of(report).astype(float), figure.scale is Scale.LOG
    usable = values[np.isfinite(values) & ((values > 0) | (not is_log))]
    low, high = (float(usable.min()), float(usable.max())) if len(usable) else (1.0, 1.0)
    low = max(low, high * 1e-6) if is_log else low
    edges = (np.geomspace if is_log else np.linspace)(low, high, HEAT_LEVELS + 1)[1:-1]
    levels = np.where(np.isnan(values), HEAT_LEVELS, np.searchsorted(edges, values))
    swatches = [(f"{look.mark} ", f"text on {look.shade}") for look in _HEAT_LOOKS]
    legend: list[Span] = [f"{figure.format(low)} ", *swatches, f" {figure.format(high)}"]
    legends = [[*legend, (" log scale", "dim")], legend] if is_log else [legend]
    looks = [*_HEAT_LOOKS, Look("", "unvisited")]
    return Colouring(figure, levels, looks, legends if len(usable) else [[]])


def verdict_legends(report: Report) -> list[list[Span]]:
    """How many states have each verdict, judged ones first; then ever fewer of these."""
    spans: list[Span] = []
    counts = report.verdicts.counts()
    for verdict in sorted(filter(counts.get, counts), key=lambda it: it not in JUDGED):
        text = f"{_VERDICT_LOOKS[verdict].mark} {numbers.count(counts[verdict])} {verdict.word}"
        spans += ["  ", (text.strip(), verdict_ink(verdict))]
    return [spans[1:end] for end in range(len(spans), 0, -2)]
