"""Why the mean table misses Q°: three effects of order η, each a constant source c added to δ.

    curvature   c = γ·P·B, from the bias term B
    lingering   a value that dips is chosen less often, and so stays low for longer:
                c(x) = (J·W·Z)[x,x] / d(x), where W is how an error changes what is chosen
    path        the same, where W is how an update goes together with the pair that follows it

Z[y,x] counts the extra visits to x that follow from being in y now.
"""

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.theory.bias import inverse_temperature
from sarsa_tui.theory.linear import LONGEST_HORIZON, Unsolved, transitions
from sarsa_tui.theory.linearised import Linearised
from sarsa_tui.theory.results import Shift


def shift(linear: Linearised, covariance: Floats, bias_term: Floats) -> Shift:
    """The three parts of ⟨Q⟩ − Q°, at η = 1."""
    if linear.settings.max_steps:
        raise Unsolved("the formula does not cover episodes that are cut")
    chain = _Chain(linear)
    curvature = linear.moves @ bias_term[linear.states]
    lingering: Floats = np.zeros(len(linear.d))
    if beta := inverse_temperature(linear.settings):
        relative = covariance - (linear.policy @ covariance).T[:, linear.state]
        lingering = chain.source(relative * (beta * linear.d))
    path = chain.source(linear.d[:, None] * chain.update_with_next_pair())
    return Shift(*(linear.full_table(linear.response(c)) for c in (curvature, lingering, path)))


class _Chain:
    """The walk among the reached pairs, with a restart after each episode."""

    def __init__(self, linear: Linearised) -> None:
        self.linear = linear
        onward = self._next_state(1.0)
        self.later_visits = onward @ self._extra_visits(linear.policy @ onward)

    def source(self, w: Floats) -> Floats:
        """(J·W·Z)[x,x] / d(x). W's rows sum to 0, so Z's columns matter only up to a constant."""
        drift = self.linear.drift(w)
        later = np.einsum("xy,xy->x", drift, self.later_visits.T[self.linear.state])
        return drift.diagonal() / self.linear.d + later

    def update_with_next_pair(self) -> Floats:
        """E[δ·1{the next pair is y} given x]."""
        linear = self.linear
        joint = self._next_state(linear.mean_delta) @ linear.policy
        if linear.settings.rule.samples_next_action:
            joint += linear.moves @ linear.policy.multiply(linear.advantage[linear.pairs]).toarray()
        return joint

    def _next_state(self, weight: Floats | float) -> Floats:
        """Pairs × states: the chance of each next state, with a weight on each outcome."""
        linear, world = self.linear, self.linear.world
        ending = world.over_outcomes(world.ends * weight)[linear.pairs]
        restart = np.outer(ending, world.start_for(linear.settings)[linear.states])
        return transitions(world, weight)[linear.pairs][:, linear.states].toarray() + restart

    def _extra_visits(self, steps: Floats) -> Floats:
        """Z[s,t] / d(t) for the states.

        Counting visits until the commonest state keeps rare states' digits, which the usual
        (I − K + 1·dᵀ)⁻¹ loses.
        """
        d = np.bincount(self.linear.state, self.linear.d)
        steps[:, d.argmax()] = 0
        # The 1e-14 keeps the matrix invertible where parts of the world hardly meet.
        visits = np.linalg.inv((1 + 1e-14) * np.eye(len(d)) - steps.T).T
        if np.abs(visits).sum(axis=1).max() > LONGEST_HORIZON:
            raise Unsolved("the agent hardly ever passes between some parts of the world")
        return visits / d - visits.sum(axis=1, keepdims=True)
