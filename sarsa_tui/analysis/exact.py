"""What theory says, as named columns."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Prediction, Solution, Theory
from sarsa_tui.worlds.assume import still_assumed
from sarsa_tui.worlds.world import World

Columns = dict[str, np.ndarray]


def full_theory(world: World, settings: Settings) -> Theory:
    # scipy loads here, so that the first frame does not wait for it.
    from sarsa_tui.theory.predict import predict
    from sarsa_tui.theory.solve import solve

    return predict(world, settings, solve(world, settings))


@dataclass(frozen=True, eq=False, repr=False)
class Exact:
    """`states` and `pairs` are dicts of numpy arrays, with nan where a figure does not exist."""

    world: World
    settings: Settings
    theory: Theory | None  # None while it is being computed
    which: int | None  # the solution that the figures refer to

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.world.about.name}: see summary, states and pairs>"

    @property
    def solution(self) -> Solution | None:
        solutions = self.theory.solutions if self.theory else ()
        return solutions[self.which] if solutions and self.which is not None else None

    @property
    def prediction(self) -> Prediction | None:
        predictions = self.theory.predictions if self.theory else ()
        return predictions[self.which] if predictions and self.which is not None else None

    @property
    def state_names(self) -> list[str]:
        return list(self.world.state_names[: self.world.n_states])

    @property
    def pair_names(self) -> list[tuple[str, str]]:
        states = enumerate(self.world.pair_state.tolist())
        return [(self.world.state_names[state], self.world.action_name(x)) for x, state in states]

    @property
    def ranked_by(self) -> Floats:
        return self.pairs["exact"]

    @cached_property
    def summary(self) -> dict[str, Any]:
        about, theory = self.world.about, self.theory or Theory()
        start = self.world.start_for(self.settings)
        return {
            "world": about.name,
            "title": self.world.title,
            "format": about.format,
            "assumptions": still_assumed(self.world, self.settings),
            "settings": asdict(self.settings),
            "start_value": float(start[start > 0] @ self.states["exact_value"][start > 0]),
            "solution_note": theory.solution_note or None,
            "prediction_note": theory.prediction_note or None,
            "shift_note": (self.prediction and self.prediction.shift_note) or None,
        }

    @cached_property
    def states(self) -> Columns:
        solution, prediction = self.solution, self.prediction
        missing = np.full(self.world.n_states, np.nan)
        return {
            "exact_value": solution.value if solution else missing,
            "exact_gap": solution.gap if solution else missing,
            "predicted_margin": prediction.margin if prediction else missing,
            "predicted_rival": self.action_names(prediction.rival) if prediction else missing,
            "critical_eta": prediction.critical_eta if prediction else missing,
            "predicted_bias_term": prediction.bias_term if prediction else missing,
        }

    @cached_property
    def pairs(self) -> Columns:
        solution, prediction = self.solution, self.prediction
        shift = prediction and prediction.shift
        missing = np.full(self.world.n_pairs, np.nan)
        return {
            "exact": solution.q if solution else missing,
            "predicted_sigma": prediction.sigma if prediction else missing,
            "predicted_update_rms": prediction.update_rms if prediction else missing,
            "predicted_shift": shift.total if shift else missing,
            "shift_curvature": shift.curvature if shift else missing,
            "shift_lingering": shift.lingering if shift else missing,
            "shift_path": shift.path if shift else missing,
        }

    def action_names(self, pairs: Ints) -> np.ndarray:
        """None for −1."""
        names = np.array([*self.world.action_names, None], object)
        return names[np.where(pairs >= 0, self.world.pair_action[pairs], -1)]
