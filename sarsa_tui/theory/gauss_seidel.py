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


class Model(NamedTuple):
    """V = (1 − share)·(the best allowed Q) + share·(mean Q), in flat arrays like a World's."""

    first_pair: Indices
    share: Floats  # for each state
    reward: Floats  # for each pair
    allowed: Bools  # for each pair
    first_move: Indices
    next_state: Indices
    chance: Floats  # times γ
    first_source: Indices
    source: Indices  # the states that lead to each state
    rtol: float  # a value counts as unchanged within these two
    atol: float


class Queue(NamedTuple):
    order: Indices  # the states that have joined
    place: Indices  # each state's index in the order; the number of states until it joins
    stale: Bools  # by place: a value that it depends on has changed
    marks: Ints  # the first stale place; how many have had their sources added; how many joined


@entry
def iterate(model: Model, queue: Queue, value: Floats, enough: int) -> int:
    """Whole passes, until no value is stale or there were enough updates. Returns their number.

    Skipping over states takes time too, so it adds to that number.
    """
    order, place, stale, marks = queue
    first_stale, expanded, joined = marks[0], marks[1], marks[2]
    updates = 0
    while updates < enough and first_stale < joined:
        start, first_stale = first_stale, joined
        updates += (joined - start) // _SKIPS_PER_UPDATE
        for index in range(start, joined):
            if stale[index]:
                stale[index] = False
                updates += 1
                if _update(model, value, order[index]):
                    for link in _links(model, order[index]):
                        dependant = place[model.source[link]]
                        stale[dependant] = True
                        first_stale = min(first_stale, dependant)
        # One more ring joins. Where passes have grown long, more do, so that there are few passes.
        ring_end, wanted = joined, joined + (joined - start) // 256
        while expanded < ring_end or expanded < joined < wanted:
            for link in _links(model, order[expanded]):
                source = model.source[link]
                if place[source] == len(order):
                    order[joined], place[source] = source, joined
                    joined += 1
            expanded += 1
    marks[0], marks[1], marks[2] = first_stale, expanded, joined
    return updates


@inlined
def _links(model: Model, state: int) -> range:
    return range(model.first_source[state], model.first_source[state + 1])


@inlined
def _update(model: Model, value: Floats, state: int) -> bool:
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
