"""The arrays that the compiled loop works on."""

from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats, Ints

Records = Any  # a structured array, whose fields compiled code reads as attributes

NONE = 2**32 - 1  # no state, or no pair
ANY_STATE = NONE - 1
FOREVER = 2**62  # steps or episodes
LOGGED_STEPS, LOGGED_UPDATES = 2048, 4096  # powers of two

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
# One step. At an episode's end, next_state and next_pair are NONE. A step that is given to the loop
# may leave next_pair to the policy (NONE) and eta to the settings (0).
STEP = _record(
    state="u4", pair="u4", outcome="u4", next_state="u4", next_pair="u4", restarts="?",
    reward="f8", eta="f8",
)  # fmt: skip
# One changed value: after = before + eta·weight·(reward + discount·next_value − estimate).
UPDATE = _record(
    step="u8", pair="u4", outcome="u4", next_pair="u4", flipped="?", next_explores="?",
    restarts="?", before="f8", after="f8", eta="f8", weight="f8", reward="f8", discount="f8",
    next_value="f8", estimate="f8",
)  # fmt: skip
# One column of an alias table. Up to the threshold its own outcome applies, else its alias.
# Its two rewards are at `rewards` and the next index in Model.reward, which most slots can share.
SLOT = _record(threshold="u4", next_state="u4", alias_next_state="u4", rewards="u4")

# Columns of Block.updates and Block.moments.
VISITS, CHANGE, CHANGE_SQUARED = range(3)
OFFSET, OFFSET_SQUARED, LEAD_SQUARED, GREEDY, WEIGHTED = range(5)


class Model(NamedTuple):
    """A world, ready to be sampled. An extra last pair leads to the starts."""

    first_slot: Ints
    width: np.uint64  # the number of slots of every pair; 0 if they differ
    slots: Records
    outcomes: Ints  # for each slot, its own and its alias; only the log needs them
    reward: Floats
    noise: Floats  # for each entry of `reward`; empty if there is none
    only_start: np.uint64  # NONE if there are several
    is_large: bool  # its tables do not fit the processor's cache


class Parameters(NamedTuple):
    """The settings that every rule and policy has, as plain numbers."""

    seed: np.uint64
    eta: float
    gamma: float
    max_steps: np.uint64
    since: np.uint64  # the step from which decay counts
    eta_decay: float  # per step
    decays: bool  # η or the policy's parameter
    off_policy: bool


class Learner(NamedTuple):
    """Everything that a step changes, apart from the statistics and what the rule remembers."""

    q: Floats  # with the 0 that follows an episode's end
    cursor: Records
    leader: Ints  # for each state, the last pair that was greedy alone
    returns: Floats  # the sum of the returns in each bin


class Log(NamedTuple):
    """Two rings. A step's place is its number, and an update's the count of those before it."""

    steps: Records
    updates: Records
    written: Ints  # one number: how many updates were ever logged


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
    greedy_visits: Floats  # for each pair; read it through Window.greedy_visits
    moments: Floats
    anchor: Ints  # for each state, the pair whose lead LEAD_SQUARED measures
    tables: Floats  # the samples that are kept whole
    table_steps: Ints
    table_rewards: Floats  # all reward so far, at each of them


class Stop(NamedTuple):
    step: np.uint64
    episodes: np.uint64
    flip_in: np.uint64  # a state, ANY_STATE or NONE
    log_from: np.uint64  # earlier steps would be overwritten in the log before anyone saw them
