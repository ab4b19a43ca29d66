"""`sarsa-tui run`: learn without a screen, and print the report."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable
from os.path import realpath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sarsa_tui.cli.help import Command
from sarsa_tui.cli.interrupting import Interruption, warn
from sarsa_tui.cli.options import (
    force_option,
    json_option,
    option,
    plot_option,
    refuse_two_formats,
    world_options,
)
from sarsa_tui.errors import InputError
from sarsa_tui.files import expanded, refuse_to_overwrite, stamp, write_or_rescue
from sarsa_tui.kinds import Choice, Count
from sarsa_tui.plots import FIGURES
from sarsa_tui.progress import busy

if TYPE_CHECKING:
    from sarsa_tui.analysis.report import Report
    from sarsa_tui.learning.run import Run

_FIRST_CALL = 1 << 10  # steps; a signal is noticed only between calls, and a step may be slow
_LONG_RUN_SECONDS = 1.0
_THEORY_SECONDS_AFTER_SIGNAL = 0.3


@click.command(cls=Command)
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
@click.option(
    "--log",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write each step and its update as CSV, which `replay` reads.",
)
@plot_option("Draw the policy, a state's Q over time, the gaps and the learning curve")
@option("figure", Choice(tuple(FIGURES)), "Draw only this one of the four.")
@click.option("--state", metavar="NAME", help="Whose Q to draw; by default the least stable one's.")
@force_option
@click.option(
    "--full-theory", is_flag=True, help="Compute Q° and the predictions, however long they take."
)
@world_options()
def run(
    world: str,
    steps: int | None,
    episodes: int | None,
    as_json: bool,
    as_csv: bool,
    save: Path | None,
    log: Path | None,
    plot: Path | None,
    figure: str | None,
    state: str | None,
    force: bool,
    full_theory: bool,
    **options: Any,
) -> None:
    """Learn, and print the report.

    It stops after --steps or --episodes, whichever comes first. ctrl+c stops it early, and it still
    prints and saves what there is.
    """
    if steps is None and episodes is None:
        raise click.UsageError("give --steps N or --episodes N")
    refuse_two_formats(as_json, as_csv)
    if not plot and (figure or state):
        raise click.UsageError("--figure and --state choose what is drawn: give --plot FILE too")
    save, log = save and expanded(save), log and expanded(log)
    targets = [realpath(path) for path in (save, log, plot) if path]
    if len(set(targets)) < len(targets):
        raise click.UsageError("two of --save, --log and --plot name the same file")
    with Interruption() as interruption:
        from sarsa_tui.learning.opening import open_run
        from sarsa_tui.plots.saving import check_target, write_figure

        if plot:
            check_target(plot, force)
        if log:
            refuse_to_overwrite(log, force)
        if save:
            resumed = stamp(save) if _is_resumed(world, save) else None
            refuse_to_overwrite(save, force or resumed is not None)
        learning = open_run(world, **options)
        if state:
            learning.world.state(state)  # refuses an unknown name before the long job
        with busy("Preparing the step loop"):
            learning.advance(0)  # compiles, while there is still nothing to keep
        interruption.defer()
        _learn(learning, steps, episodes, interruption)
        failed = False
        if save:
            with interruption.shielded():
                failed = not _save(learning, save, lambda: force or stamp(save) == resumed)
        report = _report(learning, full_theory, interruption)
        try:  # the file first, since the terminal may be gone
            if log:
                _write_log(learning, log, force)
            if plot:
                write_figure(report.plot(figure, state), plot, force)
        finally:
            _print(report, as_json, as_csv)
    interruption.exit_if_requested(f"after {learning.steps:,} steps")
    if failed:
        sys.exit(1)


def _is_resumed(world: str, save: Path) -> bool:
    from sarsa_tui.learning.opening import saved_run_file

    resumed = saved_run_file(world)
    return resumed is not None and realpath(resumed) == realpath(save)


def _learn(
    learning: Run, steps: int | None, episodes: int | None, interruption: Interruption
) -> None:
    from sarsa_tui.cli.progress import progress_bar
    from sarsa_tui.learning.pacing import call_sizes
    from sarsa_tui.learning.run import FOREVER
    from sarsa_tui.theory.compute import compute_theory

    end = learning.steps + (FOREVER if steps is None else steps)
    last_episode = learning.episodes + (episodes or 0)
    done, sizes, theory_due = False, call_sizes(_FIRST_CALL), time.monotonic() + _LONG_RUN_SECONDS
    with progress_bar() as show:
        while not done and not interruption.requested():
            left = None if episodes is None else last_episode - learning.episodes
            size = min(end - learning.steps, next(sizes))
            done = learning.advance(size, left) or learning.steps == end
            if episodes:
                show(episodes - last_episode + learning.episodes, episodes, "episodes")
            elif steps:
                show(steps - end + learning.steps, steps, "steps")
            if time.monotonic() > theory_due and not done:
                # The theory is remembered, so the report after a ctrl+c will not wait for it.
                world, settings, theory_due = learning.world, learning.settings, math.inf
                compute_theory(world, settings, steps=0, cancelled=interruption.requested)


def _save(learning: Run, path: Path, may_overwrite: Callable[[], bool]) -> bool:
    """Returns whether it got this name. If not, it says where the run went."""
    from sarsa_tui.learning.saving import packed

    content = packed(learning)
    try:
        write_or_rescue(path, content, may_overwrite())
    except InputError as failure:  # it should not cost the report too
        warn(f"Error: {failure}")
        return False
    return True


def _write_log(learning: Run, path: Path, force: bool) -> None:
    from sarsa_tui.cli.progress import progress_bar
    from sarsa_tui.replaying.step_log import step_log

    with progress_bar() as show:
        log = step_log(learning, str(path), show)
    write_or_rescue(path, log.csv, force)
    warn(log.note)


def _report(learning: Run, full_theory: bool, interruption: Interruption) -> Report:
    from sarsa_tui.analysis.report import make_report
    from sarsa_tui.cli.progress import progress_bar
    from sarsa_tui.theory.compute import compute_theory

    world, settings = learning.world, learning.settings
    if interruption.requested():
        due = time.monotonic() + _THEORY_SECONDS_AFTER_SIGNAL
        theory = compute_theory(world, settings, steps=0, cancelled=lambda: time.monotonic() > due)
        return make_report(learning, theory)
    with progress_bar() as show:
        steps = None if full_theory else learning.steps
        theory = compute_theory(
            world, settings, steps=steps, progress=show, cancelled=interruption.requested
        )
    return make_report(learning, theory)


def _print(report: Report, as_json: bool, as_csv: bool) -> None:
    from sarsa_tui.analysis.export import to_csv
    from sarsa_tui.cli.tables import print_json, print_report

    if as_json:
        print_json(report)
    elif as_csv:
        with busy("Making the CSV table"):
            text = to_csv(report)
        click.echo(text, nl=False)
    else:
        print_report(report)
