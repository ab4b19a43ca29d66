"""One rung of the ladder: runs at one η, and how much of the time each state flipped in them."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import JUDGED
from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.learning import layout
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.window import Schedule
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

_FLIP_LENGTH = 0.1  # about, as a part of the state's lag


@dataclass(frozen=True, eq=False)
class Readings:
    """Sums over runs, for each state. A run counts by its length, and only where it has a verdict.

    A ladder has the same fields, with a row for each rung.
    """

    weight: Floats
    off_share: Floats
    variance: Floats  # of the share; weighted by the square of the length
    cost: Floats
    misranked: Floats
    lag: Floats  # in steps, times η; of the latest run alone

    def __add__(self, later: Self) -> Self:
        sums = {name: getattr(self, name) + getattr(later, name) for name in _NAMES}
        return type(self)(**sums | {"lag": later.lag})

    @classmethod
    def stacked(cls, rungs: list[Self], n_states: int) -> Self:
        rows = ([getattr(rung, name) for rung in rungs] for name in _NAMES)
        return cls(*(np.reshape(row, (-1, n_states)) for row in rows))

    def mean(self, total: Floats) -> Floats:
        """nan where no run has a verdict."""
        return total / np.where(self.weight > 0, self.weight, np.nan)


_NAMES = [field.name for field in fields(Readings)]


def start_run(world: World, settings: Settings, q: Floats, steps: int) -> Run:
    """A run that samples often enough to resolve 1 %, and keeps no history."""
    pairs, usual = 1 << (world.n_pairs - 1).bit_length(), Schedule.fitting(world)
    stride = max(8 * pairs, 64) if pairs <= 1024 else 2 * pairs
    run = Run(world, settings, q, usual._replace(longest_stride=stride, kept=1))
    # The table has settled already. A window that counts as opened long ago drops no step.
    run.window = replace(run.window, opened=-steps)
    return run


def read(report: Report) -> Readings:
    run = report.run
    steps, gaps, verdicts = report.measured.steps, report.gaps, report.verdicts
    weight = verdicts.among(*JUDGED) * float(steps)
    # A run that happened to meet no flip shows no scatter, so the variance has a floor.
    floor = STABLE_FLIP_SHARE * (_FLIP_LENGTH * verdicts.lag + 1 / report.measured.samples)
    variance = np.maximum(_scatter(run, gaps.leading), floor)
    # Without exploration, a wrong action can stay on top at any η and never flip.
    explores = run.settings.behaviour.explores(run.settings)
    return Readings(
        weight=weight,
        off_share=weight * np.nan_to_num(gaps.off_share),
        variance=weight**2 * np.nan_to_num(variance),
        cost=np.where(weight > 0, weight * report.flip_costs, 0),
        misranked=weight * (gaps.misranked & explores),
        lag=verdicts.lag * steps * run.settings.eta,
    )


def _scatter(run: Run, leading: Bools) -> Floats:
    """The variance of each state's share, from how it differs between the window's blocks."""
    blocks = [block for block in run.window.blocks if block.samples[0]]
    greedy = np.array([block.moments[:, layout.GREEDY] / block.samples[0] for block in blocks])
    shares = run.world.state_sum(greedy * leading)
    weights = np.array([block.samples[0] * block.stride for block in blocks], float)
    weights /= weights.sum()
    return weights**2 @ (shares - weights @ shares) ** 2
