"""The one validation: every reader's list of transitions becomes a World here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NoReturn

import numpy as np

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.errors import InputError, printable
from sarsa_tui.settings import LARGEST_VALUE
from sarsa_tui.worlds.world import About, World

MAX_STATES = 1_000_000
MAX_TRANSITIONS = 12_000_000
_SUM_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Transitions:
    """One row for each outcome, in any order. States and actions are indices into the names."""

    state_names: Sequence[str]
    action_names: Sequence[str]
    state: Ints
    action: Ints
    next_state: Ints
    probability: Floats
    reward: Floats
    noise: Floats | None = None
    ends: Bools | None = None
    place: Callable[[int], str] = lambda row: f"transition {row + 1}"

    def refuse(self, row: int, cause: str) -> NoReturn:
        state, action = self.state_names[self.state[row]], self.action_names[self.action[row]]
        raise InputError(f"{self.place(row)}: state '{state}', action '{action}': {cause}")


def check_size(states: int, transitions: int = 0) -> None:
    """Readers call this before they allocate anything of a size that a file declares."""
    if states > MAX_STATES:
        raise InputError(f"{states:,} states is past the limit of {MAX_STATES:,}")
    if transitions > MAX_TRANSITIONS:
        raise InputError(f"{transitions:,} transitions is past the limit of {MAX_TRANSITIONS:,}")


def check_count(count: int, what: str) -> int:
    """A declared number of states, actions or observations."""
    if not 1 <= count <= MAX_STATES:
        raise InputError(f"{count:,} {what} is outside the limits of 1 to {MAX_STATES:,}")
    return count


def build_world(
    rows: Transitions,
    about: About,
    start: Floats | None = None,
    terminal: Bools | None = None,
    cells: Ints | None = None,
) -> World:
    """`start`, `terminal` and `cells` run over `rows.state_names`. No start means a uniform one."""
    n_named = len(rows.state_names)
    check_size(n_named, len(rows.state))
    noise = np.zeros(len(rows.state)) if rows.noise is None else rows.noise
    _check_numbers(rows, noise)

    declared = np.zeros(n_named, bool) if terminal is None else terminal
    order = np.flatnonzero(~declared[rows.state])
    key = rows.state[order].astype(np.int64) * len(rows.action_names) + rows.action[order]
    sorting = np.argsort(key, kind="stable")
    order, key = order[sorting], key[sorting]
    probability = _normalised(rows, order, _run_starts(key))

    idles = (rows.next_state == rows.state) & (rows.reward == 0) & (noise == 0)
    live = np.zeros(n_named, bool)
    live[rows.state[order[~idles[order] & (probability > 0)]]] = True
    if not live.any():
        raise InputError("no state has an action that leads anywhere or pays anything")

    kept = live[rows.state[order]] & (probability > 0)
    order, first_outcome = order[kept], _run_starts(key[kept])
    pair_rows = order[first_outcome]
    live_first = np.argsort(~live, kind="stable")
    next_state = rows.next_state[order]
    name, title, description = map(printable, (about.name, about.title, about.description))
    return World(
        about=replace(about, name=name, title=title, description=description),
        state_names=_printable(np.array(rows.state_names, object)[live_first].tolist()),
        action_names=_printable(rows.action_names),
        start=_start_among(live, start),
        first_pair=np.append(_run_starts(rows.state[pair_rows]), len(pair_rows)),
        pair_action=rows.action[pair_rows].astype(np.int64),
        first_outcome=np.append(first_outcome, len(order)),
        next_state=np.argsort(live_first)[next_state],
        probability=probability[kept],
        reward=rows.reward[order].astype(float),
        noise=noise[order].astype(float),
        ends=~live[next_state] | (False if rows.ends is None else rows.ends[order]),
        cells=None if cells is None else cells[live_first],
    )


def _printable(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(names if "".join(names).isprintable() else map(printable, names))


def _run_starts(values: Ints) -> Ints:
    return np.flatnonzero(np.diff(values, prepend=-1))


def _check_numbers(rows: Transitions, noise: Floats) -> None:
    if not len(rows.state):
        raise InputError("there are no transitions")
    for name, values, low, high in (
        ("probability", rows.probability, 0, 1 + _SUM_TOLERANCE),
        ("reward", rows.reward, -LARGEST_VALUE, LARGEST_VALUE),
        ("noise", noise, 0, LARGEST_VALUE),
    ):
        wrong = np.flatnonzero(~((values >= low) & (values <= high)))
        if len(wrong):
            row = int(wrong[0])
            rows.refuse(row, f"{name} must be from {low:.1g} to {high:.1g}, not {values[row]:g}")


def _normalised(rows: Transitions, order: Ints, starts: Ints) -> Floats:
    """The probabilities in the given order, with sums that were merely rounded set right."""
    probability = rows.probability[order].astype(float)
    if not len(order):
        return probability
    sums, counts = np.add.reduceat(probability, starts), np.diff(starts, append=len(order))
    wrong = np.flatnonzero(~sums_to_one(probability, starts))
    if len(wrong):
        rows.refuse(int(order[starts[wrong[0]]]), f"probabilities sum to {sums[wrong[0]]:g}, not 1")
    return probability / np.repeat(sums, counts)


def sums_to_one(probability: Floats, starts: Ints) -> Bools:
    """For each run, whether it sums to 1 but for rounding, as 0.333 three times does."""
    miss = np.abs(np.add.reduceat(probability, starts) - 1)
    if (miss <= _SUM_TOLERANCE).all():
        return np.ones(len(starts), bool)
    rounding = np.zeros(len(probability))
    for decimals in (6, 5, 4, 3, 2):
        fits = np.abs(probability.round(decimals) - probability) < 1e-12
        rounding[fits] = 0.5 * 10.0**-decimals if decimals > 2 else 0  # 0.25 is taken at its word
    return miss <= _SUM_TOLERANCE + np.minimum(np.add.reduceat(rounding, starts), 5e-3)


def _start_among(live: Bools, start: Floats | None) -> Floats:
    if start is None:
        return np.full(live.sum(), 1 / live.sum())
    if not ((start >= 0) & (start <= 1 + _SUM_TOLERANCE)).all():
        raise InputError("start: probabilities must be from 0 to 1")
    if not sums_to_one(start, np.array([0]))[0]:
        raise InputError(f"start: probabilities sum to {start.sum():g}, not 1")
    if not start[live].any():
        raise InputError("start: every episode would start in a terminal state")
    return start[live] / start[live].sum()


@lru_cache
def lone_state(actions: int) -> World:
    """A world of one state, so that a policy there costs the same in a world of any size."""
    zeros, ones = np.zeros(actions, int), np.ones(actions)
    names = [str(action) for action in range(actions)]
    rows = Transitions(["state"], names, zeros, np.arange(actions), zeros, ones, ones)
    return build_world(rows, About())
