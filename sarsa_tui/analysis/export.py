"""Tables for spreadsheets, as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.analysis.exact import Exact, require_report
from sarsa_tui.analysis.serialise import cells
from sarsa_tui.learning.run import Run

CsvTable = tuple[Sequence[str], Iterable[Iterable[Any]]]  # a header and rows

_FORMULA = re.compile(r"(?!-\d+(\.\d+)?$)\s*[=+\-@]")


def to_csv(report: Exact) -> str:
    require_report(report, "to_csv")
    return csv_text(*report_table(report))


def curve_csv(run: Run) -> str:
    return csv_text(*curve_table(run))


def sides_csv(tables: Mapping[str, CsvTable]) -> str:
    """Joins the tables of a comparison. A new first column names each row's side."""
    header, _ = next(iter(tables.values()))
    joined = ((side, *row) for side, (_, table) in tables.items() for row in table)
    return csv_text(("side", *header), joined)


def report_table(report: Exact) -> CsvTable:
    """A row for each pair: its own figures, then those of its state."""
    world, states = report.world, list(zip(*map(cells, report.states.values()), strict=True))
    pairs = zip(report.pair_names, *map(cells, report.pairs.values()), strict=True)
    table = (
        (*names, *own, *states[state])
        for state, (names, *own) in zip(world.pair_state.tolist(), pairs, strict=True)
    )
    shared = (f"state_{name}" if name in report.pairs else name for name in report.states)
    return ("state", "action", *report.pairs, *shared), table


def curve_table(run: Run) -> CsvTable:
    """Each value is the mean since the row before."""
    header = ("episode", "return") if run.has_episodes else ("step", "reward_per_step")
    times, means = learning_curve(run)
    return header, zip(map(int, times), means.tolist(), strict=True)


def history_csv(run: Run, state: int) -> str:
    """The state's Q-values at the steps that the window has kept, and as they are now."""
    pairs = run.world.pairs(state)
    steps, tables = run.q_history(pairs)
    table = zip(steps.tolist(), tables.tolist(), strict=True)
    names = map(run.world.action_name, range(pairs.start, pairs.stop))
    return csv_text(("step", *names), ((step, *values) for step, values in table))


def csv_text(header: Sequence[str], table: Iterable[Iterable[Any]]) -> str:
    """Text is quoted, and an apostrophe keeps a spreadsheet from taking it for a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    as_text = cache(lambda cell: f"'{cell}" if _FORMULA.match(cell) else cell)
    for part in ([header], table):
        writer.writerows([as_text(it) if isinstance(it, str) else it for it in row] for row in part)
    text = buffer.getvalue()
    return text if text.isascii() else "\ufeff" + text  # or Excel would not take it for UTF-8
