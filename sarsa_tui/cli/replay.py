"""`sarsa-tui replay`: apply a rule to steps that were written down."""

from typing import Any

import click

from sarsa_tui.cli.help import Command
from sarsa_tui.cli.options import json_option, refuse_two_formats, world_options
from sarsa_tui.progress import busy

_ROWS = 1000


@click.command(cls=Command)
@click.argument("steps", metavar="STEPS.csv")
@click.option("--world", metavar="WORLD", help="Check the steps against it, and use its settings.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the table as CSV, which --q0 reads.")
@world_options()
def replay(steps: str, world: str | None, as_json: bool, as_csv: bool, **options: Any) -> None:
    """Apply a rule to given steps, and print each update.

    The file has the columns state, action, reward and next_state, and perhaps done, next_action,
    truncated, episode and eta. Without next_action, the next row's action is the next action.
    """
    refuse_two_formats(as_json, as_csv)
    from sarsa_tui.notebook.pages import replay_page
    from sarsa_tui.replaying.result import open_replay
    from sarsa_tui.replaying.writing import json_pieces, table_csv

    result = open_replay(steps, world, **options)
    with busy("Replaying"):
        result.run.advance(0)
    if as_json:
        for piece in json_pieces(result):
            click.echo(piece, nl=False, color=True)
        click.echo()
    elif as_csv:
        click.echo(table_csv(result), nl=False)
    else:
        click.echo(replay_page(result, _ROWS, "--json", "--csv").text())
