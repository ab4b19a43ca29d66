"""The policies. Each name is that of a file here, which defines POLICY."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sarsa_tui.agents.policy import Policy

POLICIES = ("epsilon-greedy", "softmax", "mellowmax")


@cache
def policy_named(name: str) -> "Policy":
    """Imported on demand, so that `--help` does not wait for numpy."""
    return import_module(f"{__name__}.{name.replace('-', '_')}").POLICY
