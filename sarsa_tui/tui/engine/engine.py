"""The thread that owns the run. The screen sends it jobs, and gets frames back."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import Protocol

from sarsa_tui.errors import InputError
from sarsa_tui.learning.rewind import Timeline
from sarsa_tui.learning.run import FOREVER, Run
from sarsa_tui.tui.engine.frame import Status
from sarsa_tui.tui.engine.pace import WATCHABLE, Pace
from sarsa_tui.tui.engine.publisher import Publisher
from sarsa_tui.tui.engine.theorist import Theorist

FRAME_SECONDS = 1 / 30
_CHUNK_SECONDS = FRAME_SECONDS / 4  # a key waits for the chunk to end
_FIRST_CHUNK = 200_000

Job = Callable[["Engine"], str | None]  # what it returns is shown to the user


class Listener(Protocol):
    """Called from the engine's threads."""

    def frame_ready(self) -> None: ...
    def say(self, text: str, error: bool = False) -> None: ...
    def crash(self, error: Exception) -> None: ...


@dataclass
class Goal:
    """Run until one of these is met."""

    steps: int = FOREVER
    episodes: int | None = None
    flip_in: int | None = None
    paced: bool = False
    then: Job | None = None


class Engine:
    """Apart from `submit`, `start` and `close`, everything here is for jobs to use."""

    def __init__(self, run: Run, listener: Listener) -> None:
        self.run = run
        self.dropped: deque[Run] = deque(maxlen=4)  # runs that were replaced, the latest last
        self.goal: Goal | None = None
        self.pace, self.timeline = Pace(), Timeline()
        self.publisher = Publisher(run, listener.frame_ready, listener.crash)
        self.theorist = Theorist(lambda: self.submit(_nothing), listener.crash)
        self.close_up = not run.steps
        self._listener, self._jobs = listener, Queue[Job]()
        self._open, self._compiling = True, True
        self._chunk, self._rate = _FIRST_CHUNK, 0.0
        self._published = monotonic(), run.steps
        self.timeline.restart(run)

    def start(self) -> None:
        Thread(target=self._guarded, args=(self._serve,), name="engine", daemon=True).start()
        Thread(target=self._guarded, args=(self._compile,), name="compile", daemon=True).start()

    def close(self) -> None:
        self._open = False
        self.submit(_nothing)
        self.publisher.worker.close()
        self.theorist.close()

    def submit(self, job: Job) -> None:
        """Jobs run in order, between two chunks of steps."""
        self._jobs.put(job)

    @property
    def settled(self) -> bool:
        """No further frame will come unless a job is submitted."""
        busy = self.goal or self._compiling or self.theorist.worker.busy
        return not busy and not self._jobs.unfinished_tasks and not self.publisher.worker.busy

    def replace(self, run: Run) -> None:
        if self.run.steps or not any(it.steps for it in self.dropped):
            self.dropped.append(self.run)
        self._take(run)

    def bring_back(self) -> None:
        """Called again and again, it goes round all the runs."""
        self.pause()
        earlier = self.dropped.pop()
        self.dropped.appendleft(self.run)
        self._take(earlier)

    def _take(self, run: Run) -> None:
        self.run, self.close_up = run, not run.steps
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
                job = self._jobs.get(timeout=self._idle_seconds())
            except Empty:
                self._attempt(Engine._keep_running)
                if self.goal and monotonic() >= self._published[0] + FRAME_SECONDS * 0.85:
                    self._publish(insist=False)
            else:
                self._attempt(job)
                self.timeline.follow(self.run)
                if self._jobs.empty():
                    self._publish(insist=True)
                self._jobs.task_done()

    def _idle_seconds(self) -> float | None:
        if not self.goal or self._compiling:
            return None
        is_slow = self.goal.paced and self.pace.speed(monotonic()) * FRAME_SECONDS < self._chunk
        return max(self._published[0] + FRAME_SECONDS - monotonic(), 0) if is_slow else 0

    def _attempt(self, job: Job) -> None:
        try:
            if message := job(self):
                self._listener.say(message)
        except InputError as error:
            self._listener.say(str(error), error=True)

    def _keep_running(self) -> None:
        paced = self.goal and self.goal.paced
        self._step(self.pace.steps_due(monotonic(), self._chunk) if paced else self._chunk)

    def _step(self, most: int) -> None:
        goal, run, began = self.goal, self.run, monotonic()
        assert goal
        steps, episodes = run.steps, run.episodes
        try:
            met = run.advance(min(most, goal.steps), goal.episodes, goal.flip_in)
        except InputError:
            self.submit(_nothing)
            self.goal = None
            raise
        made = run.steps - steps
        goal.steps -= made
        goal.episodes = goal.episodes and goal.episodes - (run.episodes - episodes)
        if made == self._chunk:
            fitting = made * _CHUNK_SECONDS / (monotonic() - began + 1e-6)
            self._chunk = int(min(max(fitting, made / 2, 10_000), made * 2))
        watchable = self.pace.speed(began) <= WATCHABLE if goal.paced else made <= 2 * WATCHABLE
        self.close_up = watchable and (goal.paced or most == _FIRST_CHUNK)
        if met or not goal.steps:
            self.submit(_nothing)  # for the last frame
            self.goal = None
            self._attempt(goal.then or _nothing)

    def _publish(self, insist: bool) -> None:
        (then, steps), now, run = self._published, monotonic(), self.run
        if self.goal and run.steps >= steps:
            rate = (run.steps - steps) / (now - then + 1e-6)
            self._rate += (rate - self._rate) * (min((now - then) / 0.3, 1) if self._rate else 1)
        self._published = now, run.steps
        if run.steps == steps and not insist:
            return
        speed = self.pace.speed(now)
        rate = speed if self.goal and self.goal.paced and speed <= 1e3 else self._rate
        status = Status(self._compiling, bool(self.goal), self.pace.chosen, rate, self.close_up)
        self._hand_over(status, insist)

    def _hand_over(self, status: Status, insist: bool) -> None:
        if frozen := hand_over(self.run, self.publisher, self.theorist, status, insist):
            self.timeline.offer(frozen)

    def _compile(self) -> None:
        self.publisher.frame.report.run.copy().advance(0)
        self.submit(Engine._compiled)

    def _compiled(self) -> None:
        self._compiling = False
        self.pace.start(monotonic())

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._listener.crash(error)


def hand_over(
    run: Run, publisher: Publisher, theorist: Theorist, status: Status, insist: bool
) -> Run | None:
    """Publishes a frame. Returns the frozen copy, if a report was due."""
    if not status.compiling:
        run.advance(0)  # a new run draws its first action, so that the agent shows
    frozen = run.copy() if insist or publisher.wants_report else None
    publisher.publish(run, status, frozen, theorist.answer(run.world, run.settings))
    return frozen


def _nothing(engine: Engine) -> None:
    """Every job is followed by a frame, so this asks for one."""
