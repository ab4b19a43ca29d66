"""What a policy has to provide.

Each exists in two forms, which tests hold together: numpy functions over whole tables for theory
and reports, and a compiled sampler that looks at one state at a time.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sarsa_tui.agents.bits import Bits, Index
from sarsa_tui.agents.ranking import Ranking
from sarsa_tui.arrays import Floats
from sarsa_tui.compiling import dispatched

if TYPE_CHECKING:
    from sarsa_tui.agents.table import Table
    from sarsa_tui.settings import Settings
    from sarsa_tui.worlds.world import World

Sampler = Any  # a NamedTuple with the three methods below
OfTable = Callable[["World", "Settings", Floats], Floats]  # a stack of tables works too


@dataclass(frozen=True)
class Policy:
    title: str
    parameters: tuple[str, ...]  # its own settings; giving the first one selects this policy
    sampler: Callable[[World, Settings], Sampler]
    probabilities: OfTable  # π, for each pair
    slope: OfTable  # ∂V/∂Q, for each pair, where V = Σ π·Q
    explores: Callable[[Settings], bool] = lambda _: True  # whether it tries every action
    # For a policy that depends on the ranking alone: each state's weight of the uniform policy.
    uniform_share: Any = None
    unique_solution: bool = True  # of the Bellman equation, for γ < 1
    has_predictions: bool = True  # if it is smooth too, then π ∝ exp(parameter·Q)
    closed_form_values: OfTable | None = None  # where that is quicker than Σ π·Q

    @property
    def parameter(self) -> str:
        return self.parameters[0]

    @property
    def is_smooth(self) -> bool:
        return self.uniform_share is None

    def values(self, world: World, settings: Settings, q: Floats) -> Floats:
        """V, for each state."""
        if self.closed_form_values:
            return self.closed_form_values(world, settings, q)
        return world.state_sum(self.probabilities(world, settings, q) * q)


# `age` counts the steps since the settings changed, for a parameter that decays.


@dispatched
def choose(sampler: Sampler, table: Table, ranking: Ranking, age: float, bits: Bits) -> Index:
    """Draws one of the state's pairs, with the low half of the bits."""


@dispatched
def mixture(sampler: Sampler, table: Table, ranking: Ranking, age: float) -> Any:
    """floor, bonus and scale, such that π = floor + bonus·[is greedy] + scale·table.weights."""


@dispatched
def reweigh(sampler: Sampler, table: Table, state: Index, changed: Index) -> None:
    """Brings the state's `table.weights` up to date after one of its values has changed."""
