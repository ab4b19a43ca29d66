"""The figures that states can be coloured by."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.tui.drawing.palette import HEAT_LEVELS
from sarsa_tui.tui.drawing.sheet import Span, span_width
from sarsa_tui.tui.symbols import MARKS, verdict_ink

_HEIGHTS = "⡀⣀⣄⣤⣶⣿"


class Figure(NamedTuple):
    name: str
    values: Callable[[Report], Floats] | None
    log: bool = True


FIGURES = [
    Figure("verdict", None),
    Figure("value", lambda report: report.world.state_max(report.run.q), log=False),
    Figure("gap", lambda report: report.ranking.gap),
    Figure("fluctuation", lambda report: report.ranking.gap_sigma),
    Figure("margin", lambda report: report.ranking.margin),
    Figure("flip share", lambda report: report.ranking.flip_share, log=False),
    Figure("visits", lambda report: report.world.state_sum(report.measured.visits * 1.0)),
    Figure("critical η", lambda report: report.states["critical_eta"]),
    Figure(
        "distance from Q°",
        lambda report: report.world.state_max(np.abs(report.pairs["mean"] - report.pairs["exact"])),
    ),
]


class Look(NamedTuple):
    mark: str  # says the same as the shade, for those who see no colour
    ink: str
    shade: str


class Colouring(NamedTuple):
    values: Floats | None
    levels: Ints  # for each state, an index into looks
    looks: list[Look]
    legends: list[list[Span]]  # from the longest to the shortest

    def look(self, state: int) -> Look:
        return self.looks[self.levels[state]]

    def legend(self, width: int) -> list[Span]:
        return next((it for it in self.legends if span_width(it) <= width), self.legends[-1])


_VERDICT_LOOKS = [Look(MARKS[it], verdict_ink(it) + " bold", verdict_ink(it)) for it in Verdict]
_HEAT_LOOKS = [Look(_HEIGHTS[n], "text", f"heat{n}") for n in range(HEAT_LEVELS)]


@lru_cache(maxsize=2)  # the Compare view has two reports
def colouring(report: Report, index: int) -> Colouring:
    figure = FIGURES[index]
    if figure.values is None:
        return Colouring(None, report.verdicts.verdict, _VERDICT_LOOKS, verdict_legends(report))
    values, looks = figure.values(report), [*_HEAT_LOOKS, Look(" ", "dim", "unvisited")]
    usable = values[np.isfinite(values) & ((values > 0) | (not figure.log))]
    low, high = (float(usable.min()), float(usable.max())) if len(usable) else (1.0, 1.0)
    low = max(low, high * 1e-6) if figure.log else low
    edges = (np.geomspace if figure.log else np.linspace)(low, high, HEAT_LEVELS + 1)[1:-1]
    levels = np.where(np.isnan(values), HEAT_LEVELS, np.searchsorted(edges, values))
    swatches = [(f"{look.mark} ", f"text on {look.shade}") for look in _HEAT_LOOKS]
    legend: list[Span] = [f"{numbers.short(low, 2)} ", *swatches, f" {numbers.short(high, 2)}"]
    legend += [(" log scale", "dim")] * figure.log
    return Colouring(values, levels, looks, [legend if len(usable) else [("no values", "dim")]])


def verdict_legends(report: Report) -> list[list[Span]]:
    counts, totals = sentences.count_verdicts(report), report.verdicts.counts()
    present = [(it, text) for it, text in counts if totals[it]]
    bare = [(it, f"{totals[it]:,}") for it, _ in present]
    return [
        [
            (" " * 2 * (n > 0) + f"{MARKS[it]} {text}".strip(), verdict_ink(it))
            for n, (it, text) in enumerate(items)
        ]
        for items in (counts, present, bare)
    ]
