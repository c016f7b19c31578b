"""Standard output and error. A failed write raises nothing: it is noted, and decides the exit code.

Left alone, typer and Python would end with 0, 1 or 120, and scripts read the first two as verdicts.
"""

import errno
import io
import mmap
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TextIO

from synth.render.layout import printable
from synth.runtime.progress import Log

# The first failure's error number, in memory that forked workers share.
_failure = mmap.mmap(-1, 1)
# A `print` in a user's rules goes to standard error while a command runs. Answers go here.
_output: TextIO | None = None


class _Watched(io.RawIOBase):
    def __init__(self, raw: Any) -> None:
        self._raw = raw

    def write(self, data: Any) -> int:
        try:
            if (written := self._raw.write(data)) is not None:
                return int(written)
            number = errno.EAGAIN
        except OSError as error:
            number = error.errno or errno.EIO
        _failure[0] = _failure[0] or min(number, 255)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def isatty(self) -> bool:
        return bool(self._raw.isatty())


def watch() -> None:
    global _output
    # The next file to be opened would take a closed descriptor's place. Writes to these stand-ins fail.
    while (descriptor := os.open(os.devnull, os.O_RDONLY)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdout = _output = _watched(sys.stdout, 1)
    sys.stderr = _watched(sys.stderr, 2)
    Log.aloud = True


def _watched(stream: TextIO | None, descriptor: int) -> TextIO:
    binary = stream.buffer if stream else io.FileIO(descriptor, "w", closefd=False)
    buffer = io.BufferedWriter(_Watched(getattr(binary, "raw", binary)))
    encoding = stream.encoding if stream else None
    return io.TextIOWrapper(buffer, encoding, "backslashreplace", line_buffering=True)


def failure() -> int:
    """The error number of the first write that failed, or 0."""
    for stream in (_output, sys.stderr):
        print(end="", file=stream, flush=True)
    return _failure[0]


def say(*lines: str) -> None:
    write(printable("\n".join(lines)))


def write(text: str) -> None:
    print(text, file=_output, flush=True)


def ask(question: str) -> str:
    say(question)
    if sys.stdin is None or failure():
        raise EOFError
    if sys.stdin.isatty():
        print("> ", end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.buffer.readline()):
        raise EOFError
    return line.decode(sys.stdin.encoding, "replace").lstrip("\ufeff").strip()


@contextmanager
def progress() -> Iterator[Callable[[str], None] | None]:
    """A function that shows one changing line on a terminal; None when standard error is not one."""
    if not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as stack:
        # Most runs end before their first line, and never wait for rich to load.
        started = cache(lambda: stack.enter_context(_spinning()))
        yield lambda message: started()(message)


@contextmanager
def _spinning() -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner, console = Spinner("dots"), Console(file=sys.stderr)
    # No refresh thread: a process with threads cannot safely fork its workers.
    with Live(
        console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as live:

        def show(message: str) -> None:
            spinner.update(text=Text(printable(message)))
            live.update(spinner, refresh=True)

        yield show
