"""How far each state's best action leads the others, and how often it loses that lead."""

from dataclasses import dataclass

import numpy as np

from sarsa_tui.analysis.measure import Measured
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.theory.results import Solution
from sarsa_tui.worlds.world import World

STABLE_FLIP_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Gaps:
    """Flips within a tie of Q° cost nothing, so tied actions lead together."""

    leading: Bools  # for each pair: it is the best by ⟨Q⟩, or tied with that one in Q°
    # For each state. Where there is no other action, pairs are −1 and figures nan.
    runner_up: Ints  # the highest pair that is not leading
    lead: Floats  # of the best action over the runner-up
    rival: Ints  # the pair that the best one leads by the fewest standard deviations
    margin: Floats  # that number of standard deviations
    flip_share: Floats  # of the time that the best action was not greedy
    off_share: Floats  # of the time that no leading action was greedy
    misranked: Bools  # the best action is not the best one of Q°

    @property
    def holds(self) -> Bools:
        """The one test of stability. Verdicts, dips and sentences all follow it."""
        return self.off_share < STABLE_FLIP_SHARE


def find_gaps(world: World, measured: Measured, solution: Solution | None) -> Gaps:
    best, lead, spread = measured.best, measured.lead, measured.lead_sigma
    exact_best = np.zeros(world.n_pairs, bool) if solution is None else solution.best
    leading = exact_best & world.to_pairs(exact_best[best])
    leading[best] = True

    margins = np.divide(lead, spread, out=np.where(lead > 0, np.inf, 0.0), where=spread > 0)
    runner_up = lowest_pair(world, lead, ~leading)
    rival = lowest_pair(world, np.minimum(margins, 1e300), ~leading)
    rival = np.where(np.isinf(margins[rival]), runner_up, rival)  # nothing fluctuates
    has_margin = (lead + spread > 0) & (measured.samples > 0)

    def share_without(greedy_share: Floats) -> Floats:
        # The blocks' weights sum to 1 only up to rounding.
        return (np.clip(1 - greedy_share, 0, 1) * (measured.samples > 0)).round(12)

    return Gaps(
        leading=leading,
        runner_up=runner_up,
        lead=at_pairs(lead, runner_up),
        rival=rival,
        margin=at_pairs(np.where(has_margin, margins, np.nan), rival),
        flip_share=share_without(measured.greedy_share[best]),
        off_share=share_without(world.state_sum(measured.greedy_share * leading)),
        misranked=(world.state_sum(exact_best) > 0) & ~exact_best[best],
    )


def second_best(world: World, measured: Measured) -> Ints:
    """The pair that ranks second by ⟨Q⟩, tied with the best or not; −1 if there is none."""
    is_other = np.arange(world.n_pairs) != world.to_pairs(measured.best)
    return lowest_pair(world, measured.lead, is_other)


def order(world: World, table: Floats) -> Ints:
    """All pairs, state by state, each state's from the highest value down."""
    width = world.n_pairs // world.n_states
    if (world.action_counts == width).all():  # several times as fast
        places = np.argsort(-table.reshape(-1, width), kind="stable")
        return (world.first_pair[:-1, None] + places).ravel()
    return np.lexsort((-table, world.pair_state))


def lowest_pair(world: World, values: Floats, allowed: Bools) -> Ints:
    """Each state's allowed pair with the lowest value, or −1."""
    pairs = world.best_pair(np.where(allowed, -values, -np.inf))
    return np.where(allowed[pairs], pairs, -1)


def at_pairs(values: Floats, pairs: Ints) -> Floats:
    """nan for −1."""
    return np.where(pairs >= 0, values[pairs], np.nan)
