"""Reports as plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import click
import numpy as np

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.exact import Exact
from sarsa_tui.analysis.export import command_for
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES, Figure
from sarsa_tui.analysis.gaps import order
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.serialise import json_pieces, written
from sarsa_tui.analysis.withheld import Withheld
from sarsa_tui.notebook.page import Row as Row
from sarsa_tui.notebook.page import Table, aligned
from sarsa_tui.numbers import counted, fit, short
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.assume import still_assumed
from sarsa_tui.worlds.world import World

Column = tuple[str, Sequence[str] | np.ndarray, str]  # its heading, its cells, and < or > to align

_STATE_COLUMNS = ("verdict", "best", "lead", "dip", "off_share", "flips", "flip_cost")
_PAIR_COLUMNS = (
    "q", "mean", "mean_error", "exact", "sigma", "predicted_sigma", "update_rms", "visits"
)  # fmt: skip
_LINES_AT_A_TIME = 10_000


def print_table(header: Row, rows: Sequence[Row], align: str) -> None:
    """`align` has a < or a > for each column."""
    _print_lines(Table(header, rows, align).lines())


def print_json(report: Exact) -> None:
    for piece in json_pieces(report):
        click.echo(piece, nl=False, color=True)  # `color` spares a search for escape codes
    click.echo()


def print_origin(world: World, settings: Settings) -> None:
    """The world and the settings, and how the world was read."""
    click.secho(f"{world.title}   " + "  ".join(sentences.describe_settings(settings)), bold=True)
    size = f"{counted(world.n_states, 'state')}, {counted(world.n_pairs, 'pair')}"
    click.echo(f"Read as {world.about.format}: {size}.")
    for assumption in still_assumed(world, settings):
        click.echo(f"  {assumption}")


def print_report(report: Report) -> None:
    print_origin(report.world, report.settings)
    click.echo(sentences.describe_progress(report))
    click.secho("\n" + "\n".join(sentences.answer(report)), bold=True)
    click.echo(_limit_hint(report) + "\n")

    states = [STATE_FIGURES[key] for key in _STATE_COLUMNS]
    if (report.steps_to_verdicts > 0).any():
        states.append(STATE_FIGURES["steps_to_verdict"])
    _print_states(report, states)
    click.echo()
    pairs = [PAIR_FIGURES[key] for key in _PAIR_COLUMNS]
    _print_pairs(report, [], pairs)
    _print_notes(sentences.theory_notes(report))


def print_exact(exact: Exact) -> None:
    print_origin(exact.world, exact.settings)
    solutions = exact.theory.solutions if exact.theory else ()
    notes = sentences.theory_notes(exact)
    for which in range(len(solutions)):
        one = replace(exact, which=which)
        title = f"Solution {which + 1} of {len(solutions)}. " if len(solutions) > 1 else ""
        click.secho(f"\n{title}Value at the start: {short(one.start_value, 7)}\n", bold=True)
        states = [_precise(STATE_FIGURES["exact_value"]), STATE_FIGURES["exact_gap"]]
        predicted = [PAIR_FIGURES["predicted_sigma"], PAIR_FIGURES["predicted_shift"]]
        _print_pairs(one, states, [_precise(PAIR_FIGURES["exact"]), *predicted])
    if exact.theory and any(exact.theory.predictions):
        notes.append("The predictions hold only where no ranking flips, there or further on.")
    _print_notes([*notes, _limit_hint(exact)])


def _limit_hint(report: Exact) -> str:
    own = report.world.about.settings  # the limit depends on neither of these two
    command = command_for("limit", report.world, replace(report.settings, eta=own.eta, q0=own.q0))
    return f"To measure the η below which the states are stable: {command}"


def _precise(figure: Figure) -> Figure:
    return replace(figure, write=lambda value: fit(value, 14, 6))


def _print_states(report: Report, figures: list[Figure]) -> None:
    columns = {it.key: _column(report, it) for it in figures if _is_known(report, it)}
    misranked = report.misranked
    if misranked.any():
        heading, cells, align = columns["best"]
        columns["best"] = heading, cells + np.where(misranked, " ≠", "").astype(object), align
    _print_columns([("state", report.state_names, "<"), *columns.values()])
    notes = ["≠ marks a best action that is not the best one of Q°."] if misranked.any() else []
    _print_notes([*sentences.table_key(report), *notes])


def _print_pairs(report: Exact, state_figures: list[Figure], pair_figures: list[Figure]) -> None:
    """A row for each pair, the best of a state first. That row has the state's figures too."""
    world, ranked = report.world, order(report.world, report.ranked_by)

    def on_first_rows(heading: str, cells: Sequence[str] | np.ndarray, align: str) -> Column:
        spread = np.full(world.n_pairs, "", object)
        spread[world.first_pair[:-1]] = cells
        return heading, spread, align

    columns = [on_first_rows("state", report.state_names, "<")]
    columns += [on_first_rows(*_column(report, it)) for it in state_figures]
    columns.append(("action", report.action_names(ranked), "<"))
    shown = [it for it in pair_figures if _is_known(report, it)]
    for heading, cells, align in (_column(report, it) for it in shown):
        columns.append((heading, np.asarray(cells)[ranked], align))
    _print_columns(columns)
    reasons = {it for figure in shown for it in _flip_reasons(report, figure)}
    _print_notes([f"{it.word}: {it.reason}" for it in sorted(reasons)])


def _is_known(report: Exact, figure: Figure) -> bool:
    """Whether its column would have anything to say."""
    values = figure.of(report)
    return not figure.scale or not np.isnan(values).all() or bool(_flip_reasons(report, figure))


def _flip_reasons(report: Exact, figure: Figure) -> list[Withheld]:
    """The reasons for withholding this figure that the verdicts do not give away."""
    codes = np.unique(figure.withheld(report)) if figure.withheld else ()
    return [it for it in (Withheld.FLIPS_HERE, Withheld.FLIPS_AHEAD) if it in codes]


def _column(report: Exact, figure: Figure) -> Column:
    cells = written(figure.of(report), figure.format)
    for reason in _flip_reasons(report, figure):
        cells[report.world.to_pairs(figure.withheld(report) == reason)] = reason.word
    return figure.label, cells, ">" if figure.scale else "<"


def _print_notes(notes: list[str]) -> None:
    if notes:
        click.echo("\n" + "\n".join(notes))


def _print_columns(columns: list[Column]) -> None:
    _print_lines(aligned(([heading, *cells], align) for heading, cells, align in columns))


def _print_lines(lines: Iterator[str]) -> None:
    click.secho(next(lines), bold=True)
    while some := list(islice(lines, _LINES_AT_A_TIME)):
        click.echo("\n".join(some))
