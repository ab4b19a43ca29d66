"""`sarsa-tui worlds`, `new` and `convert`."""

import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sarsa_tui.cli.help import Command
from sarsa_tui.cli.options import force_option, world_options
from sarsa_tui.errors import InputError
from sarsa_tui.progress import busy


@click.command(cls=Command)
def worlds() -> None:
    """List the bundled worlds."""
    from sarsa_tui.cli.tables import print_table
    from sarsa_tui.worlds.bundled import bundled_worlds
    from sarsa_tui.worlds.load import load_world

    loaded = map(load_world, bundled_worlds())
    rows = [(it.about.name, str(it.n_states), it.about.description) for it in loaded]
    print_table(("world", "states", "about"), rows, "<><")


@click.command(cls=Command)
@click.argument("target", metavar="FILE", type=click.Path(path_type=Path))
def new(target: Path) -> None:
    """Write a short, commented world to start from."""
    from sarsa_tui.files import write_atomically
    from sarsa_tui.worlds.bundled import TEMPLATE

    if os.path.lexists(target := target if target.suffix else Path(f"{target}.toml")):
        raise InputError(f"{target} exists; choose another name")
    write_atomically(target, TEMPLATE.read_text(encoding="utf-8"), overwrite=False)
    name = click.format_filename(target)
    click.echo(f"Wrote {name}. Edit it, and open it with: sarsa-tui {shlex.quote(name)}")


@click.command(cls=Command)
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT.toml", type=click.Path(path_type=Path))
@force_option
@world_options()
def convert(source: str, target: Path, force: bool, **options: Any) -> None:
    """Write any world as an editable TOML file."""
    from sarsa_tui.cli.tables import print_heading
    from sarsa_tui.files import refuse_to_overwrite, write_atomically
    from sarsa_tui.learning.opening import open_world
    from sarsa_tui.worlds.write import to_toml

    if target.suffix.lower() != ".toml":
        raise click.UsageError("convert writes TOML, so OUT must end in .toml")
    refuse_to_overwrite(target, force)
    world, settings = open_world(source, **options)
    with busy("Writing the world"):
        text = to_toml(replace(world, about=replace(world.about, settings=settings)), target.parent)
    write_atomically(target, text, overwrite=force)
    print_heading(world, settings)
    click.echo(f"Wrote {click.format_filename(target)}")
