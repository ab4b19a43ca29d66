"""Who runs the batches. The default is this machine's threads: the step loop frees the GIL."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from sarsa_tui.experiments.batches import Batch, Carry, run_batch
from sarsa_tui.experiments.tally import Tally
from sarsa_tui.worlds.world import World


class Pool(NamedTuple):
    submit: Callable[[Batch, Carry], Future[Tally | None]]
    room: int  # how many batches may be under way


@contextmanager
def threads(world: World, count: int | None) -> Iterator[Pool]:
    from numba import config

    count = count or config.NUMBA_DEFAULT_NUM_THREADS  # the cores that this process may use
    executor = ThreadPoolExecutor(count, "sweep")
    try:
        yield Pool(lambda *task: executor.submit(run_batch, world, *task), 16 * count)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
