"""The long-run share of its steps that a fixed policy spends in each state, restarts included."""

import numpy as np
from scipy.sparse import block_array, csr_array, eye_array
from scipy.sparse.csgraph import breadth_first_order, connected_components
from scipy.sparse.linalg import splu

from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.theory.linear import Unsolved, by_state, transitions
from sarsa_tui.theory.work import Work
from sarsa_tui.worlds.world import World

NEVER = 1e-150  # a smaller chance counts as 0, so that products of two stay in range
_FOR_EVER = 10**12  # steps


def occupancy(world: World, pi: Floats, start: Floats, max_steps: int, work: Work) -> Floats:
    flow = by_state(world, pi) @ transitions(world)
    if max_steps:
        steps = min(max_steps, _FOR_EVER)
        work.spend(steps.bit_length() * world.n_states**3 / 20)
        visits = _visits_within(flow, start, steps)
    else:
        ending = world.state_sum(pi * world.over_outcomes(world.ends * 1.0))
        # One extra state stands for the restart, which keeps the matrix sparse.
        blocks = [[flow, csr_array(ending[:, None])], [csr_array(start[None]), None]]
        visits = _stationary(block_array(blocks, format="csr"))[:-1]
    return visits / visits.sum()


def _visits_within(flow: csr_array, start: Floats, steps: int) -> Floats:
    """Σ start·flowᵗ over t < steps, by repeated squaring."""
    power, span, visits = flow.toarray(), start, np.zeros(len(start))
    while steps:
        if steps % 2:
            visits = span + visits @ power
        span, steps = span + span @ power, steps // 2
        power = power @ power
        power[power < NEVER] = 0
    return visits


def _stationary(chain: csr_array) -> Floats:
    """Inverse iteration, from the last state. Even the smallest shares keep their digits."""
    settled = _final_class(chain)
    inner = chain[settled][:, settled]
    shifted = eye_array(inner.shape[0]) * (1 + 1 / _FOR_EVER) - inner
    factors = splu(shifted.T.tocsc(), diag_pivot_thresh=0)
    share = np.zeros(inner.shape[0])
    share[-1] = 1
    for _ in range(12):  # each round shrinks what is left of the first guess by some ten digits
        share = factors.solve(share / share.sum())
    shares = np.zeros(len(settled))
    shares[settled] = share
    return shares


def _final_class(chain: csr_array) -> Bools:
    """The states among which the agent ends up."""
    _, label = connected_components(chain, connection="strong")
    source, target = (label[states] for states in chain.nonzero())
    reached = label[breadth_first_order(chain, len(label) - 1, return_predecessors=False)]
    final = np.setdiff1d(reached, source[source != target])
    if len(final) > 1:
        raise Unsolved(f"chance decides in which of {len(final)} parts of the world a run stays")
    return label == final[0]
