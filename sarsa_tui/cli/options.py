"""Options that the commands share, made from the declarations of the settings."""

from collections.abc import Callable, Collection
from typing import Any

import click

from sarsa_tui.settings import ALIASES, DECLARATIONS, Choice, Count, Kind, Name, Number, parse

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_LOADING: dict[str, tuple[Kind, str]] = {
    "format": (Name(), "The file's format, if it is not recognised by its content."),
    "slip": (Number(0, 1), "In a grid, the chance to move sideways."),
    "step_reward": (Number(), "In a grid, the reward of every step."),
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option("--force", is_flag=True, help="Overwrite a file that exists.")


def option(name: str, kind: Kind, help: str, **more: Any) -> Decorator:
    flag = "--" + name.replace("_", "-")
    aliases = [f"--{alias}" for alias, meant in ALIASES.items() if meant == name]
    metavar = {Count: "N", Number: "X"}.get(type(kind), "NAME")
    return click.option(
        flag,
        *aliases,
        name,
        help=help,
        metavar="|".join(kind.words) if isinstance(kind, Choice) else metavar,
        callback=lambda _, __, value: None if value is None else parse(flag, kind, value),
        **more,
    )


def world_options(without: Collection[str] = ()) -> Decorator:
    """The settings, which override the world's suggestions, and what a file may lack."""
    declared = {name: (it.kind, it.help) for name, it in DECLARATIONS.items()} | _LOADING

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name, (kind, help) in reversed(declared.items()):
            if name not in without:
                command = option(name, kind, help)(command)
        return command

    return decorate
