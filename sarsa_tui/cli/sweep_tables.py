"""A sweep as plain tables."""

import math

import click

from sarsa_tui.cli.tables import Row, print_table
from sarsa_tui.experiments.plan import Cell
from sarsa_tui.experiments.points import LAWS, Point
from sarsa_tui.experiments.results import Results
from sarsa_tui.experiments.words import NOISY, UNSETTLED, share, with_error
from sarsa_tui.numbers import count, short, small
from sarsa_tui.worlds.assume import still_assumed


def print_sweep(results: Results) -> None:
    plan = results.plan
    click.secho(f"{plan.world.title}   γ {short(plan.settings.gamma, 6)}", bold=True)
    for assumption in still_assumed(plan.world, plan.settings):
        click.echo(f"  {assumption}")
    click.echo(f"Each point is the mean of {plan.describe()}, ± its standard error.\n")
    header = ("", "η", "steps", "stable", *(law.title for law in LAWS), "return", "")
    cells = [cell for cell in plan.cells if cell in results.finished]
    rows = [(plan.label(it.line), *_figures(it, results.finished[it])) for it in cells]
    print_table(header, rows, "<>>>>>>><")
    marks = "".join(row[-1] for row in rows)
    if "…" in marks:
        click.echo(f"… {UNSETTLED}: it needs longer runs, and is left out of the fits.")
    if "~" in marks:
        click.echo(f"~ {NOISY}, and is left out of the fit.")

    laws = LAWS if len(plan.etas) > 1 else ()
    header = ("", "critical η", *(f"{law.title} slope ({law.power:g})" for law in laws))
    fits = [
        (plan.label(it), small(results.critical_eta(it)), *(str(results.fit(it, w)) for w in laws))
        for it in plan.lines
    ]
    click.echo()
    print_table(header, fits, "<" + ">" * (len(header) - 1))
    notes = (it.solution_note or it.prediction_note for it in results.theories.values())
    for note in dict.fromkeys(filter(None, notes)):
        click.echo(note)


def _figures(cell: Cell, point: Point) -> Row:
    is_noisy = not point.shift_resolved and math.isfinite(point.shift)
    return (
        short(cell.eta),
        count(point.steps),
        share(point.stable_share),
        *(with_error(*point.of(law)[:2]) for law in LAWS),
        with_error(point.mean_return, point.mean_return_error),
        "…" if not point.settled else "~" * is_noisy,
    )
