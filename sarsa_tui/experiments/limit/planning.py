"""Where the next steps are spent: at the rungs that can still narrow a state's bounds."""

from collections.abc import Mapping

import numpy as np

from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.arrays import Floats
from sarsa_tui.experiments.limit.result import Limit
from sarsa_tui.experiments.limit.rungs import Readings
from sarsa_tui.numbers import ladder

MAIN_RUNGS = ladder(-7, 0)
# Rungs in between are added only for the states that may be the first to flip.
_FINE_RUNGS = [float(f"{step}e{power}") for power in range(-7, 0) for step in (1.4, 3, 7)]
_ASIDE = 9  # runs for the other states are this many times shorter
_CLOSE_ENOUGH, _CLOSE_ENOUGH_ASIDE = 1.3, 1.6  # the factor between a state's bounds
_LUCKY_BELOW = 2 * 10**6  # steps: shorter runs can give close bounds by luck
_FEWEST_LAGS = 12  # in a run: a shorter one could hardly show that a state is stable


def wanted_runs(
    limit: Limit, rungs: Mapping[float, Readings], vouching: Floats, length: int
) -> dict[float, int]:
    """The steps for each η, `length` at most."""
    states = limit.by_state
    low, high = states.stable_to, states.unstable_from
    has_low, may_be_first = (low > 0) & ~states.hovers, low < limit.unstable_from
    is_open = high > low * np.where(may_be_first, _CLOSE_ENOUGH, _CLOSE_ENOUGH_ASIDE)
    is_open |= may_be_first & (length < _LUCKY_BELOW)
    is_open = (is_open | states.hovers) & states.has_rival & (low < 1)

    # Without a firm lower bound, try around the last rung at which the state came near to 1 %.
    is_near = limit.flip_shares >= STABLE_FLIP_SHARE / 2
    last = np.where(is_near, limit.etas[:, None], np.minimum(high, 1)).min(axis=0)
    reach = np.where(may_be_first, 1.5, 2)  # to the rungs that the bounds are interpolated from
    floor = np.where(has_low, low / reach, np.minimum(last, vouching) / 2.6)
    ceiling = np.where(has_low, high * reach, np.minimum(0.99 * high, 2.6 * last))

    runs = {}
    for eta in MAIN_RUNGS + _FINE_RUNGS:
        nearest = rungs[min(rungs, key=lambda other: abs(np.log(other / eta)))]
        needed = _FEWEST_LAGS * nearest.lag / eta
        in_reach = (floor <= eta) & (eta <= ceiling)
        decides = may_be_first & (eta <= 1.5 * limit.unstable_from)
        asking = in_reach & is_open
        if eta in _FINE_RUNGS and eta not in rungs:
            # Bounds can look close across a sudden rise in the share, until this rung is tried.
            asking = in_reach & decides & has_low & (high < np.inf)
        if (asking & decides & (needed <= length)).any():
            runs[eta] = length
        elif (asking & (needed <= length // _ASIDE)).any():
            runs[eta] = length // _ASIDE
    return runs
