"""One child process, which can always be killed and never outlives its parent.

`multiprocessing` carries the messages, but its `Process` cannot start the child: it runs an unguarded script
again, and refuses to start inside a pool's worker or Dask's.
"""

import ctypes
import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

from synth.kernel.errors import InputError, SynthError, Undecided
from synth.runtime import progress

LINUX = sys.platform == "linux"
_PR_SET_PDEATHSIG = 1


def in_worker() -> bool:
    return progress.listener is not None


def can_fork() -> bool:
    """A fork copies the locks that other threads hold, but not the threads that would release them."""
    return in_worker() or (LINUX and threading.active_count() == 1)


class Child:
    """Sends an empty Progress once it is tied to its parent, then any others, and last (value, error)."""

    def __init__(self, call: Callable[[], object], fork: bool | None = None) -> None:
        if not hasattr(os, "fork"):
            raise InputError("Searching needs Linux or macOS. On Windows, run it under WSL.")
        payload = None
        if not (fork or (fork is None and can_fork())):
            from synth.runtime.pickling import pickled

            payload = pickled(call)
        self.connection, theirs = Pipe()
        self.tied = self.paused = False
        self.ending, parent = "", os.getpid()
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            with suppress(OSError, ValueError):
                stream.flush()
        # Ctrl-C is the parent's to handle. Children keep it blocked, which also defeats solvers' handlers.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            self.pid = os.fork() if payload is None else _spawn(theirs.fileno())
            if self.pid == 0:
                self.connection.close()
                _serve(theirs, parent, call, pickle.dumps)
        finally:
            theirs.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if payload is not None:
            # If it has died already, the parent learns that when it listens.
            with suppress(OSError):
                self.connection.send_bytes(payload)

    def signal(self, number: int) -> None:
        if not self.ending:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self) -> None:
        """Afterwards, `ending` says how it ended."""
        if not self.ending:
            self.signal(signal.SIGKILL)
            code = 0
            with suppress(ChildProcessError):
                code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            self.ending = (signal.strsignal(-code) or "signal").lower() if code < 0 else f"exit code {code}"
            self.connection.close()


def _spawn(descriptor: int) -> int:
    """The new process hashes strings as the command does, whoever starts it."""
    # Any number above the standard streams' that is not the descriptor's own.
    copy = max(descriptor, 2) + 1
    path = [os.fspath(entry) for entry in sys.path]
    start = f"import sys; sys.path[:] = {path!r}; import {__name__} as child; child.serve_spawned"
    command = [sys.executable, "-P", "-c", f"{start}({copy}, {os.getpid()})"]
    handing_over = [(os.POSIX_SPAWN_DUP2, descriptor, copy)]
    return os.posix_spawn(
        sys.executable, command, os.environ | {"PYTHONHASHSEED": "0"}, file_actions=handing_over
    )


def serve_spawned(descriptor: int, parent: int) -> NoReturn:
    import cloudpickle

    os.set_inheritable(descriptor, False)
    connection: Connection[Any, Any] = Connection(descriptor)
    _serve(connection, parent, lambda: connection.recv()(), cloudpickle.dumps)


class _Terminated(BaseException):
    """Unwinds a child, so that it collects its own children."""


def _terminate(_number: int, _frame: object) -> NoReturn:
    raise _Terminated


def _serve(
    connection: "Connection[Any, Any]", parent: int, call: Callable[[], object], dumps: Callable[[Any], bytes]
) -> NoReturn:
    def send(message: object) -> None:
        connection.send_bytes(dumps(message))

    try:
        # A collection would otherwise copy every inherited page.
        gc.freeze()
        _die_with(parent)
        signal.signal(signal.SIGTERM, _terminate)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
        progress.listener = send
        progress.report()
        # Standard output is the parent's; solvers and users' rules may print.
        with suppress(OSError):
            os.dup2(2, 1)
        sys.stdout = sys.stderr
        try:
            send((call(), None))
        except Exception as error:
            send((None, explained(error)))
    finally:
        os._exit(0)


def explained(error: Exception) -> SynthError:
    if isinstance(error, SynthError):
        return error
    if isinstance(error, MemoryError):
        return Undecided("Memory ran out.")
    if os.environ.get("SYNTH_DEBUG"):
        import traceback

        return Undecided(f"A worker failed: {''.join(traceback.format_exception(error))}")
    if isinstance(error, OSError) and error.strerror:
        return Undecided(f"A worker failed: {error.strerror}.")
    return Undecided(f"A worker failed: {error!r}")


def _die_with(parent: int) -> None:
    if LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    else:
        _start_watchdog(parent)
    if os.getppid() != parent:
        os._exit(0)


def _start_watchdog(parent: int) -> None:
    """A process, since a thread would stand still while the child is suspended or inside a solver."""
    import psutil

    ward = psutil.Process()
    if os.fork() == 0:
        try:
            # The parent learns of a child's death when the last copy of its pipe closes.
            os.closerange(0, min(os.sysconf("SC_OPEN_MAX"), 2**16))
            while os.getppid() == ward.pid:
                if ward.ppid() != parent:
                    ward.kill()
                time.sleep(0.1)
        finally:
            os._exit(0)
