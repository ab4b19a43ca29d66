"""The thread that owns the run. It takes jobs in order, steps in between, and publishes frames."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING, Any, Protocol
from weakref import WeakSet

from sarsa_tui.analysis.report import Report
from sarsa_tui.errors import InputError
from sarsa_tui.learning.rewind import Timeline
from sarsa_tui.learning.run import FOREVER, Run
from sarsa_tui.live.frame import Frame, Status
from sarsa_tui.live.pace import WATCHABLE, Pace
from sarsa_tui.live.publisher import Publisher
from sarsa_tui.live.solver import Solved, Solver, limit_stages, theory_settings, theory_stages
from sarsa_tui.worlds.grid import Grid
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.experiments.limit.result import Limit

FRAME_SECONDS = 1 / 30
_CHUNK_SECONDS = FRAME_SECONDS / 4  # a key waits for the chunk to end
_FIRST_CHUNK = 200_000
_TASK_SECONDS = 0.5  # later jobs wait this long for a task, so that keys typed ahead come after it


@dataclass(eq=False)
class Task:
    """Slow work for a thread of its own. `then` gets the result, on the session's thread."""

    label: str
    work: Callable[[], Any]
    then: Callable[[Any], str | Task | None]
    can_cancel: bool = True
    began: float = field(default_factory=monotonic)


Job = Callable[["Session"], str | Task | None]  # text is shown to the user


class Listener(Protocol):
    """Called from the session's threads."""

    def frame_ready(self) -> None: ...
    def say(self, text: str, error: bool = False) -> None: ...
    def point_at(self, world: World, state: int) -> None: ...
    def crash(self, error: Exception) -> None: ...


@dataclass
class Goal:
    """Run until one of these is met."""

    steps: int = FOREVER
    episodes: int | None = None
    flip_in: int | None = None
    until: Callable[[Report], bool] | None = None
    paced: bool = False
    then: Job | None = None


@dataclass
class Edits:
    grids: list[Grid] = field(default_factory=list)  # for undoing; the last one is the world's
    saved: World | None = None  # the one among them that is in a file
    unsaved: WeakSet[World] = field(default_factory=WeakSet)


class Session:
    """Other threads use `start`, `close`, `submit`, `frame` and `is_idle`. The rest is for jobs."""

    def __init__(self, run: Run, listener: Listener, measures_limit: bool = True) -> None:
        self.run, self.listener = run, listener
        self.earlier_runs: deque[Run] = deque(maxlen=4)  # the latest last
        self.set_aside: Run | None = None  # the user's own run, during a tour
        self.edits = Edits()
        self.tasks: list[Task] = []
        self.goal: Goal | None = None
        self.pace, self.timeline = Pace(), Timeline()
        self.single_steps = not run.steps
        self._publisher = Publisher(self.runs, listener.frame_ready, listener.crash)
        self._solvers = [Solver(theory_stages, self.refresh, listener.crash) for _ in self.runs]
        self._limits = Solver(limit_stages, self.refresh, listener.crash)
        self._measures_limit = measures_limit
        self._jobs = Queue[tuple[Job, Future[bool]]]()
        self._open, self._compiling = True, True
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
    def limit(self) -> Limit | None:
        """As far as it is measured. Asking starts the measurement, once the loop is compiled."""
        if self._compiling or not self._measures_limit:
            return None
        from sarsa_tui.experiments.limit.search import limit_settings

        return self._limits.latest(self.run.world, limit_settings(self.run.settings_now))

    @property
    def is_idle(self) -> bool:
        """No further frame will come unless a job is submitted."""
        is_solving = any(solver.worker.busy for solver in (*self._solvers, self._limits))
        is_working = self.goal or self._compiling or is_solving or self.tasks
        return (
            not is_working and not self._jobs.unfinished_tasks and not self._publisher.worker.busy
        )

    def start(self) -> None:
        for work in (self._serve, self._compile):
            self._spawn(work)

    def close(self) -> None:
        self._open = False
        self.refresh()
        self._publisher.worker.close()
        for solver in (*self._solvers, self._limits):
            solver.close()

    def submit(self, job: Job, done: Future[bool] | None = None) -> Future[bool]:
        """Jobs run in order, between two chunks of steps. The future tells if this one worked."""
        done = done or Future()
        self._jobs.put((job, done))
        return done

    def refresh(self) -> None:
        """Ask for a frame, which follows every job."""
        self.submit(lambda _: None)

    def replace(self, run: Run) -> None:
        if self.run.steps or not any(it.steps for it in self.earlier_runs):
            self.earlier_runs.append(self.run)
        self.switch_to(run)

    def switch_to(self, run: Run) -> None:
        self.run, self.single_steps = run, not run.steps
        if not (self.goal and self.goal.paced):
            self.pause()
        self.timeline.restart(run)

    def pause(self) -> None:
        self.goal = None

    def pursue(self, goal: Goal) -> None:
        self.goal = goal
        self.pace.start(monotonic())
        self._rate, self._published = 0.0, (monotonic(), self.run.steps)
        if not (goal.paced or goal.until):
            self._step(_FIRST_CHUNK)  # so that a short goal is met before the next key's job

    def _serve(self) -> None:
        while self._open:
            try:
                job, done = self._jobs.get(timeout=self._seconds_to_wait())
            except Empty:
                self._attempt(Session._keep_running, Future())
                if self.goal and monotonic() >= self._published[0] + FRAME_SECONDS * 0.85:
                    self._publish(must_report=False)
            else:
                self._attempt(job, done)
                self.timeline.follow(self.run)
                if self._jobs.empty():
                    self._publish(must_report=True)
                self._jobs.task_done()

    def _seconds_to_wait(self) -> float | None:
        if not self.goal or self._compiling:
            return None
        is_slow = self.goal.paced and self.pace.speed(monotonic()) * FRAME_SECONDS < self._chunk
        return max(self._published[0] + FRAME_SECONDS - monotonic(), 0) if is_slow else 0

    def _attempt(self, job: Job, done: Future[bool]) -> None:
        try:
            result = job(self)
        except InputError as error:
            self.listener.say(str(error), error=True)
            return done.set_result(False)
        if isinstance(result, Task):
            return self._start_task(result, done)
        if result:
            self.listener.say(result)
        return done.set_result(True)

    def _start_task(self, task: Task, done: Future[bool]) -> None:
        outcome = Future[Any]()

        def work() -> None:
            try:
                outcome.set_result(task.work())
            except Exception as error:  # `finish` raises it again
                outcome.set_exception(error)

        def finish(_: Session) -> str | Task | None:
            if task not in self.tasks:
                return None  # it was cancelled
            self.tasks.remove(task)
            return task.then(outcome.result())

        self.tasks.append(task)
        self._spawn(work)
        if wait([outcome], _TASK_SECONDS).done:
            self._attempt(finish, done)
        else:
            outcome.add_done_callback(lambda _: self.submit(finish, done))

    def _keep_running(self) -> None:
        goal, report = self.goal, self.frame.report
        assert goal
        if goal.until and report.run.epoch == self.run.epoch and goal.until(report):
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
        has_stopped = run.advance(min(most, goal.steps), goal.episodes, goal.flip_in)
        goal.steps -= run.steps - steps
        goal.episodes = goal.episodes and goal.episodes - (run.episodes - episodes)
        return has_stopped or not goal.steps

    def _finish(self, goal: Goal) -> None:
        self.refresh()
        self.pause()
        if goal.then:
            self._attempt(goal.then, Future())

    def _publish(self, must_report: bool) -> None:
        (then, steps), now = self._published, monotonic()
        if self.goal and self.run.steps >= steps:
            rate = (self.run.steps - steps) / (now - then + 1e-6)
            self._rate += (rate - self._rate) * (min((now - then) / 0.3, 1) if self._rate else 1)
        self._published = now, self.run.steps
        if self.run.steps == steps and not must_report:
            return
        solved = []
        for run, solver in zip(self.runs, self._solvers, strict=True):
            if not self._compiling:
                run.advance(0)  # a new run draws its first action, so that the agent shows
            solved.append(solver.latest(run.world, theory_settings(run.settings)) or Solved())
        limit = self.limit
        self._publisher.publish(self.runs, solved, self._status(limit), limit, must_report)
        self.timeline.offer(self.frame.report.run)

    def _status(self, limit: Limit | None) -> Status:
        speed = self.pace.speed(monotonic())
        return Status(
            compiling=self._compiling,
            running=bool(self.goal),
            speed=self.pace.chosen,
            rate=speed if self.goal and self.goal.paced and speed <= 1e3 else self._rate,
            single_steps=self.single_steps,
            measuring=self._measures_limit and not (limit and limit.finished),
            task=self.tasks[-1].label if self.tasks else "",
            task_began=self.tasks[-1].began if self.tasks else 0.0,
            unsaved=self.run.world in self.edits.unsaved,
        )

    def _compile(self) -> None:
        def compiled(_: Session) -> None:
            self._compiling = False
            self.pace.start(monotonic())

        self.frame.report.run.copy().advance(0)
        self.submit(compiled)

    def _spawn(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self.listener.crash(error)

        Thread(target=guarded, name=work.__name__, daemon=True).start()
