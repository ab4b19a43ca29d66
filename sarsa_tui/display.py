"""What makes a result readable in a notebook and at the prompt.

The work is done by `sarsa_tui.notebook`, which knows every kind of result and so lies above them
all. This is the one place where a lower layer calls up, and it does so only when asked.
"""

from importlib import import_module
from typing import Any


def _notebook(module: str) -> Any:
    return import_module(f"sarsa_tui.notebook.{module}")


class Displayed:
    def __repr__(self) -> str:
        return object.__repr__(self)
