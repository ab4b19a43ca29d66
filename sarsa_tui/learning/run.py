"""A run: one copyable value that holds the table, the agent and the statistics."""

import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.errors import InputError
from sarsa_tui.learning import layout
from sarsa_tui.learning.layout import NONE, TRACE_LENGTH, Cache, Learner, Records, Rule, Stop
from sarsa_tui.learning.window import History, Schedule, Window
from sarsa_tui.settings import LARGEST_VALUE, SMALLEST_ETA, Count, Settings, parse
from sarsa_tui.worlds.world import World

ANY_STATE = layout.ANY_STATE
FOREVER = 2**62
_COUNT = Count(0, FOREVER)
_LONGEST_CALL = 1 << 22  # Python notices ctrl+c only between compiled calls


@dataclass(frozen=True, eq=False)
class Moment:
    """The part of a run that changes with every step. It is cheap to take."""

    q: Floats
    steps: int
    episodes: int
    pair: int | None  # the action that comes next; None until the loop is compiled
    updates: Records  # the latest ones, oldest first; see layout.UPDATE


class Run:
    """SARSA on one world. Making one is quick: numba is not imported until the first step."""

    def __init__(
        self,
        world: World,
        settings: Settings | None = None,
        q: Floats | None = None,
        schedule: Schedule | None = None,
    ) -> None:
        self.world = world
        self.settings = settings or world.about.settings
        world.start_for(self.settings)  # refuses a start that is no state
        self.learner = Learner(
            q=_first_table(world, self.settings) if q is None else _checked(world, q),
            cursor=np.zeros(1, layout.CURSOR),
            leader=np.full(world.n_states, NONE, np.uint32),
            returns=np.zeros(len(layout.RETURN_EDGES)),
            trace=np.zeros(TRACE_LENGTH, layout.UPDATE),
        )
        self._cursor["pair"] = NONE
        self.window = Window.open(world, schedule or Schedule.fitting(world), self._cursor)
        self.previous_window: tuple[History, ...] = ()
        self.changed_at = 0  # the step at which the settings last changed
        self.by_hand = q is not None  # if so, the settings alone do not reproduce this run
        self._cache: Cache | None = None

    @property
    def q(self) -> Floats:
        """Read-only, because the loop caches what follows from it. Run(q=…) starts from a table."""
        view = self.learner.q.view()
        view.flags.writeable = False
        return view

    @property
    def epoch(self) -> tuple[World, Settings, int]:
        """It changes whenever anything but the policy's own steps happens to the run."""
        return self.world, self.settings, self.window.opened

    @property
    def steps(self) -> int:
        return int(self._cursor["step"])

    @property
    def episodes(self) -> int:
        """How many have ended or were cut."""
        return int(self._cursor["episodes"])

    @property
    def has_episodes(self) -> bool:
        return self.world.has_episodes_under(self.settings)

    @property
    def settings_now(self) -> Settings:
        """The settings that would carry on from here, with η and ε as far as they have decayed."""
        if not (self.settings.eta_decay or self.settings.epsilon_decay):
            return self.settings
        rule, age = self._rule(), self.steps - self.changed_at
        longer: dict[str, Any] = {
            name: min(steps + age, Count().high)
            for name in ("eta_decay", "epsilon_decay")
            if (steps := getattr(self.settings, name))
        }
        eta = max(rule.eta / (1 + rule.eta_decay * age), SMALLEST_ETA)
        epsilon = rule.epsilon / (1 + rule.epsilon_decay * age)
        return replace(self.settings, eta=eta, epsilon=epsilon, **longer)

    @property
    def _cursor(self) -> Any:
        return self.learner.cursor[0]

    def advance(
        self, steps: float | None = None, episodes: float | None = None, flip_in: int | None = None
    ) -> bool:
        """Take this many steps, or fewer if that many episodes end or the state flips first.

        Returns whether one of those two stopped it. `flip_in` may be ANY_STATE.
        """
        from sarsa_tui.learning import draws, loop

        if steps is None and episodes is None and flip_in is None:
            raise InputError("give steps or episodes")
        steps = parse("steps", _COUNT, FOREVER if steps is None else steps)
        if episodes is not None:
            episodes = parse("episodes", _COUNT, episodes)
            self.world.require_episodes(self.settings)
        end = self.steps + (0 if episodes == 0 else steps)
        may_stop_early = episodes is not None or flip_in is not None
        conditions = (
            np.uint64(FOREVER if episodes is None else self.episodes + episodes),
            np.uint64(NONE if flip_in is None else flip_in),
            np.uint64(0 if may_stop_early else max(end - TRACE_LENGTH, 0)),
        )
        model, rule = draws.model_of(self.world, self.settings.start), self._rule()
        self._cache = self._cache or _blank_cache(self.world)
        while True:
            block = self.window.blocks[-1]
            stop = Stop(np.uint64(min(end, self.steps + _LONGEST_CALL)), *conditions)
            stopped = loop.advance(model, rule, self.learner, self._cache, block, stop)
            if self.steps == block.end:
                self.window = self.window.with_next_block(self.world, self._cursor)
            if stopped or self.steps == end:
                return stopped or episodes == 0

    def drive(self, pair: int) -> None:
        """Take this action instead of the policy's. The window restarts after it."""
        self.advance(0)
        pairs = self.world.pairs(int(self._cursor["state"]))
        if pair not in range(pairs.start, pairs.stop):
            raise InputError("that action belongs to a state that the agent is not in")
        self._cursor["pair"] = pair
        self.advance(1)
        self.by_hand = True
        self.restart_window()

    def change(self, settings: Settings | None = None, **changes: Any) -> None:
        """Go on with other settings. The table and the chosen action stay; the window restarts."""
        settings = (settings or self.settings).changed(changes)
        if settings != self.settings:
            self.world.start_for(settings)
            # The table stays, so it is no longer the one that these settings would start from.
            self.by_hand |= settings.q0 == "exact" or settings.q0 != self.settings.q0
            if not self.steps and not self.by_hand:
                self._cursor["pair"] = NONE  # as if the run had been made with these settings
            self.settings, self.changed_at, self._cache = settings, self.steps, None
            self.restart_window()

    def restart_window(self) -> None:
        if self.steps - self.window.opened > 1:
            self.previous_window = self.window.recent_history()
        self.by_hand |= self.steps > 0
        self.window = Window.open(self.world, self.window.schedule, self._cursor)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.learner = Learner._make(array.copy() for array in self.learner)
        twin.window, twin._cache = self.window.copy(), None
        return twin

    def moment(self) -> Moment:
        pair = int(self._cursor["pair"])
        order = np.arange(max(self.steps - TRACE_LENGTH, 0), self.steps) % TRACE_LENGTH
        updates = self.learner.trace.take(order)
        return Moment(
            self.q.copy(), self.steps, self.episodes, None if pair == NONE else pair, updates
        )

    def returns(self) -> tuple[Floats, Floats]:
        """Episode numbers and undiscounted returns; past 10,000 episodes, means over bins."""
        edges = layout.RETURN_EDGES[: int(self._cursor["return_bin"]) + 1].astype(float)
        edges = edges if edges[-1] == self.episodes else np.append(edges, self.episodes)
        return edges[1:], self.learner.returns[: len(edges) - 1] / np.diff(edges)

    def mean_return(self) -> float:
        """Over the episodes that ended in the window."""
        first = self.window.blocks[0]
        episodes = self.episodes - first.episodes_before
        total = float(self._cursor["finished_returns"]) - first.returns_before
        return total / episodes if episodes else np.nan

    def _rule(self) -> Rule:
        settings = self.settings
        return Rule(
            seed=np.uint64(settings.seed),
            eta=settings.eta,
            epsilon=settings.epsilon,
            beta=settings.beta,
            gamma=settings.gamma,
            softmax=settings.softmax,
            explore_others=settings.explore == "others",
            expected=settings.algorithm == "expected-sarsa",
            q_learning=settings.algorithm == "q-learning",
            max_steps=np.uint64(settings.max_steps or FOREVER),
            eta_decay=1 / (settings.eta_decay or np.inf),
            epsilon_decay=1 / (settings.epsilon_decay or np.inf),
            since=np.uint64(self.changed_at),
        )


def _blank_cache(world: World) -> Cache:
    """The loop fills it in when it finds no ties counted."""
    rankings = np.zeros(world.n_states, layout.RANKING)
    rankings["first"], rankings["count"] = world.first_pair[:-1], world.action_counts
    rankings["level"] = np.nan
    return Cache(rankings, np.zeros(world.n_pairs))


def _checked(world: World, q: Floats) -> Floats:
    table = np.array(q, float)
    if table.shape != (world.n_pairs,) or not (np.abs(table) <= LARGEST_VALUE * 1e20).all():
        raise InputError(f"q must be {world.n_pairs:,} finite numbers, one for each pair")
    return table


def _first_table(world: World, settings: Settings) -> Floats:
    if settings.q0 != "exact":
        return np.full(world.n_pairs, float(settings.q0))
    from sarsa_tui.theory.solve import solve

    theory = solve(world, settings)
    if not theory.solutions:
        raise InputError(f"cannot start from Q°. {theory.solution_note}")
    # Of several, the lowest: a higher one can hold the Bellman iteration yet repel the learner.
    return np.nan_to_num(theory.solutions[-1].q)
