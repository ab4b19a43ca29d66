"""Online SARSA, its fluctuations and the theory that predicts them. See `sarsa_tui.api`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sarsa_tui.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # The API loads on first use, so that `--help` does not wait for numpy.
    api = import_module("sarsa_tui.api")
    if name in api.__all__:
        return getattr(api, name)
    raise AttributeError(f"module 'sarsa_tui' has no attribute '{name}'")
