"""`sarsa-tui run`: learn without a screen, and print the report."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable
from os.path import expanduser, realpath
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import click

from sarsa_tui.cli.interrupting import INTERRUPTED, ending_at_once
from sarsa_tui.cli.options import force_option, json_option, option, world_options
from sarsa_tui.files import refuse_to_overwrite
from sarsa_tui.settings import Count

if TYPE_CHECKING:
    from sarsa_tui.analysis.report import Report
    from sarsa_tui.learning.run import Run

_CHUNK = 1 << 22


@click.command()
@click.argument("world")
@option("steps", Count(), "Steps to take; 1e7 and 10M work too.")
@option("episodes", Count(), "Episodes to finish.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, with a row for each action.")
@click.option(
    "--save",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Save the run. Given as WORLD, the file resumes it.",
)
@force_option
@world_options()
def run(
    world: str,
    steps: int | None,
    episodes: int | None,
    as_json: bool,
    as_csv: bool,
    save: Path | None,
    force: bool,
    **options: Any,
) -> None:
    """Learn, and print the report. ctrl+c prints and saves what there is so far."""
    if steps is None and episodes is None:
        raise click.UsageError("give --steps N or --episodes N")
    if as_json and as_csv:
        raise click.UsageError("give --json or --csv, not both")
    with ending_at_once():
        from sarsa_tui import api

        if save:
            save = Path(expanduser(save))  # noqa: PTH111 (Path's would raise on ~draft)
            refuse_to_overwrite(save, force or _is_resumed(world, save))
        learning = api.open_run(world, **options)
        interrupted = _learn(learning, steps, episodes)
        try:
            if save:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
                api.save(learning, save)
        finally:  # a full disk should not cost the report too
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            _print(learning, api.to_json if as_json else api.to_csv if as_csv else None)
    if interrupted:
        click.echo(f"Interrupted after {learning.steps:,} steps.", err=True)
        sys.exit(INTERRUPTED)


def _is_resumed(world: str, save: Path) -> bool:
    from sarsa_tui.learning.opening import saved_run_file

    resumed = saved_run_file(world)
    return resumed is not None and realpath(resumed) == realpath(save)


def _print(learning: Run, as_text: Callable[[Report], str] | None) -> None:
    from sarsa_tui.api import report
    from sarsa_tui.cli.tables import print_report

    if as_text:
        click.echo(as_text(report(learning)).removesuffix("\n"))
    else:
        print_report(report(learning))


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
