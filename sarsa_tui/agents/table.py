"""The Q-table as compiled code sees it, and the step that a rule learns from."""

from typing import Any, NamedTuple

from numpy import uint64

from sarsa_tui.agents.bits import NOISE, Bits, Index, draw, scramble
from sarsa_tui.agents.policy import Sampler, mixture, reweigh
from sarsa_tui.agents.ranking import Ranking, pairs_of, rank, still_holds
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.compiling import dispatched, inlined, rarely

# A rule that can overshoot holds its values within this size, so that no figure overflows.
DIVERGED = 1e118

Recorder = Any  # a NamedTuple with the two methods at the end of this file


class Table(NamedTuple):
    q: Any  # a value for each pair, then a 0 that is the next value when an episode ends
    rankings: Any  # one for each state
    pair_state: Ints
    actions: Index  # how many each state has, which saves looking it up; 0 if they differ
    policy: Sampler
    weights: Floats  # for each pair; the policy's to use
    recorder: Recorder


class Step(NamedTuple):
    """s, a, r, s′, a′. A pair is a state together with one of its actions."""

    state: Index
    pair: Index
    reward: float
    next_state: Index  # means nothing if the episode ends
    next_pair: Index
    ends: bool
    restarts: bool  # the episode ends, or is cut
    eta: float
    gamma: float
    age: float  # steps since the settings changed
    number: Index
    key: Bits  # of the run's random numbers
    outcome: Index
    explores: bool  # a′ is not greedy; known only in a step that is logged
    is_logged: bool


class Terms(NamedTuple):
    """What an update was made of: amount = η·weight·(reward + discount·next_value − estimate)."""

    reward: float
    discount: float
    next_value: float
    estimate: float


@inlined
def add(
    table: Table, step: Step, pair: Index, amount: float, terms: Terms, weight: float = 1.0
) -> None:
    """The one way to change a value. The terms and the weight are only for the log."""
    state = step.state if pair == step.pair else uint64(table.pair_state[pair])
    ranking, before, flipped = table.rankings[state], table.q[pair], False
    table.q[pair] = before + amount
    if rarely(not still_holds(ranking, table.q, pair)):
        was_greedy = ranking.greedy
        rank(ranking, table.q)
        flipped = record_ranking(table.recorder, step, state, ranking, was_greedy)
    reweigh(table.policy, table, state, pair)
    record_update(table.recorder, step, pair, before, amount, terms, weight, flipped)


@inlined
def expected_value(table: Table, ranking: Ranking, age: float) -> float:
    """Σ π·Q over one state's actions."""
    floor, bonus, scale = mixture(table.policy, table, ranking, age)
    value = bonus * ranking.ties * table.q[ranking.greedy]
    for pair in pairs_of(ranking):
        value += (floor + scale * table.weights[pair]) * table.q[pair]
    return value


@inlined
def spare_bits(step: Step) -> Bits:
    """Random bits for a rule's own use, the same whenever this step is made again."""
    return scramble(~draw(step.key, step.number, NOISE))


@dispatched
def record_ranking(
    recorder: Recorder, step: Step, state: Index, ranking: Ranking, was_greedy: Index
) -> Any:
    """A state was ranked again. Returns whether that was a flip."""


@dispatched
def record_update(
    recorder: Recorder, step: Step, pair: Index, before: float, amount: float, terms: Terms,
    weight: float, flipped: bool,
) -> None:  # fmt: skip
    """A value has changed."""
