"""`sarsa-tui solve`: the exact solution and the predictions."""

from typing import Any

import click

from sarsa_tui.cli.options import json_option, world_options


@click.command()
@click.argument("world")
@json_option
@world_options()
def solve(world: str, as_json: bool, **options: Any) -> None:
    """Print Q° and the predicted fluctuations. With --epsilon 0, Q° is the optimal Q*."""
    from sarsa_tui import api
    from sarsa_tui.cli.tables import print_exact

    exact = api.solve(world, **options)
    if as_json:
        click.echo(api.to_json(exact))
    else:
        print_exact(exact)
