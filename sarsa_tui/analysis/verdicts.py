"""Whether the policy held in each state during the window, or why it is too early to say."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from sarsa_tui.agents.table import DIVERGED
from sarsa_tui.analysis.ahead import lags
from sarsa_tui.analysis.gaps import Gaps
from sarsa_tui.analysis.measure import Measured, rounding
from sarsa_tui.analysis.memory import memories
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.learning.run import Run
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Solution
from sarsa_tui.worlds.world import World

LONGEST_LAG = 1 / 6  # in windows
_MEMORIES_NEEDED = 5  # of each pair, in the window
_FEWEST_SAMPLES = 8
# A large world is sampled rarely, and a share of 1 % cannot be told from a few samples.
_SAMPLES_AFTER_A_FLIP = 128
_CLEARLY_UNSTABLE = 3  # samples with a wrong action on top, after which no more are needed


class Verdict(IntEnum):
    """In order from the least stable."""

    UNSTABLE = 0
    SETTLING = 1
    TIED = 2
    STABLE = 3
    UNVISITED = 4
    NONE = 5  # there is no steady fluctuation to judge: η decays, or the values have diverged

    @property
    def word(self) -> str:
        return "no verdict" if self is Verdict.NONE else self.name.lower()

    @property
    def holds(self) -> bool:
        return self in HOLDING


HOLDING = (Verdict.STABLE, Verdict.TIED)
JUDGED = (*HOLDING, Verdict.UNSTABLE)


class Wait(IntEnum):
    """Why a state is still settling."""

    NOTHING = 0
    UPDATES = 1
    SAMPLES = 2
    LEAD_MOVES = 3
    VALUE_MOVES = 4
    UNLEARNT = 5
    LAG = 6
    THEORY = 7
    RARE_OUTCOME = 8


@dataclass(frozen=True, eq=False)
class Verdicts:
    # For each state:
    verdict: Ints
    wait: Ints
    rarest: Ints  # the pair that is furthest from the updates that it needs
    updates_needed: Floats  # by that pair
    lag: Floats  # the longest of the state's pairs, in windows; nan until Q° is known
    # For the run:
    diverged: bool

    def __getitem__(self, state: int) -> Verdict:
        return Verdict(self.verdict[state])

    def among(self, *verdicts: Verdict) -> Bools:
        return np.array([it in verdicts for it in Verdict])[self.verdict]

    def counts(self) -> dict[Verdict, int]:
        totals = np.bincount(self.verdict, minlength=len(Verdict))
        return dict(zip(Verdict, totals.tolist(), strict=True))


def judge(
    world: World,
    settings: Settings,
    measured: Measured,
    gaps: Gaps,
    solution: Solution | None,
    theory_pending: bool,
) -> Verdicts:
    memory = memories(world, settings, solution)
    needed = np.ceil(_MEMORIES_NEEDED * memory - 1e-9)
    awaited = settings.behaviour.explores(settings) | (measured.greedy_share > 0)
    progress = np.where(awaited, measured.visits / needed, np.inf)
    rarest = world.best_pair(-progress)
    lag: Floats = np.full(world.n_states, np.nan)
    if measured.steps and not theory_pending:  # the first frame must not wait for scipy
        lag = world.state_max(lags(world, settings, measured, memory) * awaited)
    waits = {
        Wait.RARE_OUTCOME: (progress[rarest] < 1) & (memory[rarest] > 2 / settings.eta),
        Wait.UPDATES: progress[rarest] < 1,
        Wait.SAMPLES: _too_few_samples(measured, gaps),
        Wait.LEAD_MOVES: _lead_moves(world, measured),
        Wait.VALUE_MOVES: _value_moves(measured, gaps),
        Wait.UNLEARNT: _unlearnt(world, measured, solution, awaited),
        Wait.LAG: lag >= LONGEST_LAG,
        Wait.THEORY: theory_pending,
    }
    wait = first_that_applies(waits, Wait.NOTHING, world.n_states)
    diverged = bool(np.abs(measured.mean).max() + measured.sigma.max() > DIVERGED / 1e6)
    verdicts = {
        Verdict.UNVISITED: measured.state_visits == 0,
        Verdict.NONE: settings.eta_decay > 0 or diverged,
        Verdict.SETTLING: wait != Wait.NOTHING,
        Verdict.UNSTABLE: ~gaps.holds,
        Verdict.TIED: world.state_sum(gaps.leading) > 1,
    }
    verdict = first_that_applies(verdicts, Verdict.STABLE, world.n_states)
    return Verdicts(verdict, wait, rarest, needed[rarest], lag, diverged)


def first_that_applies(cases: Mapping[Any, Any], otherwise: int, size: int) -> Ints:
    """For each place, the first key whose condition holds there. One bool stands for all places."""
    result = np.full(size, otherwise)
    for key, condition in reversed(list(cases.items())):
        result[condition] = key
    return result


def steps_to_verdicts(run: Run, measured: Measured, verdicts: Verdicts) -> Floats:
    """For each state, about how many more steps it needs: 0 once judged, nan if none will do.

    The window covers half of the steps since it was opened, and a lag shrinks as it grows.
    """
    age, schedule = run.steps - run.window.opened, run.window.schedule
    window = measured.steps * verdicts.lag / LONGEST_LAG
    if schedule.blocks * schedule.samples < _SAMPLES_AFTER_A_FLIP:
        for_samples = _SAMPLES_AFTER_A_FLIP * schedule.longest_stride
        window = np.maximum(window, np.where(verdicts.wait == Wait.SAMPLES, for_samples, 0))
    for_drift = np.where(verdicts.wait == Wait.LAG, age / 8, age / 2)
    steps = np.ceil(np.maximum(2 * window - age, for_drift))
    unknown = np.where(verdicts.among(*JUDGED), 0, np.nan)
    return np.where(verdicts.among(Verdict.SETTLING), steps, unknown)


def _too_few_samples(measured: Measured, gaps: Gaps) -> Bools:
    in_doubt = (measured.flips > 0) & (gaps.off_share * measured.samples < _CLEARLY_UNSTABLE - 0.5)
    return measured.samples < np.where(in_doubt, _SAMPLES_AFTER_A_FLIP, _FEWEST_SAMPLES)


def _lead_moves(world: World, measured: Measured) -> Bools:
    """Between the window's halves, a lead moves by more than its σ and a tenth of itself."""
    drift = measured.halves[1] - measured.halves[0]
    move = np.abs(world.to_pairs(drift[measured.best]) - drift)
    allowed = np.maximum(measured.lead_sigma, measured.lead / 10)
    return world.state_sum(move > np.maximum(allowed, rounding(measured.mean))) > 0


def _value_moves(measured: Measured, gaps: Gaps) -> Bools:
    """Between the halves, the best value moves by more than its σ and a tenth of the gap."""
    best = measured.best
    move = np.abs(measured.halves[1, best] - measured.halves[0, best])
    allowed = np.fmax(measured.sigma[best], gaps.lead / 10)
    return move > np.maximum(allowed, rounding(measured.mean[best]))


def _unlearnt(world: World, measured: Measured, solution: Solution | None, awaited: Bools) -> Bools:
    """The actions differ in Q°, but their values have neither come apart nor moved."""
    if solution is None:
        return np.zeros(world.n_states, bool)
    known = awaited & np.isfinite(solution.q)
    highest = world.state_max(np.where(known, solution.q, -np.inf))
    lowest = world.state_min(np.where(known, solution.q, np.inf))
    seen = world.state_max(np.maximum(measured.lead, measured.sigma))
    return (seen < (highest - lowest) / 10) & (world.state_sum(known & ~solution.best) > 0)
