"""Why the mean table misses Q°: three effects of order η, each a steady push c on δ.

    curvature   c = γ·P·B, from the bias term B
    lingering   c(x) = (J·W·Z)[x,x] / d(x), where W is how an error changes what is chosen
    path        the same, where W is how an update goes together with the pair that follows it

Z[y,x] counts the extra visits to x that follow from being in y now.
"""

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.theory.linear import LONGEST_HORIZON, Unsolved, transitions
from sarsa_tui.theory.linearised import Linearised
from sarsa_tui.theory.results import Shift


def shift(near: Linearised, covariance: Floats, bias_term: Floats) -> Shift:
    if near.settings.max_steps:
        raise Unsolved("the formula does not cover episodes that are cut")
    if np.isnan(bias_term[near.states]).any():
        raise Unsolved("at this β and η, softmax jumps rather than bends")
    chain = _Chain(near)
    curvature = near.moves @ bias_term[near.states]
    lingering: Floats = np.zeros(len(near.d))
    if near.settings.softmax:
        relative = covariance - (near.choose @ covariance).T[:, near.state]
        lingering = chain.push(relative * (near.settings.beta * near.d))
    path = chain.push(near.settings.eta * near.d[:, None] * chain.update_with_next_pair())
    return Shift(*(near.everywhere(near.response(c)) for c in (curvature, lingering, path)))


class _Chain:
    """The walk among the reached pairs, with a restart after each episode."""

    def __init__(self, near: Linearised) -> None:
        self.near = near
        onward = self._next_state(1.0)
        self.later_visits = onward @ self._extra_visits(near.choose @ onward)

    def push(self, w: Floats) -> Floats:
        """(J·W·Z)[x,x] / d(x). W's rows sum to 0, so Z's columns matter only up to a constant."""
        drift = self.near.drift(w)
        later = np.einsum("xy,xy->x", drift, self.later_visits.T[self.near.state])
        return drift.diagonal() / self.near.d + later

    def update_with_next_pair(self) -> Floats:
        """E[δ·1{the next pair is y} given x]."""
        near = self.near
        joint = self._next_state(near.surprise) @ near.choose
        if near.settings.algorithm == "sarsa":
            joint += near.moves @ near.choose.multiply(near.advantage[near.pairs]).toarray()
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
        d = np.bincount(self.near.state, self.near.d)
        steps[:, d.argmax()] = 0
        # The faint leak keeps the matrix regular where parts of the world hardly meet.
        visits = np.linalg.inv((1 + 1e-14) * np.eye(len(d)) - steps.T).T
        if np.abs(visits).sum(axis=1).max() > LONGEST_HORIZON:
            raise Unsolved("the agent hardly ever passes between some parts of the world")
        return visits / d - visits.sum(axis=1, keepdims=True)
