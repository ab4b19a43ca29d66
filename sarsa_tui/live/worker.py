"""Work on other threads. They are daemons, so that quitting never waits for them."""

from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from threading import Condition, Thread
from typing import Any


def in_background(work: Callable[[], Any]) -> Future[Any]:
    """Cancelling the future ends any wait for it. The work goes on, and its result is dropped."""
    future = Future[Any]()

    def attempt() -> None:
        with suppress(InvalidStateError):
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    Thread(target=attempt, daemon=True).start()
    return future


class LatestOnly:
    """A thread for work of which only the latest request matters."""

    def __init__(self, on_crash: Callable[[Exception], None]) -> None:
        self._on_crash, self._changed = on_crash, Condition()
        self._waiting: Callable[[], None] | None = None
        self.busy = False

    def request(self, job: Callable[[], None]) -> None:
        with self._changed:
            if not self.busy:
                in_background(self._work)
            self._waiting, self.busy = job, True

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self.busy)

    def _work(self) -> None:
        while job := self._next_job():
            try:
                job()
            except Exception as error:
                self._on_crash(error)

    def _next_job(self) -> Callable[[], None] | None:
        with self._changed:
            job, self._waiting = self._waiting, None
            self.busy = job is not None
            self._changed.notify_all()
            return job
