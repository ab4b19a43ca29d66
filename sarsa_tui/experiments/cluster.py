"""The same batches on a Dask cluster, whose scheduler runs again whatever a lost worker held."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

from sarsa_tui.errors import InputError
from sarsa_tui.experiments.batches import Batch, Carry, run_batch
from sarsa_tui.experiments.pools import Pool
from sarsa_tui.experiments.tally import Tally
from sarsa_tui.worlds.world import World

CONNECT_SECONDS, WORKER_SECONDS = 3, 10


@contextmanager
def cluster(world: World, address: str) -> Iterator[Pool]:
    if not address.strip():
        raise InputError("the scheduler's address is empty")
    try:
        import dask
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: install sarsa-tui[cluster]") from None

    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # failures are told below
    with dask.config.set({"distributed.comm.timeouts.connect": CONNECT_SECONDS}):
        try:
            # A client that fails on a malformed address leaves a traceback behind when it closes.
            distributed.comm.get_address_host_port(address)
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at '{address}': {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler at '{address}' has no workers") from None
        # A task's result, unlike scattered data, is made again if its worker is lost.
        shared = client.submit(partial(_same, world), pure=False)
        priorities = count(0, -1)  # batches are wanted back in the order that they go out

        def submit(batch: Batch, _: Carry) -> Any:
            task = partial(_run_on_worker, batch=batch)
            return client.submit(task, shared, pure=False, priority=next(priorities))

        try:
            yield Pool(submit, max(16 * sum(client.nthreads().values()), 256))
        except (distributed.KilledWorker, CancelledError, OSError, ImportError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"the cluster at '{address}' failed: {cause}") from None


def _same(world: World) -> World:
    return world


def _run_on_worker(world: World, batch: Batch) -> Tally | None:
    """Dask cannot interrupt a task, so this one looks whether it is still wanted."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return run_batch(world, batch, lambda _: task.state != "cancelled")
