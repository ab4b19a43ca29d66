"""A run: one copyable value that holds the table, the agent and the statistics."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import wraps
from threading import RLock
from typing import Any, NamedTuple, Self, TypeVar, cast

import numpy as np

from sarsa_tui.agents.table import Table
from sarsa_tui.arrays import Floats, Ints, copied
from sarsa_tui.display import HasRun
from sarsa_tui.errors import InputError
from sarsa_tui.kinds import Count, Number, parse
from sarsa_tui.learning import layout, loop
from sarsa_tui.learning.draws import model_of
from sarsa_tui.learning.first_table import first_table, given_table
from sarsa_tui.learning.layout import ANY_STATE, FOREVER, LOGGED_STEPS, NONE, Records, Stop
from sarsa_tui.learning.log import check_steps, empty_log, latest_steps, latest_updates
from sarsa_tui.learning.pacing import LONGEST_CALL, call_sizes
from sarsa_tui.learning.preparing import new_learner, parameters_of, recorder_of, table_of
from sarsa_tui.learning.returns import Returns, returns_of
from sarsa_tui.learning.window import History, Schedule, Window, joined
from sarsa_tui.progress import progress_line
from sarsa_tui.settings import SMALLEST_ETA, Settings
from sarsa_tui.worlds.world import World

__all__ = ["ANY_STATE", "FOREVER", "Moment", "Run", "Waiting"]

_COUNT = Count(0, FOREVER)
_NO_STEPS = np.zeros(0, layout.STEP)

Method = TypeVar("Method", bound=Callable[..., Any])


class Waiting(NamedTuple):
    """A driven move whose update waits for the next action."""

    pair: int
    outcome: int
    reward: float


@dataclass(frozen=True, eq=False)
class Moment:
    """The part of a run that changes with every step. It is cheap to take."""

    q: Floats
    steps: int
    episodes: int
    state: int | None  # where the agent is; None until the loop is compiled
    pair: int | None  # the action that the policy has chosen there, if it has
    waiting: Waiting | None
    path: Records  # the latest steps, oldest first; see layout.STEP
    updates: Records  # the latest changes of a value; see layout.UPDATE


def _locked(method: Method) -> Method:
    """The loop runs without the GIL and checks no index, so threads must take turns."""

    @wraps(method)
    def locked(run: "Run", *arguments: Any, **options: Any) -> Any:
        with run._lock:
            return method(run, *arguments, **options)

    return cast(Method, locked)


class Run(HasRun):
    """An agent learning in one world. Making one is quick: numba waits for the first step."""

    def __init__(
        self,
        world: World,
        settings: Settings | None = None,
        q: Any = None,
        schedule: Schedule | None = None,
    ) -> None:
        self.world = world
        self.settings = settings or world.about.settings
        world.start_for(self.settings)  # refuses a start that is no state
        table = first_table(world, self.settings) if q is None else given_table(world, q)
        self.learner, self.log = new_learner(world, table), empty_log()
        self.updater = self.settings.rule.updater(self.settings, table)
        self.waiting: Waiting | None = None
        self.window = Window.open(world, schedule or Schedule.fitting(world), self._cursor)
        self.previous_window: tuple[History, ...] = ()
        self.changed_at = 0  # the step at which the settings last changed
        self.by_hand = q is not None  # if so, the settings alone do not reproduce this run
        self._table: Table | None = None
        self._lock = RLock()

    @property
    def q(self) -> Floats:
        """One value for each pair. It is read-only: see `set_value`."""
        view = self.learner.q[:-1]
        view.flags.writeable = False
        return view

    @property
    def epoch(self) -> tuple[World, Settings, object]:
        """A value that stays the same for as long as only the policy's own steps change the run."""
        return self.world, self.settings, self.window.identity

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
    def state(self) -> int | None:
        """Where the agent is. None before the loop has first been called."""
        if self.waiting:
            return int(self.world.next_state[self.waiting.outcome])
        return None if self._cursor["pair"] == NONE else int(self._cursor["state"])

    @property
    def settings_now(self) -> Settings:
        """The settings that would carry on from here, with η and ε as far as they have decayed."""
        settings, age = self.settings, self.steps - self.changed_at
        changes: dict[str, Any] = {}
        for name, lowest in (("eta", SMALLEST_ETA), ("epsilon", 0)):
            if steps := getattr(settings, f"{name}_decay"):
                changes[name] = max(getattr(settings, name) / (1 + 1 / steps * age), lowest)
                changes[f"{name}_decay"] = min(steps + age, Count().high)
        return replace(settings, **changes) if changes else settings

    @property
    def _cursor(self) -> Any:
        return self.learner.cursor[0]

    @_locked
    def advance(
        self, steps: float | None = None, episodes: float | None = None, flip_in: int | None = None
    ) -> bool:
        """Take this many steps, or fewer if that many episodes end or the state flips first.

        Returns whether one of those two stopped it. `flip_in` may be ANY_STATE.
        """
        if steps is None and episodes is None and flip_in is None:
            raise InputError("give steps or episodes")
        end = self.steps + parse("steps", _COUNT, FOREVER if steps is None else steps)
        last_episode = FOREVER
        if episodes is not None:
            last_episode = self.episodes + parse("episodes", _COUNT, episodes)
            self.world.require_episodes(self.settings)
        if self.waiting and end > self.steps and last_episode > self.episodes:
            self._finish_waiting(NONE)
        if last_episode == self.episodes:
            self._run_loop(self.steps)
            return True
        if flip_in is not None:
            return self._run_loop(end, last_episode, flip_in)
        with self._showing_progress(end, last_episode) as notify:
            # Logging takes time, so it begins only when the end may be near.
            if last_episode - self.episodes > LOGGED_STEPS:
                log_from = max(end - LOGGED_STEPS, 0)
                if not self._run_loop(
                    end, last_episode - LOGGED_STEPS, NONE, log_from, notify=notify
                ):
                    return False
            return self._run_loop(end, last_episode, notify=notify)

    @_locked
    def drive(self, pair: int, outcome: int | None = None) -> None:
        """Take this action instead of the policy's. The outcome is drawn unless it is given.

        If the rule needs the next action, the update waits for it. The window restarts.
        """
        self.advance(0)
        world = self.world
        if pair not in range(world.n_pairs) or world.pair_state[pair] != self.state:
            raise InputError("that action belongs to a state that the agent is not in")
        outcomes = np.arange(*world.first_outcome[pair : pair + 2])
        if outcome is not None and outcome not in outcomes:
            raise InputError("that action cannot have that outcome")
        if self.waiting and self._finish_waiting(pair):
            return  # the episode was cut before this action could be taken
        chance = np.random.default_rng([self.settings.seed, self.steps])
        if outcome is None:
            outcome = chance.choice(outcomes, p=world.probability[outcomes])
        reward = chance.normal(world.reward[outcome], world.noise[outcome])
        self.waiting, self.by_hand = Waiting(int(pair), int(outcome), float(reward)), True
        if world.ends[outcome] or not self.settings.rule.samples_next_action:
            self._finish_waiting(NONE)
        else:
            self.restart_window()

    @_locked
    def follow(self, steps: Records) -> None:
        """Learn from given steps (see layout.STEP). The window restarts."""
        check_steps(self.world, steps)
        self.waiting, self.by_hand = None, True
        self._run_loop(self.steps + len(steps), given=steps)
        self.restart_window()

    @_locked
    def set_value(self, pair: int, value: float | str) -> None:
        """Overwrite one entry of the table. The window restarts."""
        if pair not in range(self.world.n_pairs):
            raise InputError(f"pair must be from 0 to {self.world.n_pairs - 1}, not {pair}")
        self.learner.q[pair] = number = parse("a value", Number(), value)
        self.settings.rule.on_set_value(self.updater, pair, number)
        self._table, self.by_hand = None, True
        if not self.steps and not self.waiting:
            self._cursor["pair"] = NONE  # the first action is chosen from the new table
        self.restart_window()

    @_locked
    def change(self, settings: Settings | None = None, **changes: Any) -> None:
        """Go on with other settings. The table and the chosen action stay; the window restarts."""
        settings, old = (settings or self.settings).changed(changes), self.settings
        if settings == old:
            return
        self.world.start_for(settings)
        # The table stays, so it is no longer the one that these settings would start from.
        self.by_hand |= settings.q0 == "exact" or settings.q0 != old.q0
        if not self.steps and not self.by_hand:
            self._cursor["pair"] = NONE  # as if the run had been made with these settings
        rule_settings = ("algorithm", *settings.rule.parameters)
        if any(getattr(settings, name) != getattr(old, name) for name in rule_settings):
            self.updater = settings.rule.updater(settings, self.q)
        self.settings, self.changed_at, self._table = settings, self.steps, None
        self.restart_window()

    @_locked
    def restart_window(self) -> None:
        if self.steps - self.window.opened > 1:
            self.previous_window = self.window.recent_history()
        self.by_hand |= self.steps > 0
        self.window = Window.open(self.world, self.window.schedule, self._cursor)

    @_locked
    def copy(self) -> Self:
        """A run that goes on exactly as this one would, and shares nothing that changes."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__())
        return twin

    __copy__ = copy

    @_locked
    def __getstate__(self) -> dict[str, Any]:
        own = {name: copied(getattr(self, name)) for name in ("learner", "log", "updater")}
        return vars(self) | own | {"window": self.window.copy(), "_table": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=RLock())

    @_locked
    def moment(self) -> Moment:
        pair = None if self.waiting or self.state is None else int(self._cursor["pair"])
        path, updates = latest_steps(self.log, self.steps), latest_updates(self.log, self.steps)
        return Moment(
            self.q.copy(), self.steps, self.episodes, self.state, pair, self.waiting, path, updates
        )

    @_locked
    def returns(self) -> Returns:
        """Episode numbers and undiscounted returns. Past 10,000 episodes, see `Returns.counts`."""
        return returns_of(self.learner)

    @_locked
    def q_history(self, pairs: slice = slice(None)) -> tuple[Ints, Floats]:
        """Steps since the window restarted, and Q as steps × pairs. The last row is Q as it is.

        The steps thin out as the run grows, so that a long run needs no more memory.
        """
        kept = joined(self.window.history(), pairs)
        earlier = kept.rows(kept.steps < self.steps)
        return np.append(earlier.steps, self.steps), np.vstack([earlier.tables, self.q[pairs]])

    @_locked
    def mean_return(self) -> float:
        """Over the episodes that ended in the window."""
        first = self.window.blocks[0]
        episodes = self.episodes - first.episodes_before
        total = float(self._cursor["finished_returns"]) - first.returns_before
        return total / episodes if episodes else np.nan

    @contextmanager
    def _showing_progress(self, end: int, last_episode: int) -> Iterator[Any]:
        """A caller who advances in short calls shows its own progress, if any."""
        steps, episodes = self.steps, self.episodes
        if end - steps <= LONGEST_CALL:
            yield None
            return
        with progress_line() as show:
            if last_episode < FOREVER:
                yield lambda: show(self.episodes - episodes, last_episode - episodes, "episodes")
            else:
                yield lambda: show(self.steps - steps, end - steps, "steps")

    def _finish_waiting(self, next_pair: int) -> bool:
        """Makes the waiting update. Returns whether the episode is over.

        If `next_pair` is NONE, the policy chooses it.
        """
        assert self.waiting
        (pair, outcome, reward), world, episodes = self.waiting, self.world, self.episodes
        next_state = NONE if world.ends[outcome] else world.next_state[outcome]
        is_cut = self._cursor["episode_steps"] + 1 >= (self.settings.max_steps or FOREVER)
        step = (world.pair_state[pair], pair, outcome, next_state, next_pair, is_cut, reward, 0)
        self.waiting = None
        self._run_loop(self.steps + 1, given=np.array([step], layout.STEP))
        self.restart_window()
        return self.episodes > episodes

    def _run_loop(
        self, end: int, last_episode: int = FOREVER, flip_in: int = NONE, log_from: int = 0,
        given: Records = _NO_STEPS, notify: Callable[[], object] | None = None,
    ) -> bool:  # fmt: skip
        """Steps up to `end`. Returns whether the last episode or a flip came first."""
        model = model_of(self.world, self.settings.start)
        parameters = parameters_of(self.settings, self.changed_at)
        self._table = self._table or table_of(self.world, self.settings, self.learner.q)
        bare_table, sizes = self._table, call_sizes(1 << 18)

        def call(until: int, log_from: int) -> bool:
            block = self.window.blocks[-1]
            recorder = recorder_of(self.learner, self.log, block, flip_in)
            stop = Stop(*map(np.uint64, (until, last_episode, flip_in, log_from)))
            part = given[: len(given) - (end - until)] if len(given) else given
            table = bare_table._replace(recorder=recorder)
            try:
                return loop.advance(model, parameters, self.updater, table, part, block, stop)
            finally:  # ctrl+c arrives just here
                if self.steps == block.end:
                    self.window = self.window.with_next_block(self.world, self._cursor)

        try:
            while not (stopped := call(min(end, self.steps + next(sizes)), log_from)):
                if self.steps == end:
                    break
                if notify:
                    notify()
        except KeyboardInterrupt:
            until = min(end, self.steps + LOGGED_STEPS) if log_from else 0
            while self.steps < until and self.episodes < last_episode:
                call(until, 0)  # or the log would be that of much earlier steps
            raise
        return stopped
