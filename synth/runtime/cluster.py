"""The executor on a Dask cluster. Each task runs there in a child process, so that it can be killed.

Nothing that comes back counts until the caller has checked it.
"""

import asyncio
import logging
import pickle
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.pool import ThreadPool
from queue import Empty, SimpleQueue
from typing import Any

from synth.kernel.errors import InputError, SynthError, Undecided
from synth.runtime.deadline import Deadline
from synth.runtime.pickling import pickled
from synth.runtime.processes import Died, Executor, Task, supervise

CONNECT_SECONDS = 5
# How long tasks wait on a cluster that has no worker.
PATIENCE = 30


class Cluster(Executor):
    """Dask does the queueing, and gives a dead worker's tasks to the others. No progress comes back."""

    def __init__(self, address: str) -> None:
        super().__init__(slots=sys.maxsize)
        self.address, self._client = address, _connect(address)
        self._futures: dict[Task[Any], Any] = {}
        self._done: SimpleQueue[Task[Any]] = SimpleQueue()
        self._next_count, self._give_up = Deadline.after(1), Deadline.after(PATIENCE)

    def cores(self) -> int:
        with suppress(OSError):
            return sum(self._client.nthreads().values()) if self._client.status == "running" else 0
        return 0

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._client.close(timeout=0.5)

    def _start(self, task: Task[Any]) -> None:
        if not self._futures:
            self._give_up = Deadline.after(PATIENCE)
        future = self._client.submit(_run_on_worker, pickled(task.call), task.time_limit, pure=False)
        self._futures[task] = future
        future.add_done_callback(lambda _: self._done.put(task))

    def _poll(self, seconds: float) -> None:
        try:
            task = self._done.get(timeout=seconds)
        except Empty:
            if self._next_count.passed:
                self._count_workers()
        else:
            if task in self._futures:
                self._collect(task, self._futures[task])
                self._give_up = Deadline.after(PATIENCE)

    def _count_workers(self) -> None:
        self._next_count = Deadline.after(1)
        if self.cores():
            self._give_up = Deadline.after(PATIENCE)
        elif self._give_up.passed:
            deserted = Undecided(f"The scheduler at {self.address} had no worker for {PATIENCE} s.")
            for task in list(self._futures):
                self._finish(task, error=deserted)

    def _collect(self, task: Task[Any], future: Any) -> None:
        try:
            value, error, seconds = future.result()
        # Dask raises whatever went wrong on the cluster, of any type.
        except Exception as fault:
            value, seconds = None, 0.0
            error = Died(f"The cluster failed: {type(fault).__name__}: {fault!s:.300}")
            if future.cancelled():
                error = Undecided("The scheduler stopped, or cancelled this task.")
        self._finish(task, value, error)
        task.seconds = seconds

    def _stop(self, tasks: Sequence[Task[Any]]) -> None:
        for task in tasks:
            self._futures.pop(task).release()


def _run_on_worker(call: bytes, time_limit: float | None) -> tuple[Any, SynthError | None, float]:
    began, value, error = time.monotonic(), None, None
    try:
        # Only the child imports what the call needs, so a missing module harms no part of the cluster.
        value = supervise(lambda: pickle.loads(call)(), time_limit=time_limit, progress=_stop_if_cancelled)
    except SynthError as raised:
        error = raised
    return value, error, time.monotonic() - began


def _stop_if_cancelled(_message: str) -> None:
    """Dask never interrupts a running task, so the task looks for itself."""
    worker = import_module("distributed").get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    if task is None or task.state == "cancelled":
        raise Undecided("The task was cancelled.")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install synth with its extra: mulligan-synth[dask]."
        ) from None
    try:
        host, port = get_address_host_port(address)
    except ValueError:
        host, port = "", 0
    if not host or not 0 < port < 2**16:
        raise InputError(f"--scheduler {address!r} is no address. Write it like tcp://127.0.0.1:8786.")
    # Dask logs a traceback for each fault that the tasks' errors report in a line.
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        # In a notebook, this thread runs an event loop already.
        with ThreadPool(1) as thread:
            thread.apply(asyncio.run, [asyncio.wait_for(_greet(address), CONNECT_SECONDS)])
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        cause = str(error) or f"no answer in {CONNECT_SECONDS} s"
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {cause}.") from None


async def _greet(address: str) -> None:
    """A client would wait for ever on a port that stays silent, and is slow to give up on Ctrl-C."""
    distributed = import_module("distributed")
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as peer:
        if (await peer.identity()).get("type") != "Scheduler":
            raise InputError("it is another part of a cluster")
