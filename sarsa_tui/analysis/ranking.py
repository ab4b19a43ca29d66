"""Gap against fluctuation: how safely each state's best action leads."""

from dataclasses import dataclass

import numpy as np

from sarsa_tui.analysis.measure import Measured
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.theory.results import Solution
from sarsa_tui.worlds.world import World


@dataclass(frozen=True, eq=False)
class Ranking:
    """One entry for each state. With no other action, pairs are −1 and figures nan."""

    second: Ints
    gap: Floats
    gap_sigma: Floats
    rival: Ints  # the pair that the best one leads by the fewest standard deviations
    rival_lead: Floats
    rival_sigma: Floats
    margin: Floats  # that number of standard deviations
    flip_share: Floats
    tie_share: Floats  # of the time that one of several equally good actions was greedy
    misranked: Bools  # the top-ranked action is not the best one of Q°


def rank_actions(world: World, measured: Measured, solution: Solution | None) -> Ranking:
    best, lead, spread = measured.best, measured.lead, measured.lead_sigma
    is_best = np.arange(world.n_pairs) == world.to_pairs(best)
    exact_best = np.zeros(world.n_pairs, bool) if solution is None else solution.best
    n_exact_best = world.state_sum(exact_best)
    in_tie = exact_best & world.to_pairs(exact_best[best])

    margins = np.divide(lead, spread, out=np.where(lead > 0, np.inf, 0.0), where=spread > 0)
    # Where nothing fluctuates, the nearest action is the rival.
    unshaken = 1e300 * (1 + lead / lead.max(initial=1e-300))
    second = _least(world, lead, ~is_best)
    rival = _least(world, np.minimum(margins, unshaken), ~is_best & ~in_tie)
    tie_share = world.state_sum(measured.greedy_share * exact_best) * (n_exact_best > 1)
    flip_share = np.clip(1 - measured.greedy_share[best], 0, 1) * (measured.samples > 0)
    return Ranking(
        second=second,
        gap=_at(lead, second),
        gap_sigma=_at(spread, second),
        rival=rival,
        rival_lead=_at(lead, rival),
        rival_sigma=_at(spread, rival),
        margin=_at(
            np.where((lead + spread == 0) | (measured.samples == 0), np.nan, margins), rival
        ),
        flip_share=flip_share.round(12),  # the blocks' weights sum to 1 only up to rounding
        tie_share=tie_share,
        misranked=(n_exact_best > 0) & ~exact_best[best],
    )


def order(world: World, table: Floats) -> Ints:
    """All pairs, state by state, each state's from the highest value down."""
    return np.lexsort((-table, world.pair_state))


def _least(world: World, values: Floats, allowed: Bools) -> Ints:
    pairs = world.best_pair(np.where(allowed, -values, -np.inf))
    return np.where(allowed[pairs], pairs, -1)


def _at(values: Floats, pairs: Ints) -> Floats:
    return np.where(pairs >= 0, values[pairs], np.nan)
