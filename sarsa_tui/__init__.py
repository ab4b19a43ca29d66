"""Online SARSA, its fluctuations and the theory that predicts them.

    run(source, steps=…)   learn, and report which states are stable
    open_run(source)       a run to step at will; report(run) and save(run, path) take it
    solve(source)          the exact solution and the predictions
    limit(source)          the η below which the policy is stable
    sweep(source, eta=[…]) many settings and seeds
    replay(file)           apply a rule to given steps

A source is a bundled name, a path, "gym:ID", a Gymnasium environment or arrays (P, R). Settings
such as eta, epsilon and gamma are keyword arguments; help(sarsa_tui.run) lists them.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sarsa_tui.api import *  # noqa: F403
else:  # hidden from type checkers, which would take any name for valid

    def __getattr__(name: str) -> object:
        # The API loads on first use, so that `--help` does not wait for numpy.
        is_module = find_spec(f"{__name__}.{name}")  # `from sarsa_tui import numbers` asks here
        if not is_module and name in ["__all__", *(api := import_module("sarsa_tui.api")).__all__]:
            return getattr(api, name)
        raise AttributeError(f"module 'sarsa_tui' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return import_module("sarsa_tui.api").__all__
