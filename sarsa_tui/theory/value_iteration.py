"""The exact values of a large grid, in time that grows in proportion to its size.

As in a shortest-path search, states join ring by ring, outwards from the best exit. Each pass
updates, in that order, those whose successors have changed. Exploration and slip make a value
depend on the rings behind it too, but ever more weakly, so only a band of rings is ever stale.
Where the agent mostly wanders the band grows without end, and policy iteration takes over.
"""

import numpy as np

from sarsa_tui.arrays import Bools, Floats
from sarsa_tui.theory.equation import ROUNDING, Equation, Values
from sarsa_tui.theory.gauss_seidel import Model, Queue, iterate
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
    world, model, roots = equation.world, _model(equation, share), _roots(equation)
    value = _converged(equation, model, roots)
    if not np.isfinite(value).all() or (value[equation.idle] < 0).any():
        return None

    # The same passes add up other costs along the best actions, where a rough answer will do.
    q = np.where(equation.pairs, equation.q(value), -np.inf)
    top = world.state_max(q)
    along_best = model._replace(allowed=q >= world.to_pairs(top - ROUNDING * np.abs(top)), rtol=0.0)
    if 1 - equation.gamma < 1 / LONGEST_HORIZON:
        # Small changes prove a small error only if episodes end, and in not too many steps.
        each_step = along_best._replace(reward=np.full(world.n_pairs, -1.0), atol=0.5)
        if not _converged(equation, each_step, roots).min() > -LONGEST_HORIZON / 2:
            return None
    sizes = value
    if world.reward.min() < 0 < world.reward.max():
        reward_sizes = along_best._replace(reward=-equation.reward_size, rtol=0.01)
        sizes = _converged(equation, reward_sizes, roots)
    return Values(value, equation.rounding_from_sizes(sizes))


def _model(equation: Equation, share: Floats) -> Model:
    world, moves = equation.world, equation.graph.moves
    sources = equation.graph.sources(equation.pairs)
    return Model(
        first_pair=world.first_pair.astype(np.uint32),
        share=share,
        reward=world.mean_reward,
        allowed=equation.pairs,
        first_move=moves.indptr.astype(np.uint32),
        next_state=moves.indices.astype(np.uint32),
        chance=equation.gamma * moves.data,
        first_source=sources.indptr.astype(np.uint32),
        source=sources.indices.astype(np.uint32),
        rtol=1e-15,
        atol=0.0,
    )


def _roots(equation: Equation) -> list[Bools]:
    """Where the rings start: at the best exits; for what is left at any exit; then anywhere."""
    world, graph = equation.world, equation.graph
    exits = np.flatnonzero(world.ends) if world.has_episodes else np.arange(len(world.ends))
    best = np.zeros(world.n_pairs, bool)
    best[world.outcome_pair[exits[world.reward[exits] == world.reward[exits].max()]]] = True
    return [graph.states_of(it & equation.pairs) for it in (best, graph.may_end, equation.pairs)]


def _converged(equation: Equation, model: Model, roots: list[Bools]) -> Floats:
    """The values that solve the model. Each is nan until its state has had its first update."""
    states, work = equation.world.n_states, equation.work
    value = np.where(roots[-1], np.nan, 0)
    queue = Queue(
        order=np.zeros(states, np.uint32),
        place=np.full(states, states, np.uint32),
        stale=np.ones(states + 1, bool),
        marks=np.zeros(3, np.int64),
    )
    work_per_update = 4 * (len(model.reward) + len(model.chance)) / states
    updates = 0
    for root in roots:
        new = np.flatnonzero(root & (queue.place == states))
        places = queue.marks[2] + np.arange(len(new))
        queue.order[places], queue.place[new] = new, places
        queue.marks[2] += len(new)
        while made := iterate(model, queue, value, int(_WORK_PER_CALL / work_per_update) + 1):
            updates += made
            work.spend(made * work_per_update)
            work.report(updates, 30 * states, "updates towards Q°")
            if updates > _most_updates(states):
                raise _TooSlow
    return value


def _most_updates(states: int) -> float:
    """In the time that these take, policy iteration would be half done."""
    return 2 * states**1.5
