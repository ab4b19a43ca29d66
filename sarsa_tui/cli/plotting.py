"""The option that asks a command for a figure."""

from os.path import expanduser
from pathlib import Path

import click

from sarsa_tui.cli.options import Decorator


def plot_option(what: str) -> Decorator:
    return click.option(
        "--plot",
        metavar="FILE",
        type=click.Path(dir_okay=False),
        help=f"{what}, as .png, .svg or .pdf.",
        # Path.expanduser would raise on a name such as ~draft.png.
        callback=lambda _, __, name: name and Path(expanduser(name)),  # noqa: PTH111
    )
