"""Runs batches on a Dask cluster, whose scheduler repeats whatever a lost worker held.

Many of Dask's calls wait for ever on a machine that has stopped answering. So they are all made on
an event loop of their own, which also watches the cluster, and the sweep never waits for one.
"""

import asyncio
import logging
import operator
import pickle
import pkgutil
from collections.abc import Awaitable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from itertools import count
from threading import Thread
from time import monotonic
from typing import Any

from sarsa_tui.errors import InputError
from sarsa_tui.experiments import fingerprint
from sarsa_tui.experiments.batches import Batch, Progress, run_batch
from sarsa_tui.experiments.means import Means
from sarsa_tui.worlds.world import World

CONNECT_SECONDS = 3
PATIENCE_SECONDS = 10  # with a cluster that has no workers, or has stopped answering
_WATCH_SECONDS, _CLOSE_SECONDS = 0.25, 1
_OTHER_CODE = "has other sarsa-tui code than this machine: install the same on both, and restart it"


class Cluster:
    def __init__(self, world: World, address: str) -> None:
        if not address.strip():
            raise InputError("the scheduler's address is empty")
        if not find_spec("distributed"):
            raise InputError("a scheduler needs Dask: install sarsa-tui[cluster]")
        self.capacity = 256
        self._world, self._address = world, address
        self._client: Any = None
        self._runner: Any = None  # a Dask future of the function that runs a batch
        self._ready = asyncio.Event()
        self._priorities = count(0, -1)  # batches are wanted back in the order that they go out
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="cluster", daemon=True)
        self._thread.start()
        self._watching = asyncio.run_coroutine_threadsafe(self._watch(), self._loop)

    def submit(self, batch: Batch, progress: Progress) -> Future[Means | None]:
        return asyncio.run_coroutine_threadsafe(self._run(batch), self._loop)

    def check(self) -> None:
        if self._watching.done():
            self._watching.result()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _watch(self) -> None:
        """Ends only by raising what is wrong with the cluster."""
        await self._connect()
        checked: set[str] = set()
        deadline = None
        while self._client.status == "running":
            threads = await self._ask(self._client.nthreads(), "the scheduler", self._address)
            await asyncio.gather(*map(self._check_worker, threads.keys() - checked))
            checked |= threads.keys()
            if threads:
                deadline, self.capacity = None, max(self.capacity, 16 * sum(threads.values()))
                self._ready.set()
            elif deadline is None:
                deadline = monotonic() + PATIENCE_SECONDS
                logging.getLogger(__name__).warning(
                    "%s; waiting %g s for one.",
                    "Every worker is gone" if checked else "There is no worker yet",
                    PATIENCE_SECONDS,
                )
            elif monotonic() > deadline:
                left = " left" if checked else ""
                raise InputError(f"the scheduler at '{self._address}' has no workers{left}")
            await asyncio.sleep(_WATCH_SECONDS)
        raise self._gone()

    async def _connect(self) -> None:
        import distributed

        for name in ("client", "batched"):  # they log tracebacks of what is reported here
            logging.getLogger(f"distributed.{name}").setLevel(logging.CRITICAL + 1)
        try:
            distributed.comm.get_address_host_port(self._address)
            self._client = distributed.Client(
                self._address, timeout=2 * CONNECT_SECONDS, asynchronous=True, set_as_default=False
            )
            await asyncio.wait_for(self._client, CONNECT_SECONDS)
        except Exception as error:  # another kind of server can answer anything
            cause = _first_line(error)
            if isinstance(error, TimeoutError):
                cause = f"no answer within {CONNECT_SECONDS:g} s"
            raise InputError(
                f"cannot reach a Dask scheduler at '{self._address}': {cause}. "
                "Its address is the tcp:// one that it prints, not its dashboard's"
            ) from None
        # The scheduler sees only bytes and Python's own functions, so it needs no sarsa-tui.
        # A task's result, unlike scattered data, is made again if its worker is lost.
        runner = partial(_run_on_worker, fingerprint.FINGERPRINT, self._world)
        self._runner = self._client.submit(pickle.loads, pickle.dumps(runner), pure=False)

    async def _check_worker(self, worker: str) -> None:
        name = f"{fingerprint.__name__}:FINGERPRINT"
        asking = self._client.run(pkgutil.resolve_name, name, workers=[worker], on_error="return")
        found = (await self._ask(asking, "the worker", worker)).get(worker)
        if found == fingerprint.FINGERPRINT or isinstance(found, OSError):  # or it has left
            return
        if isinstance(found, ModuleNotFoundError) and found.name == "sarsa_tui":
            raise InputError(f"the worker at '{worker}' lacks sarsa-tui: install it there")
        raise InputError(f"the worker at '{worker}' {_OTHER_CODE}")

    async def _ask(self, question: Awaitable[Any], whom: str, address: str) -> Any:
        try:
            return await asyncio.wait_for(question, PATIENCE_SECONDS)
        except TimeoutError:
            silence = f"has not answered for {PATIENCE_SECONDS:g} s"
            raise InputError(f"{whom} at '{address}' {silence}") from None
        except Exception:
            raise self._gone() from None

    def _gone(self) -> InputError:
        return InputError(f"the scheduler at '{self._address}' has gone away")

    async def _run(self, batch: Batch) -> Means:
        await self._ready.wait()
        try:
            task = operator.call, self._runner, pickle.dumps(batch)
            answer = await self._client.submit(*task, pure=False, priority=next(self._priorities))
        except Exception as error:
            await asyncio.sleep(4 * _WATCH_SECONDS)  # the watcher may name the cause better
            cause = _first_line(error)
            raise InputError(f"the cluster at '{self._address}' failed: {cause}") from None
        return pickle.loads(answer)

    async def _close(self) -> None:
        self._watching.cancel()
        if self._client is not None:
            with suppress(Exception):
                await asyncio.wait_for(self._client.close(), _CLOSE_SECONDS)
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in others:
                task.cancel()
            await asyncio.wait(others, timeout=_CLOSE_SECONDS)


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__


def _run_on_worker(senders_code: str, world: World, batch: bytes) -> bytes:
    from distributed import get_worker

    worker = get_worker()
    if senders_code != fingerprint.FINGERPRINT:  # it joined, and got work before it was checked
        raise InputError(f"the worker at '{worker.address}' {_OTHER_CODE}")
    # Dask cannot interrupt a task, so this one looks whether it is still wanted.
    task = worker.state.tasks[worker.get_current_task()]
    return pickle.dumps(run_batch(world, pickle.loads(batch), lambda _: task.state != "cancelled"))
