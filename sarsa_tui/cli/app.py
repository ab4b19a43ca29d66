"""`sarsa-tui [WORLD]` and `sarsa-tui tour`: the app."""

import gc
import sys
from pathlib import Path
from typing import Any

import click

from sarsa_tui.cli.help import Command
from sarsa_tui.cli.options import option, world_options
from sarsa_tui.errors import InputError
from sarsa_tui.kinds import Count
from sarsa_tui.worlds.bundled import DEFAULT_WORLD


@click.command(cls=Command)
@click.argument("world", required=False)
@option("steps", Count(), "Make this many steps first, such as 1e6.")
@click.option("--view", default="", metavar="NAME", help="The view, or a page of the Bellman view.")
@click.option("--state", default="", metavar="NAME", help="The state to select.")
@click.option("--action", default="", metavar="NAME", help="The action to select in that state.")
@click.option("--replay", metavar="STEPS.csv", help="Step through the steps of this file.")
@world_options()
def app(
    world: str | None, steps: int | None, view: str, state: str, action: str, replay: str | None,
    **options: Any,
) -> None:  # fmt: skip
    """Open the app (the default)."""
    gc.disable()  # imports make no garbage, and are quicker without
    from sarsa_tui.learning.opening import open_run
    from sarsa_tui.tui.app import SarsaApp
    from sarsa_tui.tui.launch import launch
    from sarsa_tui.tui.messages import Do
    from sarsa_tui.tui.views import find_place

    gc.freeze()
    gc.enable()
    if replay:
        from sarsa_tui.replaying.result import open_replay

        opened = open_replay(replay, world, **options)
        run, opening = opened.start.copy(), [Do("start_replay", opened)]
    else:
        run, opening = open_run(DEFAULT_WORLD if world is None else world, **options), []
    opening.append(Do("arrange", find_place(run.world, view, state, action)))
    if steps:
        opening.append(Do("steps", steps))
    require_terminal()
    launch(SarsaApp(run, opening))


@click.command(cls=Command)
@click.argument("lessons", nargs=-1, type=click.Path(path_type=Path))
def tour(lessons: tuple[Path, ...]) -> None:
    """Take the guided tour, or play your own lesson files."""
    from sarsa_tui.learning.opening import open_run
    from sarsa_tui.tui.app import SarsaApp
    from sarsa_tui.tui.launch import launch
    from sarsa_tui.tui.lesson import read_lesson
    from sarsa_tui.tui.messages import Do

    own = [read_lesson(path) for path in lessons]
    require_terminal()
    launch(SarsaApp(open_run(DEFAULT_WORLD), [Do("mode", "Tour", own)]))


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the app needs a terminal; use `sarsa-tui run WORLD --steps N` instead")
