"""Reports as text: the answer first, then tables of the declared figures."""

from collections.abc import Sequence
from dataclasses import replace

import click
import numpy as np

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.command_lines import command_for
from sarsa_tui.analysis.exact import Exact
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES, Figure
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.serialise import json_pieces
from sarsa_tui.analysis.withheld import Withheld
from sarsa_tui.arrays import Ints
from sarsa_tui.notebook.page import Row, Table
from sarsa_tui.numbers import counted, fit, short
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.assume import still_assumed
from sarsa_tui.worlds.world import World

_STATE_COLUMNS = ("verdict", "best", "lead", "dip", "off_share", "flips", "flip_cost")
_PAIR_COLUMNS = (
    "q", "mean", "mean_error", "exact", "sigma", "predicted_sigma", "update_rms", "visits"
)  # fmt: skip
_MOST_STATES, _SAMPLE_OF_STATES = 2000, 40  # a table that would be longer shows only a few
# The reasons for withholding a figure that a state's verdict does not give away.
_EXPLAINED = (Withheld.FLIPS_HERE, Withheld.FLIPS_AHEAD)


def print_table(header: Row, rows: Sequence[Row], align: str) -> None:
    """`align` has a < or a > for each column."""
    first, *others = Table(header, rows, align).lines()
    click.secho(first, bold=True)
    click.echo("\n".join(others))


def print_heading(world: World, settings: Settings) -> None:
    """The world and the settings, and how the world was read."""
    click.secho(f"{world.title}   " + "  ".join(sentences.describe_settings(settings)), bold=True)
    size = f"{counted(world.n_states, 'state')}, {counted(world.n_pairs, 'pair')}"
    click.echo(f"Read as {world.about.format}: {size}.")
    for assumption in still_assumed(world, settings):
        click.echo(f"  {assumption}")


def print_json(report: Exact) -> None:
    for piece in json_pieces(report):
        click.echo(piece, nl=False, color=True)  # `color` spares a search for escape codes
    click.echo()


def print_report(report: Report) -> None:
    print_heading(report.world, report.settings)
    click.echo(sentences.describe_progress(report) + "\n")
    click.secho("\n".join(sentences.answer(report)), bold=True)
    click.echo("\n".join([*_limit_hint(report), ""]))

    states: Ints = np.arange(report.world.n_states)
    if len(states) > _MOST_STATES:
        states = sentences.worst_first(report, states)[:_SAMPLE_OF_STATES]
    if report.measured.steps:
        _print_states(report, states)
        click.echo()
    notes = _print_pairs(report, states, [], [PAIR_FIGURES[key] for key in _PAIR_COLUMNS])
    _print_notes([*notes, *sentences.theory_notes(report)])


def print_exact(exact: Exact) -> None:
    def precise(figure: Figure) -> Figure:
        return replace(figure, write=lambda value: fit(value, 14, 6))

    print_heading(exact.world, exact.settings)
    size, solutions = exact.world.n_states, exact.theory.solutions if exact.theory else ()
    states = np.arange(size if size <= _MOST_STATES else _SAMPLE_OF_STATES)
    of_states = [precise(STATE_FIGURES["exact_value"]), STATE_FIGURES["exact_gap"]]
    predicted = [PAIR_FIGURES["predicted_sigma"], PAIR_FIGURES["predicted_shift"]]
    notes = sentences.theory_notes(exact)
    for which in range(len(solutions)):
        one = replace(exact, which=which)
        title = f"Solution {which + 1} of {len(solutions)}. " if len(solutions) > 1 else ""
        click.secho(f"\n{title}Value at the start: {short(one.start_value, 7)}\n", bold=True)
        notes += _print_pairs(one, states, of_states, [precise(PAIR_FIGURES["exact"]), *predicted])
        notes += sentences.theory_notes(one)
    if exact.theory and any(exact.theory.predictions):
        notes.append("The predictions hold only where no ranking flips, there or further on.")
    _print_notes([*dict.fromkeys(notes), *_limit_hint(exact)])


def _limit_hint(report: Exact) -> list[str]:
    """Nothing where no action could overtake another, or where no value can settle."""
    world = report.world
    if world.n_pairs == world.n_states or report.never_settles.all():
        return []
    own = world.about.settings  # these do not change the limit
    settings = replace(report.settings, eta=own.eta, eta_decay=own.eta_decay, q0=own.q0)
    command = command_for("limit", world, settings)
    return [f"To measure the η below which each state is stable: {command}"]


def _print_states(report: Report, states: Ints) -> None:
    figures = [STATE_FIGURES[key] for key in _STATE_COLUMNS]
    if (report.steps_to_verdicts > 0).any():
        figures.append(STATE_FIGURES["steps_to_verdict"])
    columns = _columns(report, figures, states)
    notes = sentences.table_key(report)
    if marked := np.flatnonzero(report.misranked[states]).tolist():
        notes.append("≠ marks a best action that is not the best one of Q°.")
        for row in marked:
            columns[STATE_FIGURES["best"]][row] += " ≠"
    names = [report.world.state_names[state] for state in states]
    rows = list(zip(names, *columns.values(), strict=True))
    print_table(("state", *(it.label for it in columns)), rows, "<" + _alignment(columns))
    _print_notes(notes)


def _print_pairs(
    report: Exact, states: Ints, state_figures: list[Figure], pair_figures: list[Figure]
) -> list[str]:
    """A row for each pair, and the state's own figures beside its best. Returns its footnotes."""
    world, rankings = report.world, [report.ranked(state) for state in states]
    of_states = _columns(report, state_figures, states)
    of_pairs = _columns(report, pair_figures, np.concatenate(rankings))
    openings: list[Row] = []
    for row, (state, pairs) in enumerate(zip(states, rankings, strict=True)):
        own = [world.state_names[state], *(cells[row] for cells in of_states.values())]
        for pair in pairs:
            openings.append((*own, world.action_name(pair)))
            own = [""] * len(own)
    rows = [(*start, *cells) for start, *cells in zip(openings, *of_pairs.values(), strict=True)]
    header = ("state", *(it.label for it in of_states), "action", *(it.label for it in of_pairs))
    print_table(header, rows, f"<{_alignment(of_states)}<{_alignment(of_pairs)}")

    cells = {cell for column in of_pairs.values() for cell in column}
    notes = [f"{it.word}: {it.reason}" for it in _EXPLAINED if it.word in cells]
    if left_out := world.n_states - len(states):
        notes.append(f"{left_out:,} more states are not listed: --json gives them all.")
    return notes


def _columns(report: Exact, figures: list[Figure], indices: Ints) -> dict[Figure, list[str]]:
    """The cells of these states or pairs, for each figure that has anything to say."""

    def cell(figure: Figure, index: int) -> str:
        reason = figure.why_missing(report, index)
        return reason.word if reason in _EXPLAINED else figure.text(report, index)

    columns = {figure: [cell(figure, index) for index in indices.tolist()] for figure in figures}
    return {it: cells for it, cells in columns.items() if set(cells) != {it.format(None)}}


def _alignment(columns: dict[Figure, list[str]]) -> str:
    return "".join(">" if figure.scale else "<" for figure in columns)


def _print_notes(notes: list[str]) -> None:
    if notes:
        click.echo("\n" + "\n".join(notes))
