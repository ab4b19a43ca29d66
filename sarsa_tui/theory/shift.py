"""Why the mean table misses Q°: three effects of order η, each a steady push c on δ.

    curvature   c = γ·P·B, from the bias term B
    lingering   c(x) = (J·W·Z)[x,x] / d(x), where W is how an error changes what is chosen
    path        the same, where W is how an update goes together with the pair that follows it

Z[y,x] counts the extra visits to x that follow from being in y now.
"""

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.theory.linear import by_state, transitions
from sarsa_tui.theory.linearised import Linearised
from sarsa_tui.theory.results import Shift


def shift(near: Linearised, covariance: Floats, bias_term: Floats) -> Shift:
    chain = _Chain(near)
    # Q-learning backs up the maximum, which is straight between flips.
    curvature = near.moves @ bias_term[near.states] * (near.settings.algorithm != "q-learning")
    lingering = np.zeros(len(near.d))
    if near.settings.softmax:
        relative = covariance - (chain.choose @ covariance).T[:, chain.state]
        lingering = chain.push(relative * (near.settings.beta * near.d))
    path = chain.push(near.settings.eta * near.d[:, None] * chain.update_with_next_pair())
    return Shift(*(near.everywhere(near.response(c)) for c in (curvature, lingering, path)))


class _Chain:
    """The walk among the reached pairs, with a restart after each episode."""

    def __init__(self, near: Linearised) -> None:
        self.near = near
        self.state = np.searchsorted(near.states, near.world.pair_state[near.pairs])
        self.choose = by_state(near.world, near.pi)[near.states][:, near.pairs]
        onward = self._next_state(1.0)
        self.later_visits = onward @ self._extra_visits(self.choose @ onward)

    def push(self, w: Floats) -> Floats:
        """(J·W·Z)[x,x] / d(x). W's rows sum to 0, so Z's columns matter only up to a constant."""
        drift = self.near.drift(w)
        later = np.einsum("xy,xy->x", drift, self.later_visits.T[self.state])
        return drift.diagonal() / self.near.d + later

    def update_with_next_pair(self) -> Floats:
        """E[δ·1{the next pair is y} given x]."""
        near = self.near
        joint = self._next_state(near.surprise) @ self.choose
        if near.settings.algorithm == "sarsa":
            joint += near.moves @ self.choose.multiply(near.advantage[near.pairs]).toarray()
        return joint

    def _next_state(self, weight: Floats | float) -> Floats:
        near, world = self.near, self.near.world
        ending = world.over_outcomes(world.ends * weight)[near.pairs]
        restart = np.outer(ending, world.start_for(near.settings)[near.states])
        return transitions(world, weight)[near.pairs][:, near.states].toarray() + restart

    def _extra_visits(self, steps: Floats) -> Floats:
        """Z[s,t] / d(t) for the states.

        Counting visits until the commonest state keeps rare states' digits, which the usual
        (I − K + 1·dᵀ)⁻¹ loses.
        """
        d = np.bincount(self.state, self.near.d)
        steps[:, d.argmax()] = 0
        visits = np.linalg.inv(np.eye(len(d)) - steps.T).T
        return visits / d - visits.sum(axis=1, keepdims=True)
