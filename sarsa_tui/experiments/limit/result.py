"""What a measurement of the limit found, in figures and in words."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.analysis.sentences import describe_settings
from sarsa_tui.analysis.serialise import dumps, rows, strict
from sarsa_tui.arrays import Floats
from sarsa_tui.display import Displayed
from sarsa_tui.experiments.limit.bounds import Bounds, StateBounds, Status, world_bounds
from sarsa_tui.numbers import counted, ladder, short
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ROUND_ETAS = np.array(ladder(-8, 0))
_HEADROOM = 1.6  # between a safe η and the limit


@dataclass(frozen=True, eq=False, repr=False)
class Limit(Displayed):
    """The η below which each state, and the whole world, is stable.

    `flip_shares` and `flip_costs` have a row for each of `etas` and a column for each state, with
    nan where the runs at that η gave the state no verdict.
    """

    world: World
    settings: Settings
    by_state: StateBounds
    exact_gaps: Floats  # in Q°
    etas: Floats
    flip_shares: Floats
    flip_costs: Floats
    steps: int
    budget: int
    finished: bool

    @cached_property
    def _least(self) -> tuple[Bounds, int | None]:
        return world_bounds(self.by_state)

    @property
    def bounds(self) -> Bounds:
        """What is known of the world's limit."""
        return self._least[0]

    @property
    def status(self) -> Status:
        return self.bounds.status

    @property
    def stable_below(self) -> float | None:
        """The world's limit, if it was measured."""
        return self.bounds.stable_below

    @property
    def stable_to(self) -> float:
        return self.bounds.stable_to

    @property
    def unstable_from(self) -> float:
        return self.bounds.unstable_from

    @property
    def is_range(self) -> bool:
        return self.bounds.is_range

    @property
    def brief(self) -> str:
        return self.bounds.brief

    @property
    def first_state(self) -> str | None:
        """The state that is the first to flip as η grows; for a range, the one at its low end."""
        first = self._least[1]
        return None if first is None else self.world.state_names[first]

    @property
    def unjudged(self) -> int:
        """How many states with a rival were not seen to be stable as far up as the world is."""
        states = self.by_state
        return int((states.has_rival & (states.stable_to < max(self.stable_to, 1e-300))).sum())

    def of(self, state: int) -> Bounds:
        return self.by_state[state]

    @cached_property
    def states(self) -> dict[str, np.ndarray]:
        """Columns over the states, with nan where there is no figure."""
        states = self.by_state
        statuses = [states[state].status.value for state in range(self.world.n_states)]
        return {
            "status": np.array(statuses, object),
            "stable_below": states.stable_below,
            "stable_to": np.where(states.stable_to > 0, states.stable_to, np.nan),
            "unstable_from": np.where(states.unstable_from < np.inf, states.unstable_from, np.nan),
            "exact_gap": self.exact_gaps,
        }

    @property
    def order(self) -> list[int]:
        """The states, from the lowest limit up."""
        states = self.by_state
        likely = np.fmin(states.stable_below, np.minimum(states.unstable_from, states.guess))
        if self.status is Status.BELOW:
            likely[self._least[1]] = 0  # the state that the answer names
        return np.lexsort((-states.stable_to, ~states.has_rival, likely)).tolist()

    @property
    def conditions(self) -> list[str]:
        """The settings in words, without η."""
        return describe_settings(self.settings)[1:]

    def telling_rungs(self, most: int) -> list[int]:
        """A few of the round η for a table, from just under the limit up, as indices of `etas`."""
        judged = np.isfinite(self.flip_shares).any(axis=1)
        rungs = np.flatnonzero(judged & np.isin(self.etas, _ROUND_ETAS))
        first = np.searchsorted(self.etas[rungs], self.safe_eta or 0)
        return rungs[max(min(first, len(rungs) - most), 0) :][:most].tolist()

    @property
    def sentence(self) -> str:
        low, high = short(self.stable_to, 2), short(self.unstable_from, 2)
        every = "Every state that could be judged" if self.unjudged else "Every state"
        first = f"state {self.first_state}"
        match self.status:
            case Status.MEASURED if self.is_range:
                lies = f"The limit lies between η ≈ {low} and {high}"
                among = ", among the states that could be judged" if self.unjudged else ""
                if (likeliest := self.world.state_names[self.order[0]]) != self.first_state:
                    first += f" or {likeliest}"
                return f"{lies}{among}; {first} flips first."
            case Status.MEASURED:
                return f"{every} is stable below η ≈ {self.brief}; {first} flips first."
            case Status.BELOW:
                return f"The limit is below η = {high}: {first} is unstable there."
            case Status.ABOVE:
                return f"{every} is stable up to η = {low}."
            case Status.NO_RIVAL:
                return "There is no limit: no state has a worse action to flip to."
        if self.finished:
            return "The limit was not measured: no state settled within the budget."
        return "The limit is not measured yet."

    def sentence_for(self, state: int) -> str:
        bounds, name = self.of(state), f"State {self.world.state_names[state]}"
        low, high = short(bounds.stable_to, 2), short(bounds.unstable_from, 2)
        match bounds.status:
            case Status.MEASURED if bounds.is_range:
                return f"{name} starts to flip between η ≈ {low} and {high}."
            case Status.MEASURED:
                return f"{name} is stable below η ≈ {bounds.brief}."
            case Status.BELOW:
                return f"{name} is still unstable at η = {high}."
            case Status.ABOVE:
                return f"{name} is stable up to η = {low}."
            case Status.NO_RIVAL:
                return f"{name} has no worse action to flip to."
        return f"{name} has no measured limit."

    @property
    def safe_eta(self) -> float | None:
        """A round η at which every state holds or, failing that, at which the most were seen to."""
        if self.status is Status.BELOW:
            is_round = np.isin(self.etas, _ROUND_ETAS) & np.isfinite(self.flip_shares).any(axis=1)
            vouched = self.etas[:, None] <= self.by_state.stable_to
            holding = (vouched | (self.flip_shares < STABLE_FLIP_SHARE)).sum(axis=1) * is_round
            return float(self.etas[holding == holding.max()][-1]) if holding.any() else None
        if not self.stable_to:
            return None
        highest = min(self.stable_to, (self.stable_below or np.inf) / _HEADROOM)
        return float(_ROUND_ETAS[np.searchsorted(_ROUND_ETAS, highest, "right") - 1])

    @property
    def safe_sentence(self) -> str:
        if (eta := self.safe_eta) is None:
            return self.sentence
        if self.status is not Status.BELOW:
            every = "every state that could be judged" if self.unjudged else "every state"
            return f"At η = {short(eta)}, {every} is stable once it has settled."
        rung = self.etas.tolist().index(eta)
        shares, cost = self.flip_shares[rung], np.nansum(self.flip_costs[rung])
        judged, flipping = int(np.isfinite(shares).sum()), (shares >= STABLE_FLIP_SHARE).sum()
        seen = f"{counted(judged, 'state')} with a verdict"
        if not flipping:
            return f"At η = {short(eta)}, none of the {seen} flipped, but some still may."
        text = f"No η was found that is safe for every state. At η = {short(eta)}, "
        text += f"{flipping:,} of the {seen} flipped"
        unit = "an episode" if self.world.has_episodes_under(self.settings) else "a step"
        if cost > 0:
            return f"{text}, at a cost of {short(cost, 2)} {unit}."
        return f"{text}."

    @cached_property
    def summary(self) -> dict[str, Any]:
        unused = ("eta", "q0", "eta_decay", "epsilon_decay")
        return {
            "world": self.world.about.name,
            "title": self.world.title,
            "settings": {k: v for k, v in asdict(self.settings).items() if k not in unused},
            "status": self.status.value,
            "stable_below": self.stable_below,
            "first_state": self.first_state,
            "stable_to": self.stable_to or None,
            "unstable_from": self.unstable_from if self.unstable_from < np.inf else None,
            "unjudged_states": self.unjudged,
            "safe_eta": self.safe_eta,
            "steps": self.steps,
            "budget": self.budget,
            "finished": self.finished,
        }

    def curve(self, state: int) -> dict[str, Floats]:
        """The state's flips at each η that gave it a verdict."""
        judged = np.isfinite(self.flip_shares[:, state])
        return {
            "eta": self.etas[judged],
            "flip_share": self.flip_shares[judged, state],
            "flip_cost": self.flip_costs[judged, state],
        }

    def plot(self, state: str | None = None) -> "Figure":
        """A matplotlib figure of the flip shares against η. It picks out the state, if given."""
        from sarsa_tui.plots.limit import draw_limit

        return draw_limit(self, state)

    def to_json(self) -> str:
        states = [
            {"name": self.world.state_names[state], **row, "curve": rows(self.curve(state))}
            for state, row in enumerate(rows(self.states))
        ]
        return dumps(strict(self.summary) | {"states": states})
