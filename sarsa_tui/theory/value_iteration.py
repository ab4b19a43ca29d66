"""The exact values of a large grid, in time that grows in proportion to its size.

As in a shortest-path search, states join ring by ring, outwards from the best exit. Each pass
updates, in that order, those whose successors have changed. Exploration and slip make a value
depend on the rings behind it too, but ever more weakly, so only a band of rings is ever stale.
Where the agent mostly wanders the band grows without end, and policy iteration takes over.
"""

from functools import partial

import numpy as np

from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.theory.equation import ROUNDING, Equation, Values
from sarsa_tui.theory.gauss_seidel import FlatEquation, iterate
from sarsa_tui.theory.linear import LONGEST_HORIZON, band_width, is_narrow

FEWEST_STATES = 10_000  # for fewer, policy iteration is done before numba has loaded
_WORK_PER_CALL = 2e7


class _TooSlow(Exception):
    """Policy iteration would be quicker."""


def value_iteration(equation: Equation, share: Floats) -> Values | None:
    """None if the method does not suit this world, or if its result cannot be trusted."""
    world, states = equation.world, equation.world.n_states
    if states < FEWEST_STATES or (share > 1).any():
        return None
    if not (world.grid or is_narrow(band_width(equation.graph.sources(equation.pairs)), states)):
        return None
    try:
        return _checked_values(equation, share)
    except _TooSlow:
        return None


def _checked_values(equation: Equation, share: Floats) -> Values | None:
    world, rings = equation.world, _Rings(equation, share)
    value = rings.solve(world.mean_reward, equation.pairs, rtol=1e-15)
    if not np.isfinite(value).all() or (value[equation.idle] < 0).any():
        return None

    # The same passes add up other costs along the best actions, where a rough answer will do.
    q = np.where(equation.pairs, equation.q(value), -np.inf)
    top = world.state_max(q)
    best = q >= world.to_pairs(top - ROUNDING * np.abs(top))
    if 1 - equation.gamma < 1 / LONGEST_HORIZON:
        # Small changes prove a small error only if episodes end, and in not too many steps.
        steps = -rings.solve(np.full(world.n_pairs, -1.0), best, atol=0.5)
        if not steps.max() < LONGEST_HORIZON / 2:
            return None
    sizes = value
    if world.reward.min() < 0 < world.reward.max():
        sizes = rings.solve(-equation.reward_size, best, rtol=0.01)
    return Values(value, equation.rounding_from_sizes(sizes))


class _Rings:
    """The equation with its states renumbered ring by ring. `solve` takes the world's numbers."""

    def __init__(self, equation: Equation, share: Floats) -> None:
        world, graph, ring = equation.world, equation.graph, _ring_numbers(equation)
        order = np.argsort(ring, kind="stable")
        self._work, self._place = equation.work, np.empty(len(order), np.uint32)
        self._place[order] = np.arange(len(order))
        counts = world.action_counts[order]
        first_pair = np.append(0, counts.cumsum())
        moved_by = np.repeat(world.first_pair[order] - first_pair[:-1], counts)
        self._pairs = np.arange(world.n_pairs) + moved_by
        moves, sources = graph.moves[self._pairs], graph.sources(equation.pairs)[order]
        self._work.spend(20 * moves.nnz)
        ring = np.sort(ring[np.isfinite(ring)])
        self._model = partial(
            FlatEquation,
            first_pair=first_pair.astype(np.uint32),
            share=share[order],
            first_move=moves.indptr.astype(np.uint32),
            next_state=self._place[moves.indices],
            chance=equation.gamma * moves.data,
            first_source=sources.indptr.astype(np.uint32),
            source=self._place[sources.indices],
            ring_end=np.searchsorted(ring, ring, side="right").astype(np.uint32),
        )

    def solve(self, reward: Floats, allowed: Bools, rtol: float = 0.0, atol: float = 0.0) -> Floats:
        """Each state's value, for these rewards and a choice among these pairs."""
        pairs, states = self._pairs, len(self._place)
        model = self._model(reward=reward[pairs], allowed=allowed[pairs], rtol=rtol, atol=atol)
        value, stale, band = np.zeros(states), np.ones(states, bool), np.zeros(2, np.int64)
        value[: len(model.ring_end)] = np.nan  # until its first update
        work_per_update = 3 * (len(model.reward) + len(model.chance)) / states
        updates, per_call = 0, int(_WORK_PER_CALL / work_per_update) + 1
        while made := iterate(model, value, stale, band, per_call):
            updates += made
            self._work.spend(made * work_per_update)
            self._work.report(updates, 30 * states, "updates towards Q°")
            if updates > _most_updates(states):
                raise _TooSlow
        return value[self._place]


def _ring_numbers(equation: Equation) -> Floats:
    """Rings start at the best exits; for what is left, at any exit; and then anywhere.

    A state with no pair to choose is worth 0, and its number is inf.
    """
    world, graph = equation.world, equation.graph
    exits = np.flatnonzero(world.ends) if world.has_episodes else np.arange(len(world.ends))
    best = np.zeros(world.n_pairs, bool)
    best[world.outcome_pair[exits[world.reward[exits] == world.reward[exits].max()]]] = True
    ring = np.full(world.n_states, np.inf)
    for earlier, pairs in enumerate((best, graph.may_end, equation.pairs)):
        centres = graph.states_of(pairs & equation.pairs) & np.isinf(ring)
        ring = np.minimum(ring, earlier * world.n_states + graph.distance(centres, equation.pairs))
    return ring


def _most_updates(states: int) -> float:
    """In the time that these take, policy iteration would be half done."""
    return 2 * states**1.5
