"""Options that the commands share, made from the declarations of the settings."""

from collections.abc import Callable, Collection
from typing import Any

import click

from sarsa_tui.files import expanded
from sarsa_tui.kinds import Choice, Count, FirstTable, Kind, Number, parse
from sarsa_tui.settings import DECLARATIONS, flags_of
from sarsa_tui.worlds.options import READING, FileName, Legend

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_METAVARS = {
    FirstTable: "X|exact|FILE",
    Count: "N",
    Number: "X",
    Legend: "SYMBOL=MEANING,…",
    FileName: "FILE",
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option("--force", is_flag=True, help="Overwrite a file that exists.")


def refuse_two_formats(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise click.UsageError("give --json or --csv, not both")


def option(name: str, kind: Kind, help: str, **more: Any) -> Decorator:
    flags = flags_of(name)
    return click.option(
        *flags,
        name,
        help=help,
        metavar=_metavar(kind),
        callback=lambda _, __, value: None if value is None else parse(flags[0], kind, value),
        **more,
    )


def _metavar(kind: Kind) -> str:
    return "|".join(kind.words) if isinstance(kind, Choice) else _METAVARS.get(type(kind), "NAME")


def world_options(without: Collection[str] = ()) -> Decorator:
    """The settings, which override the world's suggestions, and the reading options."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name, declared in reversed((DECLARATIONS | READING).items()):
            if name not in without:
                command = option(name, declared.kind, declared.help)(command)
        return command

    return decorate


def plot_option(what: str) -> Decorator:
    return click.option(
        "--plot",
        metavar="FILE",
        type=click.Path(dir_okay=False),
        help=f"{what}, as .png, .svg or .pdf.",
        callback=lambda _, __, name: name and expanded(name),
    )
