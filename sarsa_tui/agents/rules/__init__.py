"""The update rules. Each name is that of a file here, which defines RULE."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sarsa_tui.agents.rule import Rule

RULES = ("sarsa", "expected-sarsa", "q-learning", "sarsa-lambda", "n-step-sarsa", "double-q")


@cache
def rule_named(name: str) -> "Rule":
    """Imported on demand, so that `--help` does not wait for numpy."""
    return import_module(f"{__name__}.{name.replace('-', '_')}").RULE
