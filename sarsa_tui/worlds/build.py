"""The one validation: every reader's list of transitions becomes a World here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from sarsa_tui.arrays import Bools, Floats, Ints, first_true
from sarsa_tui.errors import InputError, printable
from sarsa_tui.kinds import LARGEST_VALUE
from sarsa_tui.worlds.world import About, World

MAX_STATES = 1_000_000
MAX_TRANSITIONS = 12_000_000
_SUM_TOLERANCE = 1e-5
_COLUMNS = ("state", "action", "next_state", "probability", "reward", "noise", "ends")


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

    def pair_codes(self) -> Ints:
        """For each row, a number that rises with its state and then with its action."""
        return self.state * np.int64(len(self.action_names)) + self.action

    def where(self, is_kept: Bools) -> "Transitions":
        return self if is_kept.all() else self.taken(np.flatnonzero(is_kept))

    def taken(self, rows: Ints) -> "Transitions":
        """Some of the rows, which still know their places in the file."""
        columns: dict[str, Any] = {
            name: column[rows] for name in _COLUMNS if (column := getattr(self, name)) is not None
        }
        place = self.place
        return replace(self, **columns, place=lambda row: place(int(rows[row])))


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
    check_size(len(rows.state_names), len(rows.state))
    _check_numbers(rows)
    if terminal is not None:
        rows = rows.where(~terminal[rows.state])
    rows = _normalised(_sorted(rows))
    rows = rows.where(rows.probability > 0)
    live = _live_states(rows)
    rows = rows.where(live[rows.state])

    first_outcome = _group_starts(rows.state, rows.action)
    first_pair = _group_starts(rows.state[first_outcome])
    live_first = np.argsort(~live, kind="stable")
    ends = ~live[rows.next_state]
    name, title, description = map(printable, (about.name, about.title, about.description))
    return World(
        about=replace(about, name=name, title=title, description=description),
        state_names=_printable(np.array(rows.state_names, object)[live_first].tolist()),
        action_names=_printable(rows.action_names),
        start=_start_among(live, start),
        first_pair=np.append(first_pair, len(first_outcome)),
        pair_action=rows.action[first_outcome].astype(np.int64),
        first_outcome=np.append(first_outcome, len(ends)),
        next_state=np.argsort(live_first)[rows.next_state],
        probability=np.ascontiguousarray(rows.probability, float),
        reward=np.ascontiguousarray(rows.reward, float),
        noise=np.zeros(len(ends)) if rows.noise is None else np.asarray(rows.noise, float),
        ends=ends if rows.ends is None else ends | rows.ends,
        cells=None if cells is None else cells[live_first],
    )


def _sorted(rows: Transitions) -> Transitions:
    pair = rows.pair_codes()
    return rows.taken(np.argsort(pair, kind="stable")) if (pair[1:] < pair[:-1]).any() else rows


def _live_states(rows: Transitions) -> Bools:
    """The states that are not terminal: some action there leads on, or pays."""
    matters = (rows.next_state != rows.state) | (rows.reward != 0)
    if rows.noise is not None:
        matters |= rows.noise != 0
    if not matters.any():
        raise InputError("no state has an action that leads anywhere or pays anything")
    live = np.zeros(len(rows.state_names), bool)
    live[rows.state[matters]] = True
    return live


def _printable(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(names if "".join(names).isprintable() else map(printable, names))


def _group_starts(*columns: Ints) -> Ints:
    """The first row, and each row that differs from the one before it."""
    is_start = np.ones(len(columns[0]), bool)
    is_start[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.flatnonzero(is_start)


def _check_numbers(rows: Transitions) -> None:
    if not len(rows.state):
        raise InputError("there are no transitions")
    for name, values, low, high in (
        ("probability", rows.probability, 0, 1 + _SUM_TOLERANCE),
        ("reward", rows.reward, -LARGEST_VALUE, LARGEST_VALUE),
        ("noise", rows.noise, 0, LARGEST_VALUE),
    ):
        if values is not None and not low <= values.min() <= values.max() <= high:
            row = int(np.argmin((values >= low) & (values <= high)))
            rows.refuse(row, f"{name} must be from {low:.1g} to {high:.1g}, not {values[row]:g}")


def _normalised(rows: Transitions) -> Transitions:
    """Sorted rows, with the sums of probabilities that were merely rounded set right."""
    starts = _group_starts(rows.state, rows.action)
    sums = np.add.reduceat(rows.probability, starts, dtype=float)
    if (sums == 1).all():
        return rows
    if (pair := first_true(~sums_to_one(rows.probability, starts))) is not None:
        rows.refuse(int(starts[pair]), f"probabilities sum to {sums[pair]:g}, not 1")
    counts = np.diff(starts, append=len(rows.state))
    return replace(rows, probability=rows.probability / np.repeat(sums, counts))


def sums_to_one(probability: Floats, starts: Ints) -> Bools:
    """For each group of rows, whether it sums to 1 but for rounding, as 3 × 0.333 does."""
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
        raise InputError("start: every episode would start in a terminal state, with no way out")
    return start[live] / start[live].sum()


@lru_cache
def lone_state(actions: int) -> World:
    """A world of one state, so that a policy there costs the same in a world of any size."""
    zeros, ones = np.zeros(actions, int), np.ones(actions)
    names = [str(action) for action in range(actions)]
    rows = Transitions(["state"], names, zeros, np.arange(actions), zeros, ones, ones)
    return build_world(rows, About())
