"""`sarsa-tui run`: learn without a screen, and print the report."""

from __future__ import annotations

import signal
import sys
from threading import Event
from typing import TYPE_CHECKING, Any

import click

from sarsa_tui.cli.options import json_option, option, world_options
from sarsa_tui.settings import Count

if TYPE_CHECKING:
    from sarsa_tui.learning.run import Run

_CHUNK = 1 << 22
_INTERRUPTED = 128 + signal.SIGINT


@click.command()
@click.argument("world")
@option("steps", Count(), "Steps to take; 1e7 and 10M work too.")
@option("episodes", Count(), "Episodes to finish.")
@json_option
@world_options()
def run(world: str, steps: int | None, episodes: int | None, as_json: bool, **options: Any) -> None:
    """Learn, and print the report. ctrl+c prints what there is so far."""
    if steps is None and episodes is None:
        raise click.UsageError("give --steps N or --episodes N")
    # Python would hold a ctrl+c back while numba compiles or scipy solves.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        from sarsa_tui import api
        from sarsa_tui.cli.tables import print_report

        learning = api.open_run(world, **options)
        interrupted = _learn(learning, steps, episodes)
        report = api.report(learning)
        if as_json:
            click.echo(api.to_json(report))
        else:
            print_report(report)
    finally:
        signal.signal(signal.SIGINT, usual)
    if interrupted:
        click.echo(f"Interrupted after {learning.steps:,} steps.", err=True)
        sys.exit(_INTERRUPTED)


def _learn(learning: Run, steps: int | None, episodes: int | None) -> bool:
    """Returns whether ctrl+c cut it short."""
    from sarsa_tui.cli.progress import progress_bar
    from sarsa_tui.learning.run import FOREVER

    learning.advance(0)
    interrupted, done = Event(), False
    before = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    end = learning.steps + (FOREVER if steps is None else steps)
    last_episode = learning.episodes + (episodes or 0)
    with progress_bar() as show:
        while not done and not interrupted.is_set():
            left = None if episodes is None else last_episode - learning.episodes
            done = learning.advance(min(end - learning.steps, _CHUNK), left)
            done |= learning.steps == end
            if episodes:
                show(episodes - last_episode + learning.episodes, episodes, "episodes")
            elif steps:
                show(steps - end + learning.steps, steps, "steps")
    signal.signal(signal.SIGINT, before)
    return not done
