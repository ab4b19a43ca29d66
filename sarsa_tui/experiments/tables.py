"""A sweep as tables of text, for the command line and for notebooks."""

import math

from sarsa_tui.experiments.laws import LAWS
from sarsa_tui.experiments.plan import Plan
from sarsa_tui.experiments.points import Point
from sarsa_tui.experiments.results import Results
from sarsa_tui.experiments.words import NOISY, UNSETTLED, share, with_error
from sarsa_tui.numbers import MISSING, count, short

Cells = tuple[str, ...]
Table = tuple[Cells, list[Cells]]  # a header and rows
_UNSETTLED_MARK, _NOISY_MARK = "…", "~"


def heading(plan: Plan) -> str:
    return f"{plan.world.title}: {plan.describe_shared()}"


def point_table(results: Results) -> Table:
    """The last column holds the marks of the footnotes."""
    plan = results.plan
    columns = {
        "η": lambda it: short(it.eta),
        "steps": lambda it: count(it.steps),
        "verdict": lambda it: it.verdict or MISSING,
        "stable": lambda it: share(it.stable_share),
    }
    for law in LAWS:
        columns[law.title] = lambda it, law=law: with_error(*it.of(law)[:2])  # type: ignore[misc]
    if plan.has_episodes:
        columns["return"] = lambda it: with_error(it.mean_return, it.mean_return_error)
    if plan.is_about_curve:
        columns["curve mean"] = lambda it: with_error(it.curve_mean, it.curve_mean_error)
    rows = [
        (plan.label(row), *(text(point) for text in columns.values()), _mark(point))
        for row in plan.rows
        for eta in plan.etas
        if (point := results.point(row, eta))
    ]
    return ("", *columns, ""), rows


def row_table(results: Results) -> Table:
    """Each row's limit and slopes. Rows that have neither are left out."""
    plan = results.plan
    header = ("", "limit of η", *(f"{law.title} slope ({law.power:g})" for law in LAWS))
    rows = [
        (plan.label(row), str(results.boundary(row)), *(str(results.fit(row, it)) for it in LAWS))
        for row in plan.rows
    ]
    width = len(header) if len(plan.etas) > 1 else 2
    return header[:width], [cells[:width] for cells in rows if set(cells[1:]) != {MISSING}]


def footnotes(results: Results) -> list[str]:
    marks, notes = set(map(_mark, results.points)), []
    if _UNSETTLED_MARK in marks:
        notes.append(f"{_UNSETTLED_MARK} {UNSETTLED}, and is left out of the fits.")
    if _NOISY_MARK in marks:
        notes.append(f"{_NOISY_MARK} {NOISY}, and is left out of the fit.")
    if any(point.judged_seeds < point.seeds for point in results.points):
        notes.append("The verdicts of short runs are those of their first few seeds.")
    return notes


def _mark(point: Point) -> str:
    if not point.settled:
        return _UNSETTLED_MARK
    return _NOISY_MARK if not point.shift_resolved and math.isfinite(point.shift) else ""
