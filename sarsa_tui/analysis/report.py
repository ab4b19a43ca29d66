"""The report: everything that the screen, the command line and the Python API show of a run.

Only the averages and the verdicts are computed at once. The rest waits until it is read.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sarsa_tui.analysis import withheld
from sarsa_tui.analysis.costs import flip_costs
from sarsa_tui.analysis.dip import dips
from sarsa_tui.analysis.exact import Exact
from sarsa_tui.analysis.figures import Figure
from sarsa_tui.analysis.gaps import Gaps, find_gaps
from sarsa_tui.analysis.measure import Measured, measure
from sarsa_tui.analysis.verdicts import HOLDING, JUDGED, Verdict, Verdicts, judge, steps_to_verdicts
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.display import HasRun
from sarsa_tui.learning.run import Run
from sarsa_tui.theory.bellman import backup
from sarsa_tui.theory.results import Theory

_PRACTICAL_STEPS = 10**9  # a state that needs more is not waited for unless it is asked about


@dataclass(frozen=True, eq=False, repr=False)
class Report(Exact, HasRun):
    run: Run  # a copy, as it stood
    measured: Measured
    gaps: Gaps
    verdicts: Verdicts

    def has(self, figure: Figure) -> bool:
        return True

    @property
    def ranked_by(self) -> Floats:
        return self.measured.mean

    @cached_property
    def summary(self) -> dict[str, Any]:
        counts = self.verdicts.counts()
        return super().summary | {
            "steps": self.run.steps,
            "episodes": self.run.episodes,
            "window_steps": self.measured.steps,
            "mean_return": self.run.mean_return(),
            "stable_share": self.stable_share,
            "flip_cost": self.flip_cost,
            "diverged": self.verdicts.diverged,
            "verdicts": {v.word: count for v, count in counts.items() if v is not Verdict.NONE},
            "near_solution": self.which if self.solution else None,
        }

    @property
    def stable_share(self) -> float:
        """The share of the window's steps that were spent in stable or tied states."""
        if not self.measured.steps or self.verdicts.among(Verdict.NONE).any():
            return np.nan
        return self.share_of(self.measured.visits, *HOLDING)

    def share_of(self, weights: Floats | Ints, *verdicts: Verdict) -> float:
        """The share of the pairs' weights that lies in states with these verdicts, or 0."""
        part = weights[self.world.to_pairs(self.verdicts.among(*verdicts))].sum()
        return float(part / (weights.sum() or 1))

    @cached_property
    def misranked(self) -> Bools:
        """For each state: its ranking has settled, and Q° prefers another action."""
        return self.gaps.misranked & self.verdicts.among(*JUDGED)

    @cached_property
    def dips(self) -> Floats:
        return dips(self.world, self.measured, self.gaps, self.run.window.recent_history())

    @cached_property
    def flip_costs(self) -> Floats:
        return flip_costs(self.run, self.measured.visits, self.solution)

    @property
    def flip_cost(self) -> float:
        return float(self.flip_costs.sum())

    @property
    def cost_unit(self) -> str:
        return "an episode" if self.run.has_episodes else "a step"

    @cached_property
    def steps_to_verdicts(self) -> Floats:
        steps = steps_to_verdicts(self.run, self.measured, self.verdicts)
        return np.where(self.never_settles & (steps > 0), np.nan, steps)

    def steps_to_verdict(self, state: int | None = None) -> float:
        """About how many more steps this state needs, or else all that can be judged.

        It is 0 if there is nothing to wait for, and nan if that is not known yet.
        """
        steps = self.steps_to_verdicts
        if state is not None:
            return float(steps[state])
        if np.isnan(steps).all():
            return np.nan
        return float(steps[steps <= _PRACTICAL_STEPS].max(initial=0))

    @cached_property
    def error_withheld(self) -> Ints:
        """For each state, a Withheld."""
        return withheld.unsettled(self.verdicts)

    @cached_property
    def prediction_withheld(self) -> Ints:
        if not self.prediction:
            return super().prediction_withheld
        return withheld.sigma_withheld(
            self.world, self.measured, self.verdicts, self._disturbance, self.prediction.sigma
        )

    @cached_property
    def shift_withheld(self) -> Ints:
        if not self.shift:
            return super().shift_withheld
        own = withheld.shift_withheld(
            self.world, self.measured, self._disturbance, self.shift.total
        )
        return withheld.first_reason(self.prediction_withheld, own)

    @cached_property
    def _disturbance(self) -> withheld.Disturbance:
        assert self.solution and self.prediction
        return withheld.disturbance(
            self.world, self.settings, self.measured, self.solution, self.prediction
        )

    def residual(self, table: Floats) -> Floats:
        """Right side minus left side of the Bellman equation."""
        return backup(self.world, self.run.settings_now, table) - table

    @cached_property
    def policy_distances(self) -> Floats:
        world, settings, measured = self.world, self.run.settings_now, self.measured
        if not measured.samples:
            return np.zeros(world.n_states)
        policy, mean = settings.behaviour, measured.mean
        if policy.is_smooth:
            at_mean = policy.probabilities(world, settings, mean)
            parts = [part.tables for part in self.run.window.recent_history() if len(part.steps)]
            distances = np.zeros(world.n_pairs)
            for tables in parts:
                distances += np.abs(policy.probabilities(world, settings, tables) - at_mean).sum(0)
            return world.state_sum(distances) / (2 * sum(map(len, parts)))
        elsewhere = world.state_sum(measured.greedy_share * (measured.lead > 0))
        return np.abs(1 - policy.uniform_share(world, settings)) * elsewhere

    @cached_property
    def bias_terms(self) -> Floats:
        """For each pair."""
        mean, target = self.measured.mean, self.run.settings_now.target
        chances = target.behaviour.probabilities(self.world, target, mean)
        bias = self.measured.weighted - chances * mean
        is_rounding = np.abs(bias) <= 1e-11 * np.abs(mean)
        return np.where(is_rounding | (self.measured.samples == 0), 0.0, bias)


def make_report(run: Run, theory: Theory | None) -> Report:
    """The run must not be stepped afterwards: pass a copy."""
    world, measured = run.world, measure(run)
    which = _nearest_solution(theory, measured) if theory else None
    solution = Exact(world, run.settings, theory, which).solution
    gaps = find_gaps(world, measured, solution)
    verdicts = judge(world, run.settings, measured, gaps, solution, theory is None)
    return Report(world, run.settings, theory, which, run, measured, gaps, verdicts)


def _nearest_solution(theory: Theory, measured: Measured) -> int | None:
    """With several solutions, the one that the table keeps much closer to than to the others."""
    if len(theory.solutions) < 2:
        return 0
    tables = np.nan_to_num([solution.q for solution in theory.solutions])
    distances = np.sqrt(((tables - measured.mean) ** 2 + measured.sigma**2) @ measured.visits)
    nearest, next_nearest = np.argsort(distances)[:2]
    return int(nearest) if distances[nearest] < distances[next_nearest] / 5 else None
