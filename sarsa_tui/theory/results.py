"""What theory says about a world and its settings. A figure that does not exist is nan."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from sarsa_tui.arrays import Bools, Floats, Ints

# At the critical η, the best action is predicted to lead by this many standard deviations.
STABLE_MARGIN = 3.0


@dataclass(frozen=True, eq=False)
class Solution:
    """A fixed point Q° of the Bellman equation."""

    q: Floats  # for each pair
    value: Floats  # for each state
    best: Bools  # the pairs that share their state's top value; none where there is no value
    gap: Floats  # for each state, how far the best actions lead the next one


@dataclass(frozen=True, eq=False)
class Shift:
    """The predicted ⟨Q⟩ − Q° of each pair, by cause."""

    curvature: Floats
    lingering: Floats
    path: Floats

    @property
    def total(self) -> Floats:
        return self.curvature + self.lingering + self.path


@dataclass(frozen=True, eq=False)
class Prediction:
    """The steady fluctuations around one solution, to first order in η."""

    occupancy: Floats  # for each pair, its long-run share of the steps
    update_rms: Floats  # for each pair
    sigma: Floats  # for each pair
    margin: Floats  # for each state; inf where nothing fluctuates
    rival: Ints  # for each state, the pair that sets the margin, or −1
    critical_eta: Floats  # for each state, the η at which the margin is STABLE_MARGIN
    bias_term: Floats  # for each state
    log_pi_variance: Floats  # for each state: how much a smooth policy itself fluctuates
    shift: Shift | None
    shift_note: str = ""  # why there is no shift, or why it cannot be trusted


class Part(StrEnum):
    """The parts of the theory, in the order in which they are computed."""

    SOLUTION = "solution"
    PREDICTIONS = "predictions"


@dataclass(frozen=True, eq=False)
class Theory:
    """Every stable solution that was found, highest first, and a prediction for each."""

    solutions: tuple[Solution, ...] = ()
    predictions: tuple[Prediction | None, ...] = ()  # empty until they are computed
    solution_note: str = ""  # why there is no solution, a partial one, or several
    prediction_note: str = ""  # why there is no prediction, or what limits it
    left_out: Part | None = None  # the first part that a budget or a cancel stopped

    def without_predictions(self, note: str, left_out: Part | None = None) -> Self:
        nothing = (None,) * len(self.solutions)
        return replace(self, predictions=nothing, prediction_note=note, left_out=left_out)
