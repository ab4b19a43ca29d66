"""The one MDP type: sparse, with its own set of actions in each state.

It has three levels of flat arrays. An entry of one owns a range of the next:

    state s    owns the pairs     first_pair[s]    … first_pair[s + 1] − 1
    pair x     owns the outcomes  first_outcome[x] … first_outcome[x + 1] − 1

A Q-table is an array over the pairs. States that have actions come first; terminal ones follow
and own no pairs. Reward, noise and the end of an episode belong to the outcome.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.errors import InputError, printable, suggestion
from sarsa_tui.settings import Settings

if TYPE_CHECKING:
    from sarsa_tui.worlds.grid import Grid


@dataclass(frozen=True)
class Assumption:
    """Something that was decided or noticed in reading a file, and that the user should be told."""

    text: str
    overruled_by: str = ""  # the setting or reading option that makes it untrue, if one does

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", printable(self.text))

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class About:
    """What a file says besides the MDP itself, and what was assumed where it said nothing."""

    name: str = "world"  # the bundled name or the path that it was opened by
    title: str = ""
    description: str = ""
    format: str = "TOML"
    assumptions: tuple[Assumption, ...] = ()
    settings: Settings = field(default_factory=Settings)
    file: str = ""  # the absolute path that it was read from, if any
    stamp: tuple[int, ...] = ()  # of that file, as it was read
    options: tuple[tuple[str, object], ...] = ()  # the reading options that the user gave
    reopens: bool = True  # whether the name gives this world again: not if edited or from Python
    # A TOML file's text, so that its comments can be written out again.
    toml: str = field(default="", repr=False, compare=False)

    def assuming(self, *assumptions: Assumption | str, **settings: object) -> About:
        """A copy with more assumptions and these suggested settings."""
        added = (Assumption(it) if isinstance(it, str) else it for it in assumptions)
        every = tuple(dict.fromkeys((*self.assumptions, *added)))
        return replace(self, assumptions=every, settings=self.settings.changed(settings))


@dataclass(frozen=True, eq=False, repr=False)
class World:
    about: About
    state_names: tuple[str, ...]
    action_names: tuple[str, ...]
    start: Floats  # over the non-terminal states

    first_pair: Ints
    pair_action: Ints  # index into action_names

    first_outcome: Ints
    next_state: Ints
    probability: Floats
    reward: Floats
    noise: Floats  # standard deviation of the reward
    ends: Bools

    grid: Grid | None = None
    cells: Ints | None = None  # row and column of each state, if there is a grid

    def __repr__(self) -> str:
        return f"<World {self.about.name}: {self.n_states} states, {self.n_pairs} pairs>"

    @property
    def title(self) -> str:
        return self.about.title or self.about.name

    @property
    def n_states(self) -> int:
        """The number of non-terminal states."""
        return len(self.first_pair) - 1

    @property
    def n_pairs(self) -> int:
        return len(self.pair_action)

    @cached_property
    def action_counts(self) -> Ints:
        return np.diff(self.first_pair)

    @cached_property
    def pair_state(self) -> Ints:
        return np.repeat(np.arange(self.n_states), self.action_counts)

    @cached_property
    def outcome_pair(self) -> Ints:
        return np.repeat(np.arange(self.n_pairs), np.diff(self.first_outcome))

    @cached_property
    def mean_reward(self) -> Floats:
        return self.over_outcomes(self.reward)

    @cached_property
    def has_episodes(self) -> bool:
        return bool(self.ends.any())

    @cached_property
    def state_index(self) -> dict[str, int]:
        return {name: state for state, name in enumerate(self.state_names)}

    def has_episodes_under(self, settings: Settings) -> bool:
        return self.has_episodes or settings.max_steps > 0

    def require_episodes(self, settings: Settings) -> None:
        if not self.has_episodes_under(settings):
            raise InputError(f"{self.about.name} has no episodes: it never ends")

    def is_renaming_of(self, other: World) -> bool:
        """Whether the two differ only in `about`, as after saving under a new name."""
        return self.reward is other.reward

    def pairs(self, state: int) -> slice:
        return slice(int(self.first_pair[state]), int(self.first_pair[state + 1]))

    def outcomes(self, pair: int) -> slice:
        return slice(int(self.first_outcome[pair]), int(self.first_outcome[pair + 1]))

    def action_name(self, pair: int) -> str:
        return self.action_names[self.pair_action[pair]]

    def pair_name(self, pair: int) -> str:
        return f"{self.state_names[self.pair_state[pair]]} {self.action_name(pair)}"

    def pair_names(self, pairs: Ints | slice = slice(None)) -> dict[str, np.ndarray]:
        """The columns "state" and "action" of a table that has a row for each of these pairs."""
        return {
            "state": np.array(self.state_names, object)[self.pair_state[pairs]],
            "action": np.array(self.action_names, object)[self.pair_action[pairs]],
        }

    def pair(self, state: str, action: str) -> int:
        """The place of a state and an action in a Q-table."""
        pairs = self.pairs(self.state(state))
        for pair in range(pairs.start, pairs.stop):
            if self.action_name(pair) == action:
                return pair
        raise InputError(f"state '{state}' has no action '{action}'")

    def state(self, name: str) -> int:
        """The index of a non-terminal state."""
        if name not in self.state_index:
            hint = suggestion(name, self.state_names)
            raise InputError(f"{self.about.name} has no state '{name}'{hint}")
        if self.state_index[name] >= self.n_states:
            raise InputError(f"state '{name}' of {self.about.name} is terminal")
        return self.state_index[name]

    def start_for(self, settings: Settings) -> Floats:
        """The chance that an episode starts in each non-terminal state."""
        is_name = settings.start not in _STARTS and settings.start in self.state_index
        if is_name or settings.start.lower() not in _STARTS:
            return (np.arange(self.n_states) == self.state(settings.start)).astype(float)
        if settings.start.lower() == "anywhere":
            return np.full(self.n_states, 1 / self.n_states)
        return self.start

    def over_outcomes(self, values: Floats) -> Floats:
        """For each pair, the expectation of a value given for each outcome."""
        return np.add.reduceat(self.probability * values, self.first_outcome[:-1], axis=-1)

    # The next four work on the last axis, so a stack of tables is as good as one.

    def state_sum(self, table: Floats | Bools) -> Floats:
        return self._over_actions(np.add, table)

    def state_max(self, table: Floats) -> Floats:
        return self._over_actions(np.maximum, table)

    def state_min(self, table: Floats) -> Floats:
        return self._over_actions(np.minimum, table)

    def to_pairs(self, per_state: np.ndarray) -> np.ndarray:
        """Each state's value, repeated for each of its actions."""
        return np.repeat(per_state, self.action_counts, axis=-1)

    def best_pair(self, table: Floats) -> Ints:
        """Each state's pair with the highest value; the first of them in a tie."""
        is_lower = table < self.to_pairs(self.state_max(table))
        return self.state_min(np.arange(self.n_pairs) + is_lower * self.n_pairs).astype(int)

    def _over_actions(self, combine: np.ufunc, table: Floats | Bools) -> Floats:
        table = table.astype(float) if table.dtype == bool else table
        width = self._narrow_width
        if not width:
            return combine.reduceat(table, self.first_pair[:-1], axis=-1)
        result = table[..., ::width].copy()
        for action in range(1, width):
            combine(result, table[..., action::width], out=result)
        return result  # type: ignore[return-value]

    @cached_property
    def _narrow_width(self) -> int:
        """The number of actions if it is small and the same everywhere: reduceat is slow there."""
        width = int(self.action_counts.max())
        return width if width <= 8 and width * self.n_states == self.n_pairs else 0


_STARTS = ("world", "anywhere")
