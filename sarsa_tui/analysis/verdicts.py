"""What happened in each state during the window."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from sarsa_tui.analysis.measure import Measured
from sarsa_tui.analysis.ranking import Ranking
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Solution
from sarsa_tui.worlds.world import World

STABLE_FLIP_SHARE = 0.01
_FEWEST_SAMPLES = 8


class Verdict(IntEnum):
    """From the least stable on."""

    UNSTABLE = 0
    SETTLING = 1
    TIED = 2
    STABLE = 3
    UNVISITED = 4
    NONE = 5  # a decaying η has no steady fluctuation to judge

    @property
    def word(self) -> str:
        return "no verdict" if self is Verdict.NONE else self.name.lower()


class Wait(IntEnum):
    """Why a state is still settling."""

    NOTHING = 0
    UPDATES = 1
    SAMPLES = 2
    LEAD_MOVES = 3
    VALUE_MOVES = 4
    UNLEARNT = 5
    THEORY = 6


@dataclass(frozen=True, eq=False)
class Verdicts:
    verdict: Ints  # for each state
    wait: Ints
    laggard: Ints  # the pair with the fewest updates, among those that are waited for
    updates_needed: int

    def __getitem__(self, state: int) -> Verdict:
        return Verdict(self.verdict[state])

    def counts(self) -> dict[Verdict, int]:
        return dict(zip(Verdict, np.bincount(self.verdict, minlength=6).tolist(), strict=True))


def judge(
    world: World,
    settings: Settings,
    measured: Measured,
    ranking: Ranking,
    solution: Solution | None,
    theory_pending: bool,
) -> Verdicts:
    needed = math.ceil(5 / settings.eta - 1e-9)  # a value forgets its past in about 1/η updates
    explores = settings.softmax or settings.epsilon > 0
    tried = explores | (measured.greedy_share > 0)
    awaited = np.where(tried, measured.visits, np.inf)
    laggard = world.best_pair(-awaited)
    holds = ranking.flip_share < STABLE_FLIP_SHARE
    waits = {
        Wait.UPDATES: awaited[laggard] < needed,
        Wait.SAMPLES: np.full(world.n_states, measured.samples < _FEWEST_SAMPLES),
        Wait.LEAD_MOVES: _lead_moves(world, measured),
        Wait.VALUE_MOVES: _value_moves(measured, ranking),
        Wait.UNLEARNT: _unlearnt(world, measured, solution, tried),
        Wait.THEORY: np.full(world.n_states, theory_pending),
    }
    wait = np.select(list(waits.values()), list(waits), Wait.NOTHING)
    verdicts = {
        Verdict.UNVISITED: world.state_sum(measured.visits > 0) == 0,
        Verdict.NONE: np.full(world.n_states, settings.eta_decay > 0),
        Verdict.SETTLING: wait != Wait.NOTHING,
        Verdict.TIED: ranking.tie_share >= 1 - STABLE_FLIP_SHARE,
        Verdict.STABLE: holds,
    }
    verdict = np.select(list(verdicts.values()), list(verdicts), Verdict.UNSTABLE)
    return Verdicts(verdict, wait, laggard, needed)


def _lead_moves(world: World, measured: Measured) -> Bools:
    drift = measured.halves[1] - measured.halves[0]
    move = np.abs(world.to_pairs(drift[measured.best]) - drift)
    allowed = np.maximum(measured.lead_sigma, measured.lead / 10)
    return world.state_sum(move > np.maximum(allowed, _rounding(measured.mean))) > 0


def _value_moves(measured: Measured, ranking: Ranking) -> Bools:
    best = measured.best
    move = np.abs(measured.halves[1, best] - measured.halves[0, best])
    allowed = np.fmax(measured.sigma[best], ranking.gap / 10)
    return move > np.maximum(allowed, _rounding(measured.mean[best]))


def _rounding(values: Floats) -> Floats:
    return 1e-9 * np.abs(values)


def _unlearnt(world: World, measured: Measured, solution: Solution | None, tried: Bools) -> Bools:
    if solution is None:
        return np.zeros(world.n_states, bool)
    known = tried & np.isfinite(solution.q)
    highest, negated_lowest = world.state_max(np.where(known, [solution.q, -solution.q], -np.inf))
    exact_spread = highest + negated_lowest
    seen = world.state_max(np.maximum(measured.lead, measured.sigma))
    return (seen < exact_spread / 10) & (world.state_sum(known & ~solution.best) > 0)
