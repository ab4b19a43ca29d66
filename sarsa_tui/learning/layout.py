"""The arrays that the compiled loop works on. Importing this does not import numba."""

from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats, Ints

Records = Any  # a structured array, whose fields compiled code reads as attributes

NONE = 2**32 - 1  # no state, or no pair
ANY_STATE = NONE - 1
TRACE_LENGTH = 2048  # a power of two

# Episodes 0 … 9,999 have a bin each; later bins grow by 1 %, so memory is the same for any run.
SINGLE_RETURNS = 10_000
_GROWING_EDGES = np.geomspace(SINGLE_RETURNS, 2e18, 3300).round()
RETURN_EDGES = np.append(np.arange(SINGLE_RETURNS), _GROWING_EDGES).astype(np.uint64)


def _record(**fields: str) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


# Indices are unsigned because numba checks every signed one for counting from the end.
# Where the agent stands, with the action it has chosen but not yet taken.
CURSOR = _record(
    step="u8", state="u8", pair="u8", episodes="u8", episode_steps="u8", return_bin="u8",
    episode_return="f8", finished_returns="f8",
)  # fmt: skip
# One update: Q[pair] ← before + eta·(reward + γ·next_value − before).
UPDATE = _record(
    pair="u4", outcome="u4", next_pair="u4", flipped="?", next_explores="?", restarts="?",
    before="f8", reward="f8", next_value="f8", eta="f8", after="f8",
)  # fmt: skip
# What choosing an action needs to know about a state. All of it follows from the table.
RANKING = _record(first="u4", count="u4", greedy="u4", ties="u4", ceiling="f8", level="f8")
# One column of an alias table. Below the threshold the low halves apply, else the high halves.
SLOT = _record(threshold="u8", outcomes="u8", next_states="u8")

# Columns of Block.updates and Block.moments.
VISITS, CHANGE, CHANGE_SQUARED = range(3)
OFFSET, OFFSET_SQUARED, LEAD_SQUARED, GREEDY, WEIGHTED = range(5)


class Model(NamedTuple):
    """A world, ready to be sampled. An extra last pair leads to the starts."""

    first_slot: Ints
    width: np.uint64  # the number of slots of every pair; 0 if they differ
    actions: np.uint64  # the number of actions of every state; 0 if they differ
    slots: Records
    reward: Floats
    noise: Floats  # empty if there is none, which saves a large world one cache miss a step
    return_edges: Ints


class Rule(NamedTuple):
    """The settings, as plain numbers."""

    seed: np.uint64
    eta: float
    epsilon: float
    beta: float
    gamma: float
    max_steps: np.uint64
    since: np.uint64  # the step from which decay counts
    softmax: bool
    explore_others: bool
    expected: bool
    q_learning: bool
    eta_decay: float  # per step
    epsilon_decay: float


class Learner(NamedTuple):
    """Everything that a step changes, apart from the statistics."""

    q: Floats
    cursor: Records
    leader: Ints  # for each state, the last pair that was greedy alone
    returns: Floats  # the sum of the returns in each bin
    trace: Records  # a ring of the latest updates


class Cache(NamedTuple):
    """What is kept up to date only to save time."""

    rankings: Records
    weights: Floats  # for each pair, exp(β·Q − level)


class Block(NamedTuple):
    """Sums over one stretch of steps. Offsets count from its first sample, to keep their digits."""

    start: int
    end: int
    stride: int  # one sample of the table in this many steps
    episodes_before: int
    returns_before: float
    samples: Ints  # one number: how many were taken
    updates: Floats
    flips: Ints
    moments: Floats
    anchor: Ints  # for each state, the pair whose lead LEAD_SQUARED measures
    tables: Floats  # the samples that are kept whole
    table_steps: Ints
    table_rewards: Floats  # all reward so far, at each of them


class Stop(NamedTuple):
    step: np.uint64
    episodes: np.uint64
    flip_in: np.uint64  # a state, ANY_STATE or NONE
    trace_from: np.uint64  # earlier updates would be overwritten before anyone saw them
