"""A background thread for work of which only the latest request matters."""

from collections.abc import Callable
from threading import Condition, Thread


class LatestOnly:
    def __init__(self, name: str, on_crash: Callable[[Exception], None]) -> None:
        self._on_crash = on_crash
        self._changed = Condition()
        self._waiting: Callable[[], None] | None = None
        self._open = True
        self.busy = False
        # A daemon, so that quitting never waits for a long solve.
        Thread(target=self._work, name=name, daemon=True).start()

    def request(self, job: Callable[[], None]) -> None:
        with self._changed:
            self._waiting, self.busy = job, True
            self._changed.notify()

    def close(self) -> None:
        self._open = False
        self.request(lambda: None)

    def _work(self) -> None:
        while self._open:
            with self._changed:
                self.busy = self._waiting is not None
                self._changed.wait_for(lambda: self._waiting)
                job, self._waiting = self._waiting, None
            try:
                if job:
                    job()
            except Exception as error:
                self._on_crash(error)
