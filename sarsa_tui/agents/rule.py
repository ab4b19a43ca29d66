"""What an update rule has to provide."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sarsa_tui.agents.table import Step, Table
from sarsa_tui.arrays import Floats
from sarsa_tui.compiling import dispatched

if TYPE_CHECKING:
    from sarsa_tui.settings import Settings

# A NamedTuple with an `update` method. Its arrays are what the rule remembers between steps: they
# are copied and saved with the run. Its other fields come from the settings.
Updater = Any

_USUAL_SYMBOLS = {
    "after": "Q(s,a)",
    "before": "Q(s,a)",
    "eta": "η",
    "reward": "r",
    "discount": "γ",
    "next_value": "Q(s′,a′)",
    "estimate": "Q(s,a)",
}


@dataclass(frozen=True)
class Rule:
    title: str
    updater: Callable[[Settings, Floats], Updater]  # a fresh one, for a run that has this table
    parameters: tuple[str, ...] = ()  # its own settings
    # The new value, as a template over the fields of a logged update.
    formula: str = "{before} + {eta}·[{reward} + {discount}·{next_value} − {estimate}]"
    own_symbols: Mapping[str, str] = field(default_factory=dict)
    off_policy: bool = False  # it evaluates the greedy policy, and so aims at Q*
    samples_next_action: bool = True  # its target depends on a′
    has_predictions: bool = False  # the theory of one-step updates of one table applies
    # Whether an updater from a file has only indices that fit this many pairs.
    is_valid: Callable[[Updater, int], bool] = lambda updater, pairs: True
    # Called when a pair's value is typed in.
    on_set_value: Callable[[Updater, int, float], None] = lambda updater, pair, value: None

    @property
    def symbols(self) -> dict[str, str]:
        """What each field of the formula is called."""
        return _USUAL_SYMBOLS | dict(self.own_symbols)


@dispatched
def update(updater: Updater, table: Table, step: Step) -> None:
    """Learns from one step, by calling `table.add` for each value that changes."""
