"""Pointing at the line of a user's code that is at fault, and stopping a call of it that never ends."""

import inspect
import linecache
import sys
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from time import process_time
from traceback import walk_stack, walk_tb
from types import CodeType, FrameType

from synth.kernel.errors import InputError, Mistake, SynthError, TooLarge

STALL_SECONDS = 10


class Stalled(BaseException):
    """Not an Exception, so that a loop in the rules cannot swallow it."""


class Obstacle(SynthError):
    """What keeps a game's states from merging."""

    def __str__(self) -> str:
        file, line, reason = self.args
        return f"{Path(file).name}, line {line}: {reason}" if file else str(reason)


def code_of(function: Callable[..., object]) -> CodeType:
    """The code that the user wrote, under any bound parameters and decorators."""
    while isinstance(function := inspect.unwrap(function), partial):
        function = function.func
    code: CodeType = function.__code__
    return code


def at_line(file: str, line: int, message: str) -> InputError:
    text = linecache.getline(file, line).strip()
    return InputError(f"{file}, line {line}: {message}." + (f"\n    {text}" if text else ""))


def passed_through(error: BaseException, files: Container[str]) -> tuple[str, int] | None:
    """The innermost line of those files in an error's traceback."""
    lines = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    return next((each for each in reversed(lines) if each[0] in files), None)


def blame(error: BaseException, file: str, line: int = 1, doubt: str = "") -> InputError:
    """The error, placed at the innermost line of `file` that it passed through, or else at `line`."""
    message = str(error) if isinstance(error, Mistake) else f"{type(error).__name__}: {error}"
    if isinstance(error, Stalled):
        message = f"the rules ran for {STALL_SECONDS} s without finishing one play, and seem never to end"
    elif isinstance(error, RecursionError):
        message += ". If the game does end, write a loop or `return game.then(...)`"
    placed = at_line(*(passed_through(error, [file]) or (file, line)), message + doubt)
    return TooLarge(*placed.args) if isinstance(error, TooLarge) else placed


def last_return(run: Callable[[], object], files: Container[str]) -> tuple[str, int] | None:
    """Runs the code once more, to see which `return` of those files it takes last."""
    found = None

    def watch(frame: FrameType, event: str, _: object) -> None:
        nonlocal found
        if event == "return" and frame.f_code.co_filename in files:
            found = frame.f_code.co_filename, frame.f_lineno

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        with suppress(Exception, SystemExit):
            run()
    finally:
        sys.setprofile(previous)
    return found


@contextmanager
def stall_guard(files: Container[str], slowdown: int = 1) -> Iterator[None]:
    """Raises Stalled inside a call of those files' code that outlasts STALL_SECONDS of processor time.

    The thread that watches is gone on leaving, so the process can still fork.
    """
    target, done, stalled = threading.get_ident(), threading.Event(), threading.Event()
    # A notebook's cell that calls synth is no call of the rules.
    callers = {frame for frame, _ in walk_stack(sys._getframe())}

    def current_call() -> FrameType | None:
        frames = [frame for frame, _ in walk_stack(sys._current_frames()[target])]
        return next((it for it in frames[::-1] if it.f_code.co_filename in files and it not in callers), None)

    def watch() -> None:
        watched, since = None, 0.0
        while not done.wait(0.25):
            if (frame := current_call()) is None or frame is not watched:
                watched, since = frame, process_time()
            elif process_time() - since >= STALL_SECONDS * slowdown:
                import ctypes

                stalled.set()
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(target), ctypes.py_object(Stalled))

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
    if stalled.is_set():
        # A bare `except` swallowed it.
        raise Stalled
