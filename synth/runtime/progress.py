"""What a worker tells its parent while it works."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from synth.kernel.errors import counted

if TYPE_CHECKING:
    from logging import Logger

# The seconds between a log's lines start at the first, and grow to the second.
SHORTEST_GAP, LONGEST_GAP = 5, 60


class ModelSize(NamedTuple):
    variables: int
    constraints: int

    def __str__(self) -> str:
        return f"{counted(self.variables, 'variable')} and {counted(self.constraints, 'constraint')}"


@dataclass(frozen=True)
class Progress:
    """`finished` is a share of the stage, and `failure` the last fault that the work carried on after.

    `kept` is what `keep` was last given, which outlives its worker.
    `step` is the stage for a program to read, and `obstacle` is what keeps a game's states from merging.
    """

    stage: str | None = None
    size: ModelSize | None = None
    finished: float | None = None
    failure: str | None = None
    kept: Any = None
    step: Enum | None = None
    obstacle: str | None = None
    # A level and a line for the log, or at level 0 for the caller's `progress`.
    line: tuple[int, str] | None = None

    def updated(self, news: "Progress") -> "Progress":
        known = self if news.stage in (None, self.stage) else replace(self, finished=None)
        return replace(known, **{name: value for name, value in vars(news).items() if value is not None})

    def reached(self) -> str:
        """Ends a sentence that says the work was stopped."""
        stage = f" while {self.stage[0].lower()}{self.stage[1:]}{self._share()}" if self.stage else ""
        size = f" The model has {self.size}." if self.size else ""
        return f"{stage}.{size}" + (f" Earlier: {self.failure}" if self.failure else "")

    def __str__(self) -> str:
        return f"{self.failure or ''} {self.stage or 'Working'}{self._share()}".lstrip()

    def _share(self) -> str:
        return "" if self.finished is None else f", {self.finished:.1%} finished"


class Log:
    """Progress for the logger named synth: each failure as a warning, and an occasional line as info."""

    # On the command line, those lines are warnings too, which Python prints with no setting up.
    aloud = False

    def __init__(self) -> None:
        self.began, self.last, self.told = time.monotonic(), 0.0, set[str]()

    def note(self, progress: Progress) -> None:
        elapsed = time.monotonic() - self.began
        if progress.failure and progress.failure not in self.told:
            self.told.add(progress.failure)
            logger().warning("%s The other solvers carry on.", progress.failure)
        gap = LONGEST_GAP if progress.finished is None else min(max(SHORTEST_GAP, elapsed / 4), LONGEST_GAP)
        if elapsed - self.last >= gap:
            self.last = elapsed
            say = logger().warning if self.aloud else logger().info
            say("%s (%.0f s)", replace(progress, failure=None), elapsed)


def logger() -> "Logger":
    import logging

    return logging.getLogger("synth")


# Set in a worker, to the function that reaches its parent.
listener: Callable[[Progress], None] | None = None


def report(stage: str | None = None, **news: Any) -> None:
    """Tells the parent, if there is one, these fields of Progress. What is left out stays as it was."""
    if listener is not None:
        listener(Progress(stage, **({"step": stage} | news if isinstance(stage, Enum) else news)))


def keep(answer: object) -> None:
    """Hands over a checked answer, which `supervise` returns if the work is cut short."""
    report(kept=answer)
