"""The report: everything that the screen, the command line and the Python API show of a run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sarsa_tui.analysis.exact import Columns, Exact
from sarsa_tui.analysis.measure import Measured, measure
from sarsa_tui.analysis.ranking import Ranking, rank_actions
from sarsa_tui.analysis.verdicts import Verdict, Verdicts, judge
from sarsa_tui.arrays import Floats
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.window import joined
from sarsa_tui.theory.policy import backup, is_top, policy, target_policy, uniform_share
from sarsa_tui.theory.results import Theory

_VERDICT_WORDS = np.array([None if v is Verdict.NONE else v.word for v in Verdict], object)


@dataclass(frozen=True, eq=False, repr=False)
class Report(Exact):
    run: Run  # a copy, as it stood
    measured: Measured
    ranking: Ranking
    verdicts: Verdicts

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
            "verdicts": {v.word: count for v, count in counts.items() if v is not Verdict.NONE},
            "near_solution": self.which if self.solution else None,
        }

    @cached_property
    def states(self) -> Columns:
        ranking = self.ranking
        return {
            "verdict": _VERDICT_WORDS[self.verdicts.verdict],
            "best": self.action_names(self.measured.best),
            "gap": ranking.gap,
            "gap_sigma": ranking.gap_sigma,
            "margin": ranking.margin,
            "rival": self.action_names(ranking.rival),
            "flips": self.measured.flips,
            "flip_share": ranking.flip_share,
            "policy_distance": self._policy_distance(),
            "bias_term": self.world.state_sum(self.pairs["bias_term"]),
            "misranked": ranking.misranked,
        } | super().states

    @cached_property
    def pairs(self) -> Columns:
        measured = self.measured
        return {
            "q": self.run.q,
            "visits": measured.visits,
            "mean": measured.mean,
            "mean_error": measured.mean_error,
            "sigma": measured.sigma,
            "update_mean": measured.update_mean,
            "update_rms": measured.update_rms,
            "residual": self.residual(measured.mean),
            "bias_term": self._bias_term(),
        } | super().pairs

    @property
    def stable_share(self) -> float:
        """The share of the window's steps that were spent in stable or tied states."""
        holds = np.isin(self.verdicts.verdict, (Verdict.STABLE, Verdict.TIED))
        if not self.measured.steps or self.settings.eta_decay:
            return np.nan
        return float(self.measured.visits[self.world.to_pairs(holds)].sum() / self.measured.steps)

    def ranked(self, state: int) -> list[int]:
        """The state's pairs, from the highest ⟨Q⟩ down."""
        pairs = self.world.pairs(state)
        return (pairs.start + np.argsort(-self.measured.mean[pairs], kind="stable")).tolist()

    def residual(self, table: Floats) -> Floats:
        """Right side minus left side of the Bellman equation."""
        return backup(self.world, self.run.settings_now, table) - table

    def _policy_distance(self) -> Floats:
        world, settings, measured = self.world, self.run.settings_now, self.measured
        if not measured.samples:
            return np.zeros(world.n_states)
        if settings.softmax:
            seen = policy(world, settings, joined(self.run.window.recent_history()).tables)
            distances = np.abs(seen - policy(world, settings, measured.mean)).mean(axis=0)
            return world.state_sum(distances) / 2
        elsewhere = world.state_sum(measured.greedy_share * ~is_top(world, measured.mean))
        return np.abs(1 - uniform_share(world, settings)) * elsewhere

    def _bias_term(self) -> Floats:
        mean = self.measured.mean
        bias = (
            self.measured.weighted - target_policy(self.world, self.run.settings_now, mean) * mean
        )
        is_rounding = np.abs(bias) <= 1e-11 * np.abs(mean)
        return np.where(is_rounding | (self.measured.samples == 0), 0.0, bias)


def make_report(run: Run, theory: Theory | None) -> Report:
    """The run must not be stepped afterwards: pass a copy."""
    world, measured = run.world, measure(run)
    which = _nearest_solution(theory, measured) if theory else None
    solution = Exact(world, run.settings, theory, which).solution
    ranking = rank_actions(world, measured, solution)
    verdicts = judge(world, run.settings, measured, ranking, solution, theory is None)
    return Report(world, run.settings, theory, which, run, measured, ranking, verdicts)


def _nearest_solution(theory: Theory, measured: Measured) -> int | None:
    """With several solutions, the one that the table keeps much closer to than to the others."""
    if len(theory.solutions) < 2:
        return 0
    tables = np.nan_to_num([solution.q for solution in theory.solutions])
    distances = np.sqrt(((tables - measured.mean) ** 2 + measured.sigma**2) @ measured.visits)
    nearest, next_nearest = np.argsort(distances)[:2]
    return int(nearest) if distances[nearest] < distances[next_nearest] / 5 else None
