"""From a run to its report, for a caller who may have passed something else."""

from sarsa_tui.analysis.report import Report, make_report
from sarsa_tui.errors import InputError
from sarsa_tui.learning.run import Run
from sarsa_tui.progress import progress_line
from sarsa_tui.theory.compute import compute_theory


def report_of(run: Run, full_theory: bool = False) -> Report:
    require(run, Run, "report takes a run, such as open_run(world)")
    run = run.copy()
    with progress_line() as show:
        steps = None if full_theory else run.steps
        theory = compute_theory(run.world, run.settings, steps=steps, progress=show)
    return make_report(run, theory)


def as_report(result: object) -> Report:
    return report_of(result) if isinstance(result, Run) else result  # type: ignore[return-value]


def require(value: object, kind: type | tuple[type, ...], wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{wanted}, not a {type(value).__name__}")
