"""What theory says about a world and its settings, as figures. A Report adds the measured ones."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES, Figure
from sarsa_tui.analysis.withheld import Withheld
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.display import HasQ
from sarsa_tui.errors import InputError
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Part, Prediction, Shift, Solution, Theory
from sarsa_tui.worlds.assume import still_assumed
from sarsa_tui.worlds.world import World

Columns = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class Exact(HasQ):
    """`states` and `pairs` are dicts of numpy arrays, with nan where a figure does not exist."""

    world: World
    settings: Settings
    theory: Theory | None  # None while it is being computed
    which: int | None  # the solution that the figures refer to
    computed: dict[Figure, np.ndarray] = field(default_factory=dict, init=False)

    @property
    def solution(self) -> Solution | None:
        solutions = self.theory.solutions if self.theory else ()
        return solutions[self.which] if solutions and self.which is not None else None

    @property
    def prediction(self) -> Prediction | None:
        predictions = self.theory.predictions if self.theory else ()
        return predictions[self.which] if predictions and self.which is not None else None

    @property
    def shift(self) -> Shift | None:
        return self.prediction.shift if self.prediction else None

    @cached_property
    def prediction_withheld(self) -> Ints:
        """For each state, a Withheld."""
        return np.full(
            self.world.n_states, Withheld.NO if self.prediction else Withheld.UNAVAILABLE
        )

    @cached_property
    def shift_withheld(self) -> Ints:
        return np.where(self.shift is None, Withheld.UNAVAILABLE, self.prediction_withheld)

    @property
    def state_names(self) -> list[str]:
        return list(self.world.state_names[: self.world.n_states])

    @property
    def pair_names(self) -> list[tuple[str, str]]:
        world = self.world
        pairs = zip(world.pair_state.tolist(), world.pair_action.tolist(), strict=True)
        return [(world.state_names[state], world.action_names[action]) for state, action in pairs]

    @property
    def ranked_by(self) -> Floats:
        """The table that ranks the actions: Q°, or ⟨Q⟩ in a Report."""
        return PAIR_FIGURES["exact"].of(self)

    def ranked(self, state: int) -> list[int]:
        """The state's pairs, from the best down."""
        pairs = self.world.pairs(state)
        return (pairs.start + np.argsort(-self.ranked_by[pairs], kind="stable")).tolist()

    @cached_property
    def never_settles(self) -> Bools:
        """For each state: it is known to have no finite value, so its Q drifts for ever."""
        theory = self.theory
        if not theory or theory.left_out is Part.SOLUTION or self.settings.gamma < 1:
            return np.zeros(self.world.n_states, bool)
        if not theory.solutions:
            return np.ones(self.world.n_states, bool)
        return ~np.isfinite(theory.solutions[0].value)

    @property
    def start_value(self) -> float:
        start = self.world.start_for(self.settings)
        return float(start[start > 0] @ STATE_FIGURES["exact_value"].of(self)[start > 0])

    @cached_property
    def summary(self) -> dict[str, Any]:
        about, theory = self.world.about, self.theory or Theory()
        return {
            "world": about.name,
            "title": self.world.title,
            "format": about.format,
            "assumptions": still_assumed(self.world, self.settings),
            "settings": asdict(self.settings),
            "start_value": self.start_value,
            "solution_note": theory.solution_note or None,
            "prediction_note": theory.prediction_note or None,
            "shift_note": (self.prediction and self.prediction.shift_note) or None,
            "theory_left_out": theory.left_out,
        }

    @cached_property
    def states(self) -> Columns:
        return {key: it.of(self) for key, it in STATE_FIGURES.items() if self.has(it)}

    @cached_property
    def pairs(self) -> Columns:
        return {key: it.of(self) for key, it in PAIR_FIGURES.items() if self.has(it)}

    def has(self, figure: Figure) -> bool:
        return not figure.measured

    def action_names(self, pairs: Ints) -> np.ndarray:
        """None for −1."""
        names = np.array([*self.world.action_names, None], object)
        return names[np.where(pairs >= 0, self.world.pair_action[pairs], -1)]


def require_report(value: object, function: str) -> None:
    if not isinstance(value, Exact):
        kind = type(value).__name__
        raise InputError(f"{function} takes a report, such as report(run), not a {kind}")
