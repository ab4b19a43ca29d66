"""The Python API. A source is a bundled name, a path, "gym:ID", a Gymnasium environment or (P, R).

Long calls show their progress. If one is interrupted, `interrupted()` returns what it had done.
"""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import fill
from typing import Any, TypeVar

from sarsa_tui.analysis import export, serialise
from sarsa_tui.analysis.exact import Exact
from sarsa_tui.analysis.report import Report
from sarsa_tui.errors import InputError
from sarsa_tui.experiments.limit.result import Limit
from sarsa_tui.experiments.limit.search import open_search
from sarsa_tui.experiments.results import Results
from sarsa_tui.experiments.sweep import open_sweep
from sarsa_tui.files import expanded, write_atomically
from sarsa_tui.learning import opening, saving
from sarsa_tui.learning.run import Run
from sarsa_tui.notebook.reporting import report_of, require
from sarsa_tui.progress import progress_line
from sarsa_tui.replaying import writing
from sarsa_tui.replaying.result import Replay, open_replay
from sarsa_tui.replaying.step_log import step_log
from sarsa_tui.settings import DECLARATIONS, Settings
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.worlds.load import load_world
from sarsa_tui.worlds.options import READING
from sarsa_tui.worlds.world import World

__all__ = [
    "Exact",
    "InputError",
    "Limit",
    "Replay",
    "Report",
    "Results",
    "Run",
    "Settings",
    "World",
    "interrupted",
    "limit",
    "load_world",
    "open_run",
    "replay",
    "report",
    "run",
    "save",
    "save_log",
    "solve",
    "sweep",
    "to_csv",
    "to_json",
]  # fmt: skip

Function = TypeVar("Function", bound=Callable[..., Any])

_unfinished: list[Run | Limit | Results] = []  # of the latest call that was interrupted


def _takes_settings(function: Function) -> Function:
    """Spells **options out from the declarations, for help() and for completion."""
    declared, signature = DECLARATIONS | READING, inspect.signature(function)
    *own, _ = signature.parameters.values()
    named = [inspect.Parameter(it, inspect.Parameter.KEYWORD_ONLY, default=None) for it in declared]
    function.__signature__ = signature.replace(parameters=own + named)  # type: ignore[attr-defined]
    lines = (
        fill(f"{name:<14}{it.help}", 92, initial_indent="  ", subsequent_indent=" " * 16)
        for name, it in declared.items()
    )
    heading = "A setting that is not given is the one that the world suggests, or the default."
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", heading, *lines])
    return function


@_takes_settings
def open_run(source: Any, **options: Any) -> Run:
    """A run to step at will: a new one, or a saved one for which the settings are a change."""
    return opening.open_run(source, **options)


@_takes_settings
def run(
    source: Any,
    *,
    steps: float | None = None,
    episodes: float | None = None,
    full_theory: bool = False,
    **options: Any,
) -> Report:
    """Learn until the steps or the episodes are done, whichever comes first, and report."""
    learning = open_run(source, **options)
    with _keeping(lambda: learning):
        learning.advance(steps, episodes)
        return report(learning, full_theory)


def report(learning: Run, full_theory: bool = False) -> Report:
    """The report of a run as it stands. The run can go on.

    Theory that would take much longer than the run did is left out, unless `full_theory` is true.
    """
    return report_of(learning, full_theory)


@_takes_settings
def solve(source: Any, **options: Any) -> Exact:
    """The exact solution and the predictions. Nothing is simulated."""
    world, settings = opening.open_world(source, **options)
    with progress_line() as show:
        return Exact(world, settings, compute_theory(world, settings, progress=show), 0)


@_takes_settings
def limit(source: Any, *, steps: float | None = None, **options: Any) -> Limit:
    """Measure the η below which each state, and the world, is stable.

    `steps` is the budget, by default 1e9. eta, q0 and the decays do not change the limit.
    """
    search = open_search(source, steps, **options)
    with _keeping(lambda: search.limit), progress_line() as show:
        return search.run(progress=show)


@_takes_settings
def sweep(
    source: Any,
    *,
    seeds: int | None = None,
    steps: float | str | None = None,
    episodes: float | None = None,
    curve: str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Results:
    """Many seeds for each combination of settings.

    eta, algorithm and the parameters of rules and policies may be lists. `steps` may be text such
    as "4e4/eta". `curve` is "return", "error" or "STATE:ACTION". `scheduler` is a Dask cluster's.
    """
    lengths = {"seeds": seeds, "steps": steps, "episodes": episodes}
    job = open_sweep(source, curve=curve, threads=threads, scheduler=scheduler, **lengths | options)
    with _keeping(lambda: job.results), progress_line() as show:
        return job.run(lambda: show(int(job.work_done), job.plan.work, job.plan.work_unit))


@_takes_settings
def replay(steps: str | os.PathLike[str], *, world: Any = None, **options: Any) -> Replay:
    """Apply the rule to the steps in a CSV file. A world checks them, and suggests settings.

    The columns are state, action, reward and next_state, and perhaps done and next_action.
    """
    result = open_replay(steps, world, **options)
    result.run.advance(0)  # so that the work is done by this call, not by the first look at it
    return result


def interrupted() -> Run | Limit | Results:
    """What the latest interrupted call had done: a run that can go on, a limit or a sweep."""
    if not _unfinished:
        raise InputError("no call of run, limit or sweep has been interrupted")
    return _unfinished[0]


@contextmanager
def _keeping(so_far: Callable[[], Run | Limit | Results]) -> Iterator[None]:
    """The interrupt goes on, so that a script cannot take a part for the whole result."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        _unfinished[:] = [so_far()]
        interrupt.add_note("sarsa_tui.interrupted() returns what was done so far.")
        raise


def save(run: Run, path: str | os.PathLike[str]) -> None:
    """Write the run to a file, which `open_run` resumes. A file of that name is replaced."""
    require(run, Run, "save takes a run, such as report.run")
    require(path, (str, os.PathLike), "save takes the name of a file")
    saving.save(run, os.fspath(path))


def save_log(run: Run, path: str | os.PathLike[str]) -> str:
    """Write the run's steps as CSV. Returns a sentence that says how to replay them."""
    require(run, Run, "save_log takes a run, such as report.run")
    require(path, (str, os.PathLike), "save_log takes the name of a file")
    with progress_line() as show:
        log = step_log(run, os.fspath(path), show)
    write_atomically(expanded(os.fspath(path)), log.csv)
    return log.note


def to_json(report: Exact | Limit | Results | Replay) -> str:
    """A report, a solution, a limit, a sweep or a replay, as --json prints it."""
    require(report, (Exact, Limit, Results, Replay), "to_json takes a result, such as report(run)")
    if isinstance(report, Replay):
        return "".join(writing.json_pieces(report))
    return serialise.to_json(report) if isinstance(report, Exact) else report.to_json()


def to_csv(report: Exact | Results | Replay) -> str:
    """A report, a solution, a sweep or a replay, as --csv prints it."""
    if isinstance(report, Replay):
        return writing.table_csv(report)
    return report.to_csv() if isinstance(report, Results) else export.to_csv(report)
