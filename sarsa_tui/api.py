"""The Python API. A source is a bundled name, a path, "gym:ID", a Gymnasium environment or (P, R).

Options are the settings (eta, epsilon, beta, gamma, seed, …) and format, slip and step_reward.
"""

from typing import Any

from sarsa_tui.analysis.exact import Exact, full_theory
from sarsa_tui.analysis.export import to_csv
from sarsa_tui.analysis.report import Report, make_report
from sarsa_tui.analysis.serialise import to_json
from sarsa_tui.errors import InputError
from sarsa_tui.experiments.results import Results
from sarsa_tui.experiments.sweep import open_sweep
from sarsa_tui.learning.opening import open_run, open_world
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.saving import save
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.load import load_world

__all__ = [
    "InputError", "Report", "Run", "Settings", "load_world", "open_run", "report", "run", "save",
    "solve", "sweep", "to_csv", "to_json",
]  # fmt: skip


def run(
    source: Any, *, steps: float | None = None, episodes: float | None = None, **options: Any
) -> Report:
    """Learn until the steps or the episodes are done, whichever comes first."""
    learning = open_run(source, **options)
    learning.advance(steps, episodes)
    return report(learning)


def report(learning: Run) -> Report:
    """The report of a run as it stands. The run can go on."""
    return make_report(learning.copy(), full_theory(learning.world, learning.settings))


def solve(source: Any, **options: Any) -> Exact:
    """The exact solution and the predictions. Nothing is simulated."""
    world, settings = open_world(source, **options)
    return Exact(world, settings, full_theory(world, settings), 0)


def sweep(source: Any, **options: Any) -> Results:
    """Many seeds for each eta, epsilon or beta, and algorithm, which may all be lists.

    Further options are seeds, steps (a number, or text such as "4e4/eta"), episodes, threads
    and scheduler.
    """
    return open_sweep(source, **options).run()
