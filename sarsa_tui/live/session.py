"""The thread that owns the run. It takes jobs in order, steps in between, and publishes frames."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from queue import Empty, Queue
from time import monotonic
from typing import TYPE_CHECKING, Any, Protocol, TypeVar
from weakref import WeakSet

from sarsa_tui.analysis.report import Report
from sarsa_tui.errors import InputError
from sarsa_tui.learning.rewind import Timeline
from sarsa_tui.learning.run import FOREVER, Run
from sarsa_tui.live.frame import Frame, Status
from sarsa_tui.live.pace import WATCHABLE, Pace
from sarsa_tui.live.playback import Playback
from sarsa_tui.live.publisher import Publisher
from sarsa_tui.live.solver import Solved, Solver, limit_stages, theory_stages
from sarsa_tui.live.worker import in_background
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.grid import Grid
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.experiments.limit.result import Limit

FRAME_SECONDS = 1 / 30
_CHUNK_SECONDS = FRAME_SECONDS / 4  # a key waits for the chunk to end
_FIRST_CHUNK = 200_000

Job = Callable[["Session"], str | None]  # text is shown to the user
Result = TypeVar("Result")


@dataclass
class Task:
    """What a job is busy with, for the screen to show if it lasts."""

    label: str
    future: Future[Any] | None = None  # if there is one, the task can be cancelled
    began: float = field(default_factory=monotonic)
    share_done: float = 0.0

    def progress(self, done: float, total: float, unit: str) -> None:
        if self.future and self.future.cancelled():
            raise CancelledError
        self.share_done = done / (total or 1)


class Listener(Protocol):
    """Called from the session's threads."""

    def frame_ready(self) -> None: ...
    def say(self, text: str, error: bool = False) -> None: ...
    def point_at(self, world: World, state: int) -> None: ...
    def crash(self, error: Exception) -> None: ...


@dataclass
class Goal:
    """Run until one of these is met."""

    label: str = ""
    steps: int = FOREVER
    episodes: int | None = None
    flip_in: int | None = None
    until: Callable[[Report], bool] | None = None
    paced: bool = False
    then: Job | None = None
    first_step: int = 0


@dataclass
class Edits:
    grids: list[Grid] = field(default_factory=list)  # for undoing; the last one is the world's
    saved: World | None = None  # the one among them that is in a file
    unsaved: WeakSet[World] = field(default_factory=WeakSet)


class Session:
    """Other threads use `start`, `close`, `submit`, `cancel`, `frame`, `task` and `is_idle`.

    The rest is for jobs.
    """

    def __init__(self, run: Run, listener: Listener, measures_limit: bool = True) -> None:
        self.run, self.listener = run, listener
        self.earlier_runs: deque[Run] = deque(maxlen=4)  # the latest last
        self.set_aside: Run | None = None  # the user's own run, during a tour
        self.edits = Edits()
        self.task: Task | None = None
        self.goal: Goal | None = None
        self.playback: Playback | None = None  # if there is one, the steps are its file's
        self.pace, self.timeline = Pace(), Timeline()
        self.single_steps = not run.steps
        self._publisher = Publisher(self.runs, listener.frame_ready, listener.crash)
        self._solvers = [Solver(theory_stages, self.refresh, listener.crash) for _ in self.runs]
        self.limits = Solver(limit_stages, self.refresh, listener.crash)
        self._measures_limit = measures_limit
        self._jobs = Queue[tuple[Job, Future[bool]]]()
        self._open = True
        self._compiled = set[tuple[str, str]]()  # rules and policies
        self._chunk, self._rate = _FIRST_CHUNK, 0.0
        self._published = monotonic(), run.steps
        self.timeline.restart(run)

    @property
    def runs(self) -> list[Run]:
        return [self.run]

    @property
    def frame(self) -> Frame:
        return self._publisher.frame

    @property
    def has_limit(self) -> bool:
        """A limit is that of a constant ε."""
        return self._measures_limit and not self.run.settings.epsilon_decay

    @property
    def limit(self) -> Limit | None:
        """As far as it is measured. Asking starts the measurement."""
        from sarsa_tui.experiments.limit.search import limit_settings

        settings = limit_settings(self.run.settings)
        return self.limits.latest(self.run.world, settings) if self.has_limit else None

    @property
    def is_idle(self) -> bool:
        """No further frame will come unless a job is submitted."""
        workers = [self.limits.worker, self._publisher.worker, *(it.worker for it in self._solvers)]
        return not (any(it.busy for it in workers) or self.goal or self._jobs.unfinished_tasks)

    def start(self) -> None:
        self.refresh()
        in_background(self._serve)

    def close(self) -> None:
        self._open = False
        self.refresh()
        self.limits.request.cancel()
        for solver in self._solvers:
            solver.request.cancel()

    def cancel(self) -> bool:
        """Give up the present task. Returns whether that was possible."""
        task = self.task
        return bool(task and task.future and task.future.cancel())

    def submit(self, job: Job) -> Future[bool]:
        """Jobs run in order, between two chunks of steps. The future tells if this one worked."""
        self._jobs.put((job, done := Future[bool]()))
        return done

    def wait_for(self, task: Task | str, work: Callable[[], Result]) -> Result:
        """Slow work that the user may cancel, which ends the job. It must change nothing."""
        self.task = task = Task(task) if isinstance(task, str) else task
        task.future = in_background(work)
        try:
            return task.future.result()
        finally:
            self.task = Task(task.label, None, task.began)

    def refresh(self) -> None:
        """Ask for a frame, which follows every job."""
        self.submit(lambda _: None)

    def replace(self, run: Run) -> None:
        if self.run.steps or not any(it.steps for it in self.earlier_runs):
            self.earlier_runs.append(self.run)
        self.switch_to(run)

    def restart(self, world: World, settings: Settings) -> None:
        self.replace(self.wait_for("Finding the first table", lambda: Run(world, settings)))

    def switch_to(self, run: Run) -> None:
        self.run, self.single_steps, self.playback = run, not run.steps, None
        if not (self.goal and self.goal.paced):
            self.pause()
        self.timeline.restart(run)

    def pause(self) -> None:
        self.goal = None

    def pursue(self, goal: Goal) -> None:
        self._prepare_loop()
        self.goal, goal.first_step = goal, self.run.steps
        self.pace.start(monotonic())
        self._rate, self._published = 0.0, (monotonic(), self.run.steps)
        if not (goal.paced or goal.until):
            self._step(_FIRST_CHUNK)  # so that a short goal is met before the next key's job

    def _serve(self) -> None:
        try:
            while self._open:
                self._take_turn()
        except Exception as error:
            self.listener.crash(error)

    def _take_turn(self) -> None:
        try:
            job, done = self._jobs.get(timeout=self._seconds_to_wait())
        except Empty:
            self._attempt(Session._keep_running)
            if self.goal and monotonic() >= self._published[0] + FRAME_SECONDS * 0.85:
                self._publish(must_report=False)
            return
        self.task = Task("Working")
        done.set_result(self._attempt(job))
        self.timeline.follow(self.run)
        if self._jobs.empty():
            self._prepare_loop()
            self._publish(must_report=True)
        self.task = None
        self._jobs.task_done()

    def _seconds_to_wait(self) -> float | None:
        if not self.goal:
            return None
        is_slow = self.goal.paced and self.pace.speed(monotonic()) * FRAME_SECONDS < self._chunk
        return max(self._published[0] + FRAME_SECONDS - monotonic(), 0) if is_slow else 0

    def _attempt(self, job: Job) -> bool:
        try:
            if said := job(self):
                self.listener.say(said)
        except (InputError, CancelledError) as error:
            self.listener.say(str(error) or "Cancelled.", error=isinstance(error, InputError))
            return False
        return True

    def _prepare_loop(self) -> None:
        """Compile it if need be. A new run also draws its first action, so that the agent shows."""
        for run in self.runs:
            if (kind := (run.settings.algorithm, run.settings.policy)) not in self._compiled:
                self._publish(must_report=True, with_limit=False)
                self.task = Task("Compiling the step loop")
            run.advance(0)
            self._compiled.add(kind)

    def _keep_running(self) -> None:
        goal, report = self.goal, self.frame.report
        assert goal
        is_current = report.run.epoch == self.run.epoch and report.run.steps >= goal.first_step
        if goal.until and is_current and goal.until(report):
            self.run = report.run.copy()  # the steps since then might undo what was found
            self.single_steps = False
            self._finish(goal)
        else:
            self._step(self.pace.steps_due(monotonic(), self._chunk) if goal.paced else self._chunk)

    def _step(self, most: int) -> None:
        goal, began, steps = self.goal, monotonic(), self.run.steps
        assert goal
        try:
            is_met = self._advance(goal, most)
        except InputError:
            self.refresh()
            self.pause()
            raise
        made = self.run.steps - steps
        if made == self._chunk:
            fitting = made * _CHUNK_SECONDS / (monotonic() - began + 1e-6)
            self._chunk = int(min(max(fitting, made / 2, 1000), made * 2))
        if goal.paced:
            self.single_steps = self.pace.speed(began) <= WATCHABLE
        else:
            self.single_steps = most == _FIRST_CHUNK and made <= 2 * WATCHABLE
        if is_met:
            self._finish(goal)

    def _advance(self, goal: Goal, most: int) -> bool:
        """Counts the goal down, and returns whether it is met."""
        run, steps, episodes = self.run, self.run.steps, self.run.episodes
        if not self.playback:
            has_stopped = run.advance(min(most, goal.steps), goal.episodes, goal.flip_in)
        elif goal.until or goal.flip_in is not None:
            raise InputError("That key needs the agent's own steps. esc ends the replay.")
        else:
            has_stopped = self.playback.advance(run, min(most, goal.steps), goal.episodes)
        goal.steps -= run.steps - steps
        goal.episodes = goal.episodes and goal.episodes - (run.episodes - episodes)
        return has_stopped or not goal.steps

    def _finish(self, goal: Goal) -> None:
        self.refresh()
        self.pause()
        if goal.then:
            self._attempt(goal.then)

    def _publish(self, must_report: bool, with_limit: bool = True) -> None:
        (then, steps), now = self._published, monotonic()
        if self.goal and self.run.steps >= steps:
            rate = (self.run.steps - steps) / (now - then + 1e-6)
            self._rate += (rate - self._rate) * (min((now - then) / 0.3, 1) if self._rate else 1)
        self._published = now, self.run.steps
        if self.run.steps == steps and not must_report:
            return
        solved = [
            solver.latest(run.world, run.settings) or Solved()
            for run, solver in zip(self.runs, self._solvers, strict=True)
        ]
        limit = self.limit if with_limit else None
        self._publisher.publish(self.runs, solved, self._status(limit), limit, must_report)
        self.timeline.offer(self.frame.report.run)

    def _status(self, limit: Limit | None) -> Status:
        speed = self.pace.speed(monotonic())
        return Status(
            running=bool(self.goal),
            speed=self.pace.chosen,
            rate=speed if self.goal and self.goal.paced and speed <= 1e3 else self._rate,
            single_steps=self.single_steps,
            measuring=self.has_limit and not (limit and limit.finished),
            goal=self.goal.label if self.goal else "",
            replay=self.playback.describe(self.run) if self.playback else "",
            unsaved=self.run.world in self.edits.unsaved,
        )
