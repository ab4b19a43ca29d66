"""`sarsa-tui solve`: the exact solution and the predictions."""

from typing import Any

import click

from sarsa_tui.cli.help import Command
from sarsa_tui.cli.interrupting import Interruption
from sarsa_tui.cli.options import json_option, world_options


@click.command(cls=Command)
@click.argument("world")
@json_option
@world_options()
def solve(world: str, as_json: bool, **options: Any) -> None:
    """Print Q° and the predicted fluctuations. With --epsilon 0, Q° is the optimal Q*."""
    from sarsa_tui.analysis.exact import Exact
    from sarsa_tui.cli.progress import progress_bar
    from sarsa_tui.cli.tables import print_exact, print_json
    from sarsa_tui.learning.opening import open_world
    from sarsa_tui.theory.compute import compute_theory

    opened, settings = open_world(world, **options)
    with Interruption(), progress_bar() as show:
        exact = Exact(opened, settings, compute_theory(opened, settings, progress=show), 0)
    if as_json:
        print_json(exact)
    else:
        print_exact(exact)
