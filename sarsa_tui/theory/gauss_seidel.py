"""The compiled passes of `value_iteration`, which explains them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.compiling import entry, inlined

Indices = NDArray[np.uint32]  # unsigned, so that numba does not test for negative ones

_TINY = 1e-300  # a smaller value counts as 0: processors are slow close to underflow
_VERY_LOW = -1e200
_SKIPS_PER_UPDATE = 32


class FlatEquation(NamedTuple):
    """V = (1 − share)·(the best allowed Q) + share·(mean Q), in flat arrays like a World's.

    The states are numbered ring by ring, so that a pass reads memory in order.
    """

    first_pair: Indices
    share: Floats  # for each state
    reward: Floats  # for each pair
    allowed: Bools  # for each pair
    first_move: Indices
    next_state: Indices
    chance: Floats  # times γ
    first_source: Indices
    source: Indices  # the states that lead to each state
    ring_end: Indices  # for each state that has a ring, the first state of the next ring
    rtol: float  # a value counts as unchanged within these two
    atol: float


@entry
def iterate(model: FlatEquation, value: Floats, stale: Bools, band: Ints, enough: int) -> int:
    """Whole passes, until no value is stale or there were enough updates. Returns their number.

    A state is stale if a value that it depends on has changed. `band` holds the first stale state
    and how many states have joined. Skipping over states takes time too, and counts as updates.
    """
    first_stale, joined, last = band[0], band[1], len(model.ring_end) - 1
    updates = 0
    while updates < enough and first_stale <= last:
        # One more ring joins. Where passes have grown long, more do, so that there are few passes.
        joined = np.int64(model.ring_end[min(joined + (joined - first_stale) // 256, last)])
        start, first_stale = first_stale, joined
        updates += (joined - start) // _SKIPS_PER_UPDATE
        for state in range(start, joined):
            if stale[state]:
                stale[state] = False
                updates += 1
                if _update(model, value, state):
                    for link in range(model.first_source[state], model.first_source[state + 1]):
                        stale[model.source[link]] = True
                        first_stale = min(first_stale, np.int64(model.source[link]))
    band[0], band[1] = first_stale, joined
    return updates


@inlined
def _update(model: FlatEquation, value: Floats, state: int) -> bool:
    """Solves the state's own equation, given the other values. Returns whether that changed it.

    Each Q is rest + loop·V, where `loop` is the chance to stay or to get to a state with no value
    yet. Before V is known, the best action is taken to be the one that loops least.
    """
    old = value[state]
    guess = _VERY_LOW if np.isnan(old) else old
    top, best_rest, best_loop, all_rest, all_loop = -np.inf, 0.0, 0.0, 0.0, 0.0
    first, end = model.first_pair[state], model.first_pair[state + 1]
    for pair in range(first, end):
        rest, loop = model.reward[pair], 0.0
        for move in range(model.first_move[pair], model.first_move[pair + 1]):
            after = model.next_state[move]
            if after == state or np.isnan(value[after]):
                loop += model.chance[move]
            else:
                rest += model.chance[move] * value[after]
        all_rest, all_loop = all_rest + rest, all_loop + loop
        if model.allowed[pair] and rest + loop * guess > top:
            top, best_rest, best_loop = rest + loop * guess, rest, loop
    greedy_part, mean_part = 1 - model.share[state], model.share[state] / (end - first)
    rest = greedy_part * best_rest + mean_part * all_rest
    loop = greedy_part * best_loop + mean_part * all_loop
    if loop > 1 - 1e-9:  # the equation does not fix V, so take one step from the old value
        rest, loop = rest + loop * (0.0 if np.isnan(old) else old), 0.0
    new = rest / (1 - loop)
    if abs(new) < _TINY:
        new = 0.0
    # The division magnifies rounding errors, which must not count as changes for ever.
    if abs(new - old) * (1 - loop) <= model.rtol * abs(new) + model.atol:
        return False
    value[state] = new
    return True
