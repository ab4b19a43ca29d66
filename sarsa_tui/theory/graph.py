"""Which states can end their episode, and which can go on for ever.

At γ = 1 that decides which values are finite. A state is idle if it can loop for ever at no cost.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.theory.bellman import values_after
from sarsa_tui.theory.linear import by_state, transitions
from sarsa_tui.theory.work import Work
from sarsa_tui.worlds.world import World

STOP = -1  # in place of a chosen pair: the state is worth 0
_WORK_PER_ROUND = 1e5  # of a Python loop around a few small numpy calls


class Graph:
    """Questions about where sets of pairs can lead, whatever the chances are."""

    def __init__(self, world: World, work: Work) -> None:
        self.world, self.work = world, work
        self.moves = transitions(world)
        self.every_pair = np.ones(world.n_pairs, bool)
        self.may_end = world.over_outcomes(world.ends * 1.0) > 0

    def states_of(self, pairs: Bools) -> Bools:
        """The states that have one of these pairs."""
        states = np.zeros(self.world.n_states, bool)
        states[self.world.pair_state[pairs]] = True
        return states

    def sources(self, pairs: Bools) -> csr_array:
        """Row s holds the states that can lead to s in one step, by these pairs."""
        if pairs.all():
            return self._all_sources
        return (by_state(self.world, pairs * 1.0) @ self.moves).T.tocsr()

    @cached_property
    def _all_sources(self) -> csr_array:
        moves, states = self.moves, self.world.n_states
        rows = moves.data, moves.indices, moves.indptr[self.world.first_pair]
        sources = csr_array(rows, (states, states)).T.tocsr()
        sources.sum_duplicates()
        return sources

    def distance(self, targets: Bools, pairs: Bools) -> Floats:
        """The fewest steps from each state to a target, by these pairs."""
        if not targets.any():
            return np.full(len(targets), np.inf)
        if targets.all():
            return np.zeros(len(targets))
        self.work.spend(20 * self.moves.nnz)
        starts = np.flatnonzero(targets)
        return dijkstra(self.sources(pairs), indices=starts, unweighted=True, min_only=True)

    def reaches(self, targets: Bools, pairs: Bools | None = None) -> Bools:
        """The states that can get to a target, by these pairs or else by any."""
        return np.isfinite(self.distance(targets, self.every_pair if pairs is None else pairs))

    def can_finish(self, pairs: Bools, idle: Bools) -> Bools:
        """The states that can get to the episode's end or to an idle state, by these pairs."""
        return self.reaches(idle | self.states_of(pairs & self.may_end), pairs)

    def closed_subset(self, pairs: Bools) -> Bools:
        """The largest part of these pairs that never leads to a state without one of them."""
        left = self.world.state_sum(pairs)
        lost = np.flatnonzero(left == 0)
        if not len(lost):
            return pairs
        pairs, into = pairs.copy(), self.moves.tocsc()
        while len(lost):
            self.work.spend(_WORK_PER_ROUND)
            dropped = np.unique(into[:, lost].indices)
            dropped = dropped[pairs[dropped]]
            pairs[dropped] = False
            states = self.world.pair_state[dropped]
            np.subtract.at(left, states, 1)
            lost = np.unique(states[left[states] == 0])
        return pairs

    def surely_finishing(self, pairs: Bools, idle: Bools) -> Bools:
        """The pairs after which some policy is certain to reach an end or an idle state."""
        while True:
            kept = self.closed_subset(pairs & self.world.to_pairs(self.can_finish(pairs, idle)))
            if np.array_equal(kept, pairs):
                return kept
            pairs = kept

    def towards_end(self, pairs: Bools, idle: Bools) -> Ints:
        """For each state a pair that heads for the nearest end or idle state, if any."""
        world = self.world
        distance = self.distance(idle | self.states_of(pairs & self.may_end), pairs)
        distance = np.minimum(distance, world.n_states) + 1
        after = values_after(world, distance)
        gets_closer = world.over_outcomes(
            1.0 * (after < distance[world.pair_state[world.outcome_pair]])
        )
        score = np.where(gets_closer > 0, -world.over_outcomes(after), -2.0 * world.n_states - 2)
        choice = world.best_pair(np.where(pairs, score, -np.inf))
        return np.where(idle | ~self.states_of(pairs), STOP, choice)
