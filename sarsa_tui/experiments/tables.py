"""A sweep as tables of text, for the command line and for notebooks."""

import math
from functools import partial

import numpy as np

from sarsa_tui.experiments.laws import LAWS, PowerLaw
from sarsa_tui.experiments.plan import Plan
from sarsa_tui.experiments.points import Point
from sarsa_tui.experiments.results import Results, evenly_chosen
from sarsa_tui.experiments.words import NOISY, UNSETTLED, share, with_error
from sarsa_tui.numbers import MISSING, count, ladder, short

Cells = tuple[str, ...]
Table = tuple[Cells, list[Cells]]  # a header and rows
_UNSETTLED_MARK, _NOISY_MARK = "…", "~"
_MOST_TIMES = 9  # columns of a curve


def heading(plan: Plan) -> str:
    return f"{plan.world.title}: {plan.describe_shared()}"


def point_table(results: Results) -> Table:
    """The last column holds the marks of the footnotes."""
    plan, shows_stability = results.plan, _shows_stability(results)
    columns = {"η": lambda it: short(it.eta), "steps": lambda it: count(it.steps)}
    if shows_stability:
        columns["verdict"] = lambda it: it.verdict or MISSING
        columns["stable"] = lambda it: share(it.stable_share)
        for law in LAWS:
            columns[law.title] = partial(_law_text, law)
    if plan.has_episodes:
        columns["late return"] = lambda it: with_error(it.mean_return, it.mean_return_error)
    if plan.is_about_curve:
        columns[f"mean {_curve_word(plan)}"] = lambda it: with_error(
            it.curve_mean, it.curve_mean_error
        )
    rows = [
        (
            plan.label(row),
            *(text(point) for text in columns.values()),
            _mark(point) if shows_stability else "",
        )
        for row in plan.rows
        for eta in plan.etas
        if (point := results.point(row, eta))
    ]
    return ("", *columns, ""), rows


def row_table(results: Results) -> Table:
    """What each row comes to: its limit and slopes or, if a curve was asked for, that curve."""
    plan = results.plan
    if plan.is_about_curve:
        return _curve_table(results) if len(plan.etas) == 1 else _best_eta_table(results)
    header = ("", "limit of η", *(f"{law.title} slope ({law.power:g})" for law in LAWS))
    rows = [
        (plan.label(row), str(results.boundary(row)), *(str(results.fit(row, it)) for it in LAWS))
        for row in plan.rows
    ]
    width = len(header) if len(plan.etas) > 1 else 2
    return header[:width], [cells[:width] for cells in rows if set(cells[1:]) != {MISSING}]


def footnotes(results: Results) -> list[str]:
    if not _shows_stability(results):
        return []
    marks, notes = set(map(_mark, results.points)), []
    if _UNSETTLED_MARK in marks:
        notes.append(f"{_UNSETTLED_MARK} {UNSETTLED}, and is left out of the fits.")
    if _NOISY_MARK in marks:
        notes.append(f"{_NOISY_MARK} {NOISY}, and is left out of the fit.")
    if any(it.judged_seeds < it.seeds for it in results.points):
        notes.append("The verdicts of short runs are those of their first few seeds.")
    return [*notes, *results.notes]


def _curve_table(results: Results) -> Table:
    """The curve at some round times that every row has reached."""
    plan = results.plan
    curves = {plan.label(row): it.curve for row in plan.rows for it in results.along(row)}
    times = min((curve.at for curve in curves.values()), key=len, default=np.zeros(0))
    wanted = [it for it in ladder(0, 16) if len(times) and times[0] <= it < times[-1]]
    places = sorted({*np.searchsorted(times, wanted).tolist(), *range(len(times))[-1:]})
    places = evenly_chosen(places, _MOST_TIMES)
    header = (f"{_curve_word(plan)} at {plan.curve.unit}", *(count(times[it]) for it in places))
    return header, [
        (label, *(short(curve.mean[it]) for it in places)) for label, curve in curves.items()
    ]


def _best_eta_table(results: Results) -> Table:
    """An action's share has no best value, so it gets no rows."""
    plan = results.plan
    rows: list[Cells] = []
    sign = -1 if plan.curve.is_error else 1
    for row in plan.rows if plan.curve.is_error or plan.curve.is_return else ():
        if points := [it for it in results.along(row) if math.isfinite(it.curve_mean)]:
            best = max(points, key=lambda it: sign * it.curve_mean)
            mean = with_error(best.curve_mean, best.curve_mean_error)
            rows.append((plan.label(row), short(best.eta), mean))
    return ("", "best η", f"mean {_curve_word(plan)}"), rows


def _curve_word(plan: Plan) -> str:
    if plan.curve.is_return:
        return "return" if plan.has_episodes else "reward"
    return "error" if plan.curve.is_error else "share"


def _shows_stability(results: Results) -> bool:
    """The runs behind a learning curve are often too short to say anything about it."""
    return not results.plan.is_about_curve or any(point.settled for point in results.points)


def _law_text(law: PowerLaw, point: Point) -> str:
    return with_error(*point.of(law)[:2])


def _mark(point: Point) -> str:
    if not point.settled:
        return _UNSETTLED_MARK
    return _NOISY_MARK if not point.shift_resolved and math.isfinite(point.shift) else ""
