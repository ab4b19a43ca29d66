"""The dip: how far the best action's lead falls below the gap in the worst 1 % of the time.

That is the 1 % quantile of the lead over all other actions. It is estimated from a normal
distribution, and corrected by the few tables that are kept whole. The share of time that the lead
was negative is known from every sample, and says on which side of zero the quantile lies. Both
estimates keep to that side, so the dip is smaller than the gap just when the policy holds.
"""

from statistics import NormalDist

import numpy as np

from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE, Gaps
from sarsa_tui.analysis.measure import Measured
from sarsa_tui.arrays import Floats
from sarsa_tui.learning.window import History
from sarsa_tui.worlds.world import World

_FEWEST_TABLES = 100  # fewer cannot show a 1 % quantile
_QUANTILE_NOISE = 8.0  # two standard errors of that quantile, in units of σ/√tables
_Z = np.linspace(-6, 6, 241)
_NORMAL_CDF = np.array([NormalDist().cdf(z) for z in _Z])


def dips(world: World, measured: Measured, gaps: Gaps, history: tuple[History, ...]) -> Floats:
    """For each state; nan where no action can overtake the best."""
    low = _normal_quantile(world, measured, gaps)
    if (tables := sum(len(part.steps) for part in history)) >= _FEWEST_TABLES:
        leads = np.concatenate([_leads(world, gaps, part.tables) for part in history])
        # The sampled quantile is noisy, so it counts only as far as it clearly differs.
        difference = np.nan_to_num(_sampled_quantile(leads, gaps) - low)
        noise = _QUANTILE_NOISE * leads.std(axis=0) / np.sqrt(tables)
        low += difference * (difference / np.hypot(difference, noise + 1e-300)) ** 2
    dip = np.maximum(gaps.lead - low, 0)
    # Neither rounding nor a lead of exactly zero may put a state on the wrong side.
    below_gap = np.minimum(dip, np.nextafter(gaps.lead, 0))
    return np.where(gaps.holds, below_gap, np.maximum(dip, gaps.lead))


def _leads(world: World, gaps: Gaps, tables: Floats) -> Floats:
    """For each table and state, the lead of the leading actions over the rest; 0 with no rest."""
    rest = world.state_max(np.where(gaps.leading, -np.inf, tables))
    top = world.state_max(np.where(gaps.leading, tables, -np.inf))
    return np.where(gaps.runner_up >= 0, top - rest, 0)


def _level_within_side(gaps: Gaps) -> Floats:
    """Which quantile of the positive leads (if it holds) or the negative ones is the 1 % of all."""
    off, wanted = gaps.off_share, STABLE_FLIP_SHARE
    return np.where(gaps.holds, wanted - off, wanted) / np.where(gaps.holds, 1 - off, off)


def _sampled_quantile(leads: Floats, gaps: Gaps) -> Floats:
    """From a row for each table. nan where none of them has a lead on the right side of zero."""
    tables, states = len(leads), np.arange(leads.shape[1])
    leads = np.sort(leads, axis=0)
    negative = (leads <= 0).sum(axis=0)
    first = np.where(gaps.holds, negative, 0)
    count = np.where(gaps.holds, tables - negative, negative)

    def ranked(rank: Floats) -> Floats:
        """The side's leads count from 1, and zero is their neighbour."""
        is_zero = np.where(gaps.holds, rank < 1, rank > count)
        rows = np.clip(first + rank - 1, 0, tables - 1).astype(int)
        return np.where(is_zero, 0, leads[rows, states])

    rank, fraction = np.divmod(_level_within_side(gaps) * (count + 1), 1)
    quantile = ranked(rank) + fraction * (ranked(rank + 1) - ranked(rank))
    return np.where((count > 0) & (rank >= 1), quantile, np.nan)


def _normal_quantile(world: World, measured: Measured, gaps: Gaps) -> Floats:
    """As if the lead over the most dangerous action were normal on each side of zero."""
    z = NormalDist().inv_cdf(STABLE_FLIP_SHARE)
    lows = np.where(gaps.leading, np.inf, measured.lead + z * measured.lead_sigma)
    danger = world.best_pair(-lows)
    mean, sigma = measured.lead[danger], measured.lead_sigma[danger]
    negative = np.interp(-mean / np.where(sigma > 0, sigma, np.inf), _Z, _NORMAL_CDF)
    level = _level_within_side(gaps)
    level = np.where(gaps.holds, negative + level * (1 - negative), level * negative)
    return mean + sigma * np.interp(level, _NORMAL_CDF, _Z)
