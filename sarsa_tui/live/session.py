"""The thread that owns the run. It takes jobs in order, steps in between, and publishes frames."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import Protocol
from weakref import WeakSet

from sarsa_tui.analysis.report import Report
from sarsa_tui.errors import InputError
from sarsa_tui.learning.rewind import Timeline
from sarsa_tui.learning.run import FOREVER, Run
from sarsa_tui.live.frame import Frame, Status
from sarsa_tui.live.pace import WATCHABLE, Pace
from sarsa_tui.live.publisher import Publisher
from sarsa_tui.live.solver import Solver
from sarsa_tui.worlds.world import World

FRAME_SECONDS = 1 / 30
_CHUNK_SECONDS = FRAME_SECONDS / 4  # a key waits for the chunk to end
_FIRST_CHUNK = 200_000

Job = Callable[["Session"], str | None]  # what it returns is shown to the user


class Listener(Protocol):
    """Called from the session's threads."""

    def frame_ready(self) -> None: ...
    def say(self, text: str, error: bool = False) -> None: ...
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


class Session:
    """Other threads use `start`, `close`, `submit`, `frame` and `is_idle`. The rest is for jobs."""

    def __init__(self, run: Run, listener: Listener, measures_limit: bool = True) -> None:
        self.run, self.listener = run, listener
        self.earlier_runs: deque[Run] = deque(maxlen=4)  # the latest last
        self.unsaved: WeakSet[World] = WeakSet()  # worlds that were edited, and are in no file
        self.goal: Goal | None = None
        self.pace, self.timeline = Pace(), Timeline()
        self.single_steps = not run.steps
        self._publisher = Publisher(self.runs, listener.frame_ready, listener.crash)
        self._solvers = [Solver(self.refresh, listener.crash) for _ in self.runs]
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
    def is_idle(self) -> bool:
        """No further frame will come unless a job is submitted."""
        is_solving = any(solver.worker.busy for solver in self._solvers)
        is_working = self.goal or self._compiling or is_solving or self._jobs.unfinished_tasks
        return not is_working and not self._publisher.worker.busy

    def start(self) -> None:
        for work in (self._serve, self._compile):
            self._spawn(work)

    def close(self) -> None:
        self._open = False
        self.refresh()
        self._publisher.worker.close()
        for solver in self._solvers:
            solver.close()

    def submit(self, job: Job) -> Future[bool]:
        """Jobs run in order, between two chunks of steps. The future tells if this one worked."""
        done = Future[bool]()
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
        if not goal.paced:
            self._step(_FIRST_CHUNK)  # so that a short goal is met before the next key's job

    def _serve(self) -> None:
        while self._open:
            try:
                job, done = self._jobs.get(timeout=self._seconds_to_wait())
            except Empty:
                self._attempt(Session._keep_running)
                if self.goal and monotonic() >= self._published[0] + FRAME_SECONDS * 0.85:
                    self._publish(must_report=False)
            else:
                has_worked = self._attempt(job)
                self.timeline.follow(self.run)
                if self._jobs.empty():
                    self._publish(must_report=True)
                done.set_result(has_worked)
                self._jobs.task_done()

    def _seconds_to_wait(self) -> float | None:
        if not self.goal or self._compiling:
            return None
        is_slow = self.goal.paced and self.pace.speed(monotonic()) * FRAME_SECONDS < self._chunk
        return max(self._published[0] + FRAME_SECONDS - monotonic(), 0) if is_slow else 0

    def _attempt(self, job: Job) -> bool:
        try:
            if message := job(self):
                self.listener.say(message)
        except InputError as error:
            self.listener.say(str(error), error=True)
            return False
        return True

    def _keep_running(self) -> None:
        goal, report = self.goal, self.frame.report
        assert goal
        if goal.until and report.run.epoch == self.run.epoch and goal.until(report):
            self.run = report.run.copy()  # the steps since then might undo what was found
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
            self._attempt(goal.then)

    def _publish(self, must_report: bool) -> None:
        (then, steps), now = self._published, monotonic()
        if self.goal and self.run.steps >= steps:
            rate = (self.run.steps - steps) / (now - then + 1e-6)
            self._rate += (rate - self._rate) * (min((now - then) / 0.3, 1) if self._rate else 1)
        self._published = now, self.run.steps
        if self.run.steps == steps and not must_report:
            return
        speed = self.pace.speed(now)
        rate = speed if self.goal and self.goal.paced and speed <= 1e3 else self._rate
        status = Status(self._compiling, bool(self.goal), self.pace.chosen, rate, self.single_steps)
        solved = []
        for run, solver in zip(self.runs, self._solvers, strict=True):
            if not self._compiling:
                run.advance(0)  # a new run draws its first action, so that the agent shows
            solved.append(solver.latest(run.world, run.settings))
        self._publisher.publish(self.runs, solved, status, None, must_report)
        self.timeline.offer(self.frame.report.run)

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
