"""`sarsa-tui sweep`: many seeds over ranges of η and other settings."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sarsa_tui.cli.help import Command
from sarsa_tui.cli.interrupting import Interruption, warn
from sarsa_tui.cli.options import (
    force_option,
    json_option,
    plot_option,
    refuse_two_formats,
    world_options,
)
from sarsa_tui.errors import InputError
from sarsa_tui.experiments import SWEPT
from sarsa_tui.kinds import Choice
from sarsa_tui.settings import DECLARATIONS

if TYPE_CHECKING:
    from sarsa_tui.experiments.results import Results
    from sarsa_tui.experiments.sweep import Sweep

_FLAGS = {"eta": ["--eta", "--alpha"], "lam": ["--lambda"]}


def _range_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name in reversed(SWEPT):
        declared = DECLARATIONS[name]
        help = declared.help
        if isinstance(declared.kind, Choice):
            help += f" Any of {', '.join(declared.kind.words)}."
        metavar = "NAME,…" if isinstance(declared.kind, Choice) else "X,…"
        flags = _FLAGS.get(name, ["--" + name.replace("_", "-")])
        command = click.option(*flags, name, multiple=True, metavar=metavar, help=help)(command)
    return command


@click.command(cls=Command)
@click.argument("world")
@_range_options
@click.option("--seeds", metavar="N", help="Runs for each point; by default 4.")
@click.option("--steps", metavar="N|N/eta", help="Steps in a run; by default they grow as 1/η.")
@click.option("--episodes", metavar="N", help="Episodes in a run.")
@click.option(
    "--curve",
    metavar="return|error|STATE:ACTION",
    help="What to follow over time: the return, the error of Q, or an action's share.",
)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@plot_option("Draw the map or the curves")
@force_option
@click.option("--threads", metavar="N", help="By default one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@world_options(without=SWEPT)
def sweep(
    world: str, as_json: bool, as_csv: bool, plot: Path | None, force: bool, **options: Any
) -> None:
    """Map where the policy is stable, or compare learning curves.

    Without --eta it takes a range around the measured limit. ctrl+c prints the finished points.
    """
    refuse_two_formats(as_json, as_csv)
    with Interruption() as interruption:
        from sarsa_tui.experiments.sweep import open_sweep
        from sarsa_tui.plots.saving import check_target, write_figure

        if plot:
            check_target(plot, force)
        job = open_sweep(world, **options | {name: options[name] or None for name in SWEPT})
        failure, results = _run(job, interruption), job.results
        if failure and not results.points:
            raise failure
        try:  # the file first, since the terminal may be gone
            if plot and results.points:
                with interruption.shielded():
                    write_figure(results.plot(), plot, force)
        finally:
            if as_json or as_csv:
                click.echo(results.to_json() if as_json else results.to_csv(), nl=as_json)
            else:
                _print(results)
    how_far = f"after {len(results.points):,} of {job.plan.size:,} points"
    if failure:
        warn(f"Stopped {how_far}.")
        raise failure
    if not results.complete:
        interruption.exit_if_requested(how_far)


def _run(job: Sweep, interruption: Interruption) -> InputError | None:
    """Returns what stopped it, so that the finished points can be printed first."""
    from sarsa_tui.cli.progress import progress_bar

    def on_progress() -> None:
        interruption.defer(job.cancel)  # from now on there is something to keep
        show(int(job.work_done), job.plan.work, job.plan.work_unit)

    with progress_bar() as show:
        try:
            job.run(on_progress)
        except InputError as failure:
            return failure
    return None


def _print(results: Results) -> None:
    from sarsa_tui.cli.tables import print_table
    from sarsa_tui.experiments import tables
    from sarsa_tui.worlds.assume import still_assumed

    plan = results.plan
    click.secho(tables.heading(plan), bold=True)
    for assumption in still_assumed(plan.world, plan.settings):
        click.echo(f"  {assumption}")
    click.echo(f"Each point is the mean of {plan.describe()}, ± its standard error.")
    for header, rows in (tables.row_table(results), tables.point_table(results)):
        if rows:
            click.echo()
            print_table(header, rows, "<" + ">" * (len(header) - 1))
    for note in tables.footnotes(results):
        click.echo(note)
