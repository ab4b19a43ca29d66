"""The world that a file of steps implies, when no other is given."""

import numpy as np

from sarsa_tui.arrays import Bools, Ints
from sarsa_tui.errors import at
from sarsa_tui.worlds.build import check_size
from sarsa_tui.worlds.formats.q_table import QTable
from sarsa_tui.worlds.formats.steps import Steps
from sarsa_tui.worlds.formats.text import first_few, quoted
from sarsa_tui.worlds.names import refuse_near_twins
from sarsa_tui.worlds.world import About, World


def implied_world(steps: Steps, table: QTable | None, name: str) -> World:
    """Every state has every action. One that was never taken stays where it is, and pays 0."""
    valued = [table.state_names[index] for index in table.state[table.q != 0]] if table else []
    ends = _ends(steps, set(valued))
    acting = np.concatenate([steps.state, steps.next_state[~ends]])
    live = [steps.state_names[index] for index in np.flatnonzero(np.bincount(acting))]
    live = list(dict.fromkeys(live + valued))
    actions = tuple(dict.fromkeys([*(table.action_names if table else ()), *steps.action_names]))
    states = tuple(dict.fromkeys([*live, *steps.state_names]))
    with at(name):
        refuse_near_twins(states)
        refuse_near_twins(actions)
    check_size(len(states), len(live) * len(actions))

    state, action = _indices(states, steps.state_names), _indices(actions, steps.action_names)
    pair = state[steps.state] * len(actions) + action[steps.action]
    reached = np.where(steps.next_state < 0, state[steps.state], state[steps.next_state])
    untried = np.flatnonzero(np.bincount(pair, minlength=len(live) * len(actions)) == 0)
    keys = np.append(pair, untried) * len(states) + np.append(reached, untried // len(actions))
    keys = 2 * keys + np.append(ends, np.zeros(len(untried), bool))
    keys, outcome, counts = np.unique(keys, return_inverse=True, return_counts=True)
    outcome_pair, next_state = np.divmod(keys // 2, len(states))
    reward = np.bincount(outcome[: len(pair)], steps.reward, len(keys)) / counts
    spread = np.bincount(outcome[: len(pair)], (steps.reward - reward[outcome[: len(pair)]]) ** 2)

    about = About(name, format="steps").assuming(
        *_assumed_ends(steps, ends),
        "Every state is taken to have every action that is named; --world gives the true ones.",
    )
    return World(
        about, states, actions,
        start=(np.arange(len(live)) == state[steps.state[0]]).astype(float),
        first_pair=np.arange(len(live) + 1) * len(actions),
        pair_action=np.tile(np.arange(len(actions)), len(live)),
        first_outcome=np.append(0, np.cumsum(np.bincount(outcome_pair))),
        next_state=next_state,
        probability=counts / np.bincount(outcome_pair, counts)[outcome_pair],
        reward=reward,
        noise=np.sqrt(np.pad(spread, (0, len(keys) - len(spread))) / counts),
        ends=keys % 2 == 1,
    )  # fmt: skip


def _ends(steps: Steps, valued: set[str]) -> Bools:
    """Without a column `done`, a state in which nothing is done or valued is terminal."""
    is_blank = steps.next_state < 0
    if steps.done is not None:
        return is_blank | steps.done
    acts = np.bincount(steps.state, minlength=len(steps.state_names)) > 0
    if steps.next_action is not None:
        acts[steps.next_state[(steps.next_action >= 0) & ~is_blank]] = True
    acts |= [name in valued for name in steps.state_names]
    return is_blank | ~acts[steps.next_state]


def _assumed_ends(steps: Steps, ends: Bools) -> list[str]:
    guessed = np.unique(steps.next_state[ends & (steps.next_state >= 0)])
    if steps.done is not None or not len(guessed):
        return []
    names = first_few([quoted(steps.state_names[index]) for index in guessed])
    return [f"With no column 'done', a state that no step leaves is terminal: {names}"]


def _indices(names: tuple[str, ...], wanted: list[str]) -> Ints:
    index = {name: place for place, name in enumerate(names)}
    return np.array([index[name] for name in wanted], int)
