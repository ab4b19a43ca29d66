"""Who runs the batches. The default is this machine's threads: the step loop frees the GIL."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from sarsa_tui.experiments.batches import Batch, Progress, run_batch
from sarsa_tui.experiments.means import Means
from sarsa_tui.worlds.world import World


class Pool(Protocol):
    capacity: int  # how many batches may be under way

    def submit(self, batch: Batch, progress: Progress) -> Future[Means | None]: ...

    def check(self) -> None:
        """Raises InputError if the batches under way will never come back."""

    def close(self) -> None: ...


class Threads:
    def __init__(self, world: World, count: int | None) -> None:
        from numba import config

        count = count or config.NUMBA_DEFAULT_NUM_THREADS  # the cores that this process may use
        self.capacity = 16 * count
        self._world, self._executor = world, ThreadPoolExecutor(count, "sweep")

    def submit(self, batch: Batch, progress: Progress) -> Future[Means | None]:
        return self._executor.submit(run_batch, self._world, batch, progress)

    def check(self) -> None:
        """Threads do not get lost."""

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
