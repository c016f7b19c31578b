"""The executor on this machine, with a fresh process for each task.

CaDiCaL cannot be interrupted, CP-SAT overruns its limit, and users' rules may do anything. So all long work
runs in a child, and the deadline belongs to a parent that only waits.
"""

import os
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from synth.kernel.errors import Undecided
from synth.runtime.child import Child, in_worker
from synth.runtime.deadline import Deadline, check_time_limit
from synth.runtime.executor import TICK, Died, Executor, Returned, Task, TimeUp
from synth.runtime.progress import Log, Progress, logger

# How long a child may take to collect its own children.
GRACE = 0.3


class Processes(Executor):
    """With `fork`, as always inside a worker, a task inherits all that was built, and need not pickle.

    By default it forks where that is safe. `relay` is given each `line` that the tasks report.
    """

    def __init__(
        self, slots: int = 1, fork: bool | None = None, relay: Callable[..., None] | None = None
    ) -> None:
        super().__init__(slots)
        self._fork, self._relay = fork, relay
        self._children: dict[Task[Any], Child] = {}

    def pause(self, task: Task[Any]) -> None:
        # Suspended any earlier, a child would outlive a killed parent.
        if (child := self._children.get(task)) and child.tied and not child.paused:
            child.signal(signal.SIGSTOP)
            child.paused = True

    def resume(self, task: Task[Any]) -> None:
        if (child := self._children.get(task)) and child.paused:
            child.signal(signal.SIGCONT)
            child.paused = False

    def cpu_seconds(self) -> float:
        """A clock of the work done by this process's children, which other programs' load does not move."""
        import psutil

        reaped = os.times()
        total = reaped.children_user + reaped.children_system
        for child in self._children.values():
            with suppress(psutil.Error):
                total += sum(psutil.Process(child.pid).cpu_times()[:2])
        return total

    def _start(self, task: Task[Any]) -> None:
        try:
            self._children[task] = Child(task.call, self._fork)
        except OSError as error:
            self._finish(task, error=Undecided(f"Cannot start a process: {error.strerror}."))

    def _poll(self, seconds: float) -> None:
        # A suspended child may be half way through a message.
        awake = {task: child for task, child in self._children.items() if not child.paused}
        limits = {task: Deadline(task.began + task.time_limit) for task in awake if task.time_limit}
        seconds = min([seconds, *(limit.left for limit in limits.values())])
        ready = wait([child.connection for child in awake.values()], seconds if awake else 0)
        turn = Deadline.after(TICK)
        for task, child in awake.items():
            unread = child.connection in ready
            while unread:
                self._receive(task, child)
                # A child that never stops reporting must still meet its limit.
                unread = not child.ending and not turn.passed and child.connection.poll()
            if task in self._children and task in limits and limits[task].passed:
                late = f"The time limit of {task.time_limit:g} s ran out{task.progress.reached()}"
                self._finish(task, error=TimeUp(late, task.progress))

    def _receive(self, task: Task[Any], child: Child) -> None:
        try:
            message = child.connection.recv()
        except (EOFError, OSError):
            child.kill()
            cause = ", perhaps for lack of memory" * (child.ending in ("killed", "aborted"))
            message = None, Died(f"A worker died ({child.ending}){cause}.")
        if isinstance(message, Progress):
            task.progress, child.tied = task.progress.updated(message), True
            if message.line and self._relay:
                self._relay(*message.line)
        else:
            child.kill()
            self._finish(task, *message)

    def _stop(self, tasks: Sequence[Task[Any]]) -> None:
        children = [self._children.pop(task) for task in tasks if task in self._children]
        try:
            # A worker's own children are solvers, which have nothing to collect and would not listen.
            if not in_worker():
                grace = Deadline.after(GRACE)
                for child in children:
                    child.signal(signal.SIGTERM)
                for child in (child for child in children if not child.ending):
                    wait([child.connection], grace.left)
        finally:
            for child in children:
                child.kill()


def supervise(
    function: Callable[..., Returned],
    *args: object,
    time_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> Returned:
    """Calls a function in a child. Raises what it raised, Died, or TimeUp after `time_limit`.

    If the child was cut short after it called `keep`, that answer is returned.
    With no `progress` to show it, how the work goes is logged.
    """
    check_time_limit(time_limit)
    with Processes() as processes:
        task, log = processes.submit(function, *args, time_limit=time_limit), Log()

        def tick() -> None:
            if not progress:
                log.note(task.progress)
            elif (elapsed := time.monotonic() - task.began) > 3 * TICK:
                progress(f"{task.progress} ({elapsed:.0f} s)")

        processes.wait(tick=tick)
    if isinstance(task.error, Undecided) and task.progress.kept is not None:
        if not isinstance(task.error, TimeUp):
            logger().warning("%s The best answer that was checked before then stands.", task.error)
        return task.progress.kept  # type: ignore[no-any-return]
    return task.result()


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
