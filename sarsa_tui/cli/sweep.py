"""`sarsa-tui sweep`: many seeds over ranges of η and ε or β."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sarsa_tui.cli.interrupting import Interruption, warn
from sarsa_tui.cli.options import force_option, json_option, world_options
from sarsa_tui.errors import InputError

if TYPE_CHECKING:
    from sarsa_tui.experiments.sweep import Sweep

_RANGES = ("eta", "epsilon", "beta", "algorithm")


@click.command()
@click.argument("world")
@click.option(
    "--eta",
    "--alpha",
    multiple=True,
    metavar="X,…",
    help="Learning rates; by default a range around the critical η.",
)
@click.option("--epsilon", multiple=True, metavar="X,…", help="Chances to explore.")
@click.option("--beta", multiple=True, metavar="X,…", help="Inverse temperatures of softmax.")
@click.option(
    "--algorithm", multiple=True, metavar="NAME,…", help="sarsa, expected-sarsa, q-learning."
)
@click.option("--seeds", metavar="N", help="Runs for each point; by default 4.")
@click.option("--steps", metavar="N|N/eta", help="Steps in a run; by default they grow as 1/η.")
@click.option("--episodes", metavar="N", help="Episodes in a run.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option(
    "--plot", type=click.Path(path_type=Path, dir_okay=False), help="Draw a .png, .svg or .pdf."
)
@force_option
@click.option("--threads", metavar="N", help="By default one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@world_options(without=_RANGES)
def sweep(
    world: str, as_json: bool, as_csv: bool, plot: Path | None, force: bool, **options: Any
) -> None:
    """Map where the policy is stable. ctrl+c prints the finished points."""
    if as_json and as_csv:
        raise click.UsageError("give --json or --csv, not both")
    with Interruption() as interruption:
        from sarsa_tui.cli.sweep_tables import print_sweep
        from sarsa_tui.experiments import figures
        from sarsa_tui.experiments.sweep import open_sweep

        if plot:
            figures.check_target(plot, force)
        job = open_sweep(world, **options | {name: options[name] or None for name in _RANGES})
        failure, results = _run(job, interruption), job.results
        if failure and not results.points:
            raise failure
        try:  # the file first, since the terminal may be gone
            if plot and results.points:
                figures.write_figures(results, plot, force)
        finally:
            if as_json or as_csv:
                click.echo(results.to_json() if as_json else results.to_csv(), nl=as_json)
            else:
                print_sweep(results)
    how_far = f"after {len(results.points):,} of {len(job.plan.cells):,} points"
    if failure:
        warn(f"Stopped {how_far}.")
        raise failure
    if not results.complete:
        interruption.exit_if_requested(how_far)


def _run(job: Sweep, interruption: Interruption) -> InputError | None:
    """Returns what stopped it, so that the finished points can be printed first."""
    from sarsa_tui.cli.progress import progress_bar

    def on_news() -> None:
        interruption.defer(job.cancel)  # from now on there is something to keep
        show(int(job.work_done), job.plan.work, job.plan.work_unit)

    with progress_bar() as show:
        try:
            job.run(on_news)
        except InputError as failure:
            return failure
    return None
