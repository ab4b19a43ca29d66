"""From the rows of a file to steps of a world. A row that does not fit is refused by its line."""

from collections.abc import Callable

import numpy as np

from sarsa_tui.arrays import Bools, Ints, first_true
from sarsa_tui.errors import InputError, at
from sarsa_tui.kinds import LARGEST_VALUE
from sarsa_tui.learning.layout import NONE, STEP, Records
from sarsa_tui.numbers import short
from sarsa_tui.worlds.formats.steps import Steps
from sarsa_tui.worlds.names import find_actions, find_pairs, find_states, refuse_pair
from sarsa_tui.worlds.world import World

_ROUNDING = 0.02  # people type −0.33 for a third; the typed reward is the one that is used


def matched(rows: Steps, world: World, needs_next_action: bool) -> Records:
    """A record of layout.STEP for each row."""
    states = np.append(find_states(world, rows.state_names), -1)
    actions = np.append(find_actions(world, rows.action_names), -1)
    state, every = states[rows.state], np.ones(len(rows.state), bool)
    pair = _pairs(rows, world, state, rows.state, actions, rows.action, every)
    _refuse(rows, ~(np.abs(rows.reward) <= LARGEST_VALUE), lambda _: "the reward is too large")
    outcome = _outcomes(rows, world, pair, states[rows.next_state])
    ends, next_state = world.ends[outcome], world.next_state[outcome]

    is_cut = np.append(state[1:] != next_state[:-1], False)
    if rows.episode is not None:
        is_cut[:-1] |= np.diff(rows.episode) != 0
    if rows.truncated is not None:
        is_cut |= rows.truncated
    next_pair = np.where(is_cut, -1, np.append(pair[1:], -1))
    if rows.next_action is not None:
        named = (rows.next_action >= 0) & ~ends
        given = _pairs(rows, world, next_state, rows.next_state, actions, rows.next_action, named)
        next_pair = np.where(named, given, next_pair)
    if needs_next_action:
        _refuse(rows, ~ends & (next_pair < 0), lambda row: _why_no_next_action(rows, row))

    steps = np.zeros(len(pair), STEP)
    steps["state"], steps["pair"], steps["outcome"] = state, pair, outcome
    steps["next_state"] = np.where(ends, NONE, next_state)
    steps["next_pair"] = np.where(ends | (next_pair < 0), NONE, next_pair)
    steps["restarts"], steps["reward"] = ends | is_cut, rows.reward
    if rows.eta is not None:
        _refuse(rows, rows.eta == 0, lambda _: "eta must be above 0")
        steps["eta"] = rows.eta
    return steps


def _refuse(rows: Steps, wrong: Bools, cause: Callable[[int], str]) -> None:
    if (row := first_true(wrong)) is not None:
        raise InputError(f"{rows.place(row)}: {cause(row)}")


def _pairs(
    rows: Steps, world: World, state: Ints, typed_state: Ints, actions: Ints, typed_action: Ints,
    needed: Bools,
) -> Ints:  # fmt: skip
    pair = find_pairs(world, state, actions[typed_action])
    if (row := first_true(needed & (pair < 0))) is not None:
        typed = rows.state_names[typed_state[row]], rows.action_names[typed_action[row]]
        with at(rows.place(row)):
            refuse_pair(world, state[row], *typed)
    return pair


def _outcomes(rows: Steps, world: World, pair: Ints, reached: Ints) -> Ints:
    """The outcome that fits each row best. A row that ends an episode need not say where."""
    done = np.zeros(len(pair), bool) if rows.done is None else rows.done
    is_cut = np.zeros(len(pair), bool) if rows.truncated is None else rows.truncated
    anywhere, width = len(world.state_names), len(world.state_names) + 1
    reached = np.where((rows.next_state < 0) | (done & (reached < 0)), anywhere, reached)
    listed = np.append(np.arange(len(world.ends)), np.flatnonzero(world.ends))
    where = np.append(world.next_state, np.full(world.ends.sum(), anywhere))
    keys = world.outcome_pair[listed] * width + where
    order = np.argsort(keys, kind="stable")
    listed, keys = listed[order], np.append(keys[order], np.iinfo(int).max)

    wanted = np.where(reached < 0, -1, pair * width + reached)
    best, least = np.zeros(len(pair), int), np.full(len(pair), np.inf)
    open_rows, place = np.arange(len(pair)), np.searchsorted(keys, wanted)
    while (fits := keys[place] == wanted[open_rows]).any():  # nearly always once or twice
        open_rows, place = open_rows[fits], place[fits]
        outcome = listed[place]
        expected = world.reward[outcome]
        miss = np.abs(rows.reward[open_rows] - expected) / np.maximum(np.abs(expected), 1e-9)
        miss[world.noise[outcome] > 0] = _ROUNDING / 2  # any reward fits, but an exact one wins
        ends, is_done = world.ends[outcome], done[open_rows]
        miss[ends != is_done] += _ROUNDING / 4  # in a tie, the column `done` decides
        miss[is_done & ~ends & ~is_cut[open_rows]] = np.inf
        better = miss < least[open_rows]
        best[open_rows[better]], least[open_rows[better]] = outcome[better], miss[better]
        place += 1
    _refuse(rows, least > _ROUNDING, lambda row: _why_impossible(rows, world, pair[row], row))
    return best


def _why_impossible(rows: Steps, world: World, pair: int, row: int) -> str:
    def described(name: str, reward: float, ends: bool) -> str:
        return f"{name} for {short(reward, 6)}" + (" and end there" if ends else "")

    outcomes = range(*world.first_outcome[pair : pair + 2])
    possible = [
        described(world.state_names[world.next_state[it]], world.reward[it], world.ends[it])
        for it in outcomes[:6]
    ]
    name = rows.state_names[rows.next_state[row]] if rows.next_state[row] >= 0 else "an end"
    done = rows.done is not None and bool(rows.done[row])
    hint = ""
    if world.grid and world.grid.step_reward:
        hint = f" (each reward includes the step's {short(world.grid.step_reward)})"
    return (
        f"{world.pair_name(pair)} cannot lead to {described(name, rows.reward[row], done)}; "
        f"it can lead to {' or '.join(possible)}{' …' if len(outcomes) > 6 else ''}{hint}"
    )


def _why_no_next_action(rows: Steps, row: int) -> str:
    is_last = row == len(rows.state) - 1
    cause = "no row follows" if is_last else "the next row starts elsewhere (is one missing?)"
    return (
        f"the update needs the next action in {rows.state_names[rows.next_state[row]]}, but {cause}"
        "; give it in a column 'next_action', or mark the episode's end in a column 'done'"
    )
