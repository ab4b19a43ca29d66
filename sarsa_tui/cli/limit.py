"""`sarsa-tui limit`: measure the η below which each state, and the world, is stable."""

from pathlib import Path
from typing import Any

import click

from sarsa_tui.cli.help import Command
from sarsa_tui.cli.interrupting import Interruption
from sarsa_tui.cli.options import force_option, json_option, option, plot_option, world_options
from sarsa_tui.kinds import Count
from sarsa_tui.numbers import count
from sarsa_tui.progress import busy

_ROWS = 40


@click.command(cls=Command)
@click.argument("world")
@option("steps", Count(1), "The budget: the most steps to take in all. By default 1e9.")
@json_option
@plot_option("Draw each state's flip share against η")
@force_option
@world_options()
def limit(
    world: str, steps: int | None, as_json: bool, plot: Path | None, force: bool, **options: Any
) -> None:
    """Measure the η below which the policy is stable.

    The limit is that of a constant η and ε, so --eta, --q0 and the decays do not change it.
    ctrl+c prints what is known so far.
    """
    with Interruption() as interruption:
        from sarsa_tui.cli.progress import progress_bar
        from sarsa_tui.experiments.limit.search import open_search
        from sarsa_tui.notebook.pages import limit_page
        from sarsa_tui.plots.saving import check_target, write_figure

        if plot:
            check_target(plot, force)
        search = open_search(world, steps, **options)
        with busy("Preparing the step loop"):
            search.compile()  # while there is still nothing to keep
        interruption.defer(search.cancel)
        with progress_bar() as show:
            found = search.run(progress=show)
        try:  # the file first, since the terminal may be gone
            if plot:
                with interruption.shielded():
                    write_figure(found.plot(), plot, force)
        finally:
            click.echo(found.to_json() if as_json else limit_page(found, _ROWS, "--json").text())
    if not found.finished:
        interruption.exit_if_requested(f"after {count(found.steps)} steps")
