"""The option that asks a command for a figure."""

import click

from sarsa_tui.cli.options import Decorator
from sarsa_tui.files import expanded


def plot_option(what: str) -> Decorator:
    return click.option(
        "--plot",
        metavar="FILE",
        type=click.Path(dir_okay=False),
        help=f"{what}, as .png, .svg or .pdf.",
        callback=lambda _, __, name: name and expanded(name),
    )
