"""The learner close to one solution Q°: where it goes, how noisy δ is, and how errors spread."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from sarsa_tui.agents.policy import Policy
from sarsa_tui.agents.weights import below_top
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.settings import Settings
from sarsa_tui.theory.bellman import values_after
from sarsa_tui.theory.linear import LinearSolver, Unsolved, by_state, transitions
from sarsa_tui.theory.occupancy import NEVER, occupancy
from sarsa_tui.theory.results import Solution
from sarsa_tui.theory.work import Work
from sarsa_tui.worlds.world import World


@dataclass(frozen=True, eq=False)
class Linearised:
    """The letters are those of docs/theory.md. A pair is reached if its occupancy is above 0."""

    world: World
    settings: Settings

    # Over all the pairs or outcomes of the world.
    pi: Floats
    advantage: Floats  # Q° − V, under π
    occupancy: Floats
    mean_delta: Floats  # for each outcome, the mean of δ

    # Over the reached pairs and states only.
    pairs: Ints
    states: Ints
    d: Floats  # the occupancy
    v: Floats  # the variance of δ
    moves: csr_array  # γ·P
    slope: csr_array  # G = ∂V/∂Q
    solve: LinearSolver  # x = b + G·γ·P·x

    @cached_property
    def state(self) -> Ints:
        """For each reached pair, the place of its state among the reached states."""
        return np.searchsorted(self.states, self.world.pair_state[self.pairs])

    @cached_property
    def policy(self) -> csr_array:
        """π, as reached states × reached pairs."""
        return by_state(self.world, self.pi)[self.states][:, self.pairs]

    def drift(self, errors: Floats) -> Floats:
        """J·errors, with J = γ·P·G − I."""
        return self.moves @ (self.slope @ errors) - errors

    def response(self, source: Floats) -> Floats:
        """−J⁻¹·source: how far a constant added to each δ moves the table."""
        return source + self.moves @ self.solve(self.slope @ source)

    def full_table(self, values: Floats) -> Floats:
        """A table over all pairs, from values for the reached ones."""
        table = np.full(self.world.n_pairs, np.nan)
        table[self.pairs] = values
        return table


def linearise(world: World, settings: Settings, solution: Solution, work: Work) -> Linearised:
    finite = np.isfinite(solution.q)
    q = np.where(finite, solution.q, np.nanmin(solution.q))
    top = world.to_pairs(world.state_max(q))
    tied = np.where(solution.best, top, q)  # rounding must not break a tie

    def table_for(policy: Policy) -> Floats:
        return q if policy.is_smooth else solution.best * 1.0

    behaviour, target = settings.behaviour, settings.target
    pi = behaviour.probabilities(world, settings, table_for(behaviour))
    pi[pi < NEVER] = 0

    start = world.start_for(settings)
    d = pi * world.to_pairs(occupancy(world, pi, start, settings.max_steps, work))
    d[d < NEVER] = 0
    pairs, states = np.flatnonzero(d), np.flatnonzero(world.state_sum(d))
    if not finite[pairs].all():
        raise Unsolved("the agent gets to states that have no finite value")

    weights = target.behaviour.slope(world, target, table_for(target.behaviour))
    slope, moves = by_state(world, weights), settings.gamma * transitions(world)[pairs]
    if d[pairs] @ moves @ abs(slope) @ (d == 0) > 1e-12:
        raise Unsolved("updates rely on values that are never updated themselves")
    slope, moves = slope[states][:, pairs], moves[:, states]
    solve = LinearSolver(slope @ moves, work)
    try:
        solve.check_horizon()
    except Unsolved:
        raise Unsolved(
            "the episode goes on undiscounted, so nothing pulls Q back towards Q°"
        ) from None

    below = below_top(world, tied)  # so that a huge β has no rounding error to multiply
    advantage = below - world.to_pairs(world.state_sum(pi * below))
    mean_delta = _mean_delta(world, settings, q, np.nan_to_num(solution.value))
    variance = mean_delta**2 + world.noise**2
    if settings.rule.samples_next_action:
        variance += settings.gamma**2 * values_after(world, world.state_sum(pi * advantage**2))
    v = world.over_outcomes(variance)[pairs]
    whole_world = world, settings, pi, advantage, d, mean_delta
    return Linearised(*whole_world, pairs, states, d[pairs], v, moves, slope, solve)


def _mean_delta(world: World, settings: Settings, q: Floats, value: Floats) -> Floats:
    """The mean of δ for each outcome. What is left only by rounding counts as 0."""
    terms = np.array(
        [world.reward, settings.gamma * values_after(world, value), -q[world.outcome_pair]]
    )
    total = terms.sum(axis=0)
    return np.where(np.abs(total) > 1e-12 * np.abs(terms).sum(axis=0), total, 0)
