"""Running calls elsewhere and waiting for them. On this machine, each task has a fresh process.

CaDiCaL cannot be interrupted, CP-SAT overruns its limit, and users' rules may do anything. So all long work
runs in a child, and the deadline belongs to a parent that only waits.
"""

import os
import signal
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import wait
from typing import Any, Generic, Self, TypeVar

from synth.kernel.errors import SynthError, Undecided
from synth.runtime.child import Child, in_worker
from synth.runtime.deadline import NEVER, Deadline, check_time_limit
from synth.runtime.memory import private_memory
from synth.runtime.progress import Log, Progress, logger

Returned = TypeVar("Returned")
TICK = 0.1
# How long a child may take to collect its own children.
GRACE = 0.3
# The environment variable in which the benchmark names a file, to learn when each stage begins.
STAGES = "SYNTH_STAGES"


class TimeUp(Undecided):
    """A call outlasted its limit, having got as far as `progress`."""

    def __init__(self, message: str, progress: Progress | None = None) -> None:
        super().__init__(message)
        self.progress = progress or Progress()


class Died(Undecided):
    """A worker ended without an answer."""


@dataclass(eq=False)
class Task(Generic[Returned]):
    """One call. `time_limit` counts from its start, and `seconds` is how long it took."""

    call: Callable[[], Returned]
    time_limit: float | None = None
    retries: int = 0
    progress: Progress = field(default_factory=Progress)
    began: float = 0.0
    seconds: float = 0.0
    value: Any = None
    error: SynthError | None = None

    def result(self) -> Returned:
        """What the finished call returned. Raises what it raised, or TimeUp, or Died."""
        if self.error is not None:
            raise self.error
        return self.value  # type: ignore[no-any-return]


class Executor(ABC):
    """Runs `slots` tasks at a time, in the order given. Leaving its `with` block ends them all."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._queued: deque[Task[Any]] = deque()
        self._running: list[Task[Any]] = []
        self._finished: deque[Task[Any]] = deque()

    def submit(
        self,
        function: Callable[..., Returned],
        *args: object,
        time_limit: float | None = None,
        retries: int = 0,
    ) -> Task[Returned]:
        """It starts when a slot is free. If its worker dies, it is run again up to `retries` times."""
        self._queued.append(task := Task(partial(function, *args), time_limit, retries))
        self._fill_slots()
        return task

    def cores(self) -> int:
        """How many tasks can run at once, just now."""
        return self.slots

    def __len__(self) -> int:
        """How many tasks have yet to be handed back."""
        return len(self._queued) + len(self._running) + len(self._finished)

    def wait(self, deadline: Deadline = NEVER, tick: Callable[[], None] | None = None) -> Task[Any] | None:
        """The next task to finish; None at the deadline, or if there is none. Calls `tick` meanwhile."""
        while self and not self._finished:
            self._fill_slots()
            if tick:
                tick()
            self._poll(min(TICK, deadline.left))
            if deadline.passed:
                break
        return self._finished.popleft() if self._finished else None

    def as_completed(
        self, deadline: Deadline = NEVER, tick: Callable[[], None] | None = None
    ) -> Iterator[Task[Any]]:
        """Tasks may be submitted and cancelled along the way."""
        while not deadline.passed and (task := self.wait(deadline, tick)):
            yield task

    def cancel(self, *tasks: Task[Any]) -> None:
        """They are never handed back."""
        unwanted = set(tasks)
        self._stop([task for task in self._running if task in unwanted])
        self._running = [task for task in self._running if task not in unwanted]
        self._queued = deque(task for task in self._queued if task not in unwanted)
        self._finished = deque(task for task in self._finished if task not in unwanted)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel(*self._queued, *self._running)

    def _fill_slots(self) -> None:
        while self._queued and len(self._running) < self.slots:
            self._running.append(task := self._queued.popleft())
            task.began = time.monotonic()
            self._start(task)

    def _finish(self, task: Task[Any], value: object = None, error: SynthError | None = None) -> None:
        task.seconds = time.monotonic() - task.began
        self._stop([task])
        self._running.remove(task)
        if isinstance(error, Died) and task.retries:
            task.retries -= 1
            self._queued.appendleft(task)
        else:
            task.value, task.error = value, error
            self._finished.append(task)

    @abstractmethod
    def _start(self, task: Task[Any]) -> None: ...

    @abstractmethod
    def _poll(self, seconds: float) -> None:
        """Waits at most this long for news, and calls `_finish` for each task that has ended."""

    @abstractmethod
    def _stop(self, tasks: Sequence[Task[Any]]) -> None:
        """Frees their workers, whether or not they have ended."""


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

    def memory(self, task: Task[Any]) -> int:
        return private_memory(child.pid) if (child := self._children.get(task)) else 0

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
        if STAGES in os.environ and not in_worker():
            _stamp(message)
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


def _stamp(message: object) -> None:
    """The work's answer has a line with no name."""
    name = message.step and message.step.name if isinstance(message, Progress) else ""
    if name is not None:
        with open(os.environ[STAGES], "a") as file:
            print(time.monotonic(), name, file=file)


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
