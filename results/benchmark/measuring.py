"""Runs one process, and measures its wall time and the peak memory of its whole tree. Linux only."""

import os
import resource
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from select import select
from typing import Literal

import psutil

ROOT = Path(__file__).resolve().parents[2]
MEGABYTE = 1 << 20
SHORTEST_PAUSE = 0.02
# Reading PSS walks the page tables, so pauses grow with its cost, and it takes about 2% of a core.
PAUSE_PER_COST = 50


@dataclass(frozen=True)
class Limits:
    """A process is killed past `seconds` or `megabytes`. Past `address_megabytes`, its allocations fail."""

    seconds: float
    megabytes: int = 6144
    address_megabytes: int | None = None
    # Ctrl-C is pressed after this long, and the clock starts then.
    interrupt_after: float | None = None


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    stopped: Literal["timeout", "memory"] | None
    code: int
    output: str
    errors: str
    # Of the processes that were waited for, which is all of them unless it was stopped.
    cpu_seconds: float
    # By the monotonic clock, which all processes share.
    began: float


class _Watcher(threading.Thread):
    def __init__(self, pid: int, cap: int) -> None:
        super().__init__(daemon=True)
        self.pid, self.cap = pid, cap
        self.megabytes = 0.0
        self.done = threading.Event()

    def run(self) -> None:
        pause = SHORTEST_PAUSE
        while not self.done.wait(pause):
            before = time.thread_time()
            self.megabytes = max(self.megabytes, _tree_bytes(self.pid) / MEGABYTE)
            if self.megabytes > self.cap:
                return _signal_group(self.pid, signal.SIGKILL)
            pause = max(SHORTEST_PAUSE, PAUSE_PER_COST * (time.thread_time() - before))


def _tree_bytes(pid: int) -> int:
    """psutil's own `children` scans every process on the machine, at ten times the cost of a sample."""
    total = 0
    with suppress(psutil.Error, OSError):
        total += psutil.Process(pid).memory_full_info().pss
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_tree_bytes(int(child)) for child in listing.read_text().split())
    return total


def measure(command: Sequence[str], limits: Limits, folder: Path = ROOT) -> Measurement:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.monotonic()
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            cwd=folder,
            start_new_session=True,
            preexec_fn=partial(_prepare, limits),
        )
        watcher = _Watcher(process.pid, limits.megabytes)
        watcher.start()
        try:
            if limits.interrupt_after and not _ends_within(process.pid, limits.interrupt_after):
                start = time.monotonic()
                _signal_group(process.pid, signal.SIGINT)
            ended = _ends_within(process.pid, limits.seconds)
            seconds = time.monotonic() - start
        finally:
            # The leader is not reaped yet, so the group's number cannot have passed to another.
            _signal_group(process.pid, signal.SIGKILL)
            watcher.done.set()
            watcher.join()
            before = sum(os.times()[2:4])
            code = process.wait()
            cpu = sum(os.times()[2:4]) - before
        output.seek(0)
        errors.seek(0)
        stopped: Literal["timeout", "memory"] | None = None if ended else "timeout"
        if watcher.megabytes > limits.megabytes:
            stopped = "memory"
        return Measurement(
            seconds, watcher.megabytes, stopped, code, output.read(), errors.read(), cpu, start
        )


def _prepare(limits: Limits) -> None:
    # A benchmark that is run in the background would hand down a Ctrl-C that is ignored.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if cap := limits.address_megabytes:
        resource.setrlimit(resource.RLIMIT_AS, (cap * MEGABYTE,) * 2)


def _ends_within(pid: int, seconds: float) -> bool:
    """Popen.wait with a timeout polls, and would add up to 50 ms."""
    handle = os.pidfd_open(pid)
    try:
        return bool(select([handle], [], [], seconds)[0])
    finally:
        os.close(handle)


def _signal_group(leader: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, number)
