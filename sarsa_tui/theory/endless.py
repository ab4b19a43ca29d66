"""Which states can end their episode, and which can go on for ever. At γ = 1 all hangs on that."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.theory.linear import by_state, transitions
from sarsa_tui.theory.policy import values_after
from sarsa_tui.worlds.world import World

STOP = -1  # in place of a chosen pair: the state is worth 0


class Graph:
    """Questions about where sets of pairs can lead, whatever the chances are."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.moves = transitions(world)
        self.every_pair = np.ones(world.n_pairs, bool)
        self.may_end = world.over_outcomes(world.ends * 1.0) > 0

    def owners(self, pairs: Bools) -> Bools:
        return self.world.state_sum(pairs) > 0

    def distance(self, targets: Bools, pairs: Bools) -> Floats:
        """The fewest steps from each state to a target, by these pairs."""
        if not targets.any():
            return np.full(len(targets), np.inf)
        backwards = (by_state(self.world, pairs * 1.0) @ self.moves).T
        return dijkstra(backwards, indices=np.flatnonzero(targets), unweighted=True, min_only=True)

    def reaches(self, targets: Bools, pairs: Bools | None = None) -> Bools:
        return np.isfinite(self.distance(targets, self.every_pair if pairs is None else pairs))

    def can_finish(self, pairs: Bools, stops: Bools) -> Bools:
        return self.reaches(stops | self.owners(pairs & self.may_end), pairs)

    def closed(self, pairs: Bools) -> Bools:
        """The largest part of these pairs that never leads to a state without one of them."""
        pairs, into = pairs.copy(), self.moves.tocsc()
        left = self.world.state_sum(pairs)
        lost = np.flatnonzero(left == 0)
        while len(lost):
            dropped = np.unique(into[:, lost].indices)
            dropped = dropped[pairs[dropped]]
            pairs[dropped] = False
            states = self.world.pair_state[dropped]
            np.subtract.at(left, states, 1)
            lost = np.unique(states[left[states] == 0])
        return pairs

    def surely_finishing(self, pairs: Bools, stops: Bools) -> Bools:
        """The pairs after which some policy is certain to reach an end or a stop."""
        while True:
            kept = self.closed(pairs & self.world.to_pairs(self.can_finish(pairs, stops)))
            if np.array_equal(kept, pairs):
                return kept
            pairs = kept

    def way_out(self, pairs: Bools, stops: Bools) -> Ints:
        """For each state a pair that heads for the nearest end or stop, where there is one."""
        world = self.world
        distance = self.distance(stops | self.owners(pairs & self.may_end), pairs)
        distance = np.minimum(distance, world.n_states) + 1
        after = values_after(world, distance)
        nears = world.over_outcomes(1.0 * (after < distance[world.pair_state[world.outcome_pair]]))
        score = np.where(nears > 0, -world.over_outcomes(after), -2.0 * world.n_states - 2)
        choice = world.best_pair(np.where(pairs, score, -np.inf))
        return np.where(stops | ~self.owners(pairs), STOP, choice)
