"""Online SARSA, its fluctuations and the theory that predicts them. See `sarsa_tui.api`."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sarsa_tui.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # The API loads on first use, so that `--help` does not wait for numpy.
    is_module = find_spec(f"{__name__}.{name}")  # `from sarsa_tui import numbers` asks here first
    if not is_module and name in (api := import_module("sarsa_tui.api")).__all__:
        return getattr(api, name)
    raise AttributeError(f"module 'sarsa_tui' has no attribute '{name}'")
