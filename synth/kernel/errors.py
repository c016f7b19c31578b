"""The ways in which a request can fail."""

from collections.abc import Iterable
from contextvars import ContextVar
from math import log10

# What has gone wrong in the current run, whether or not the rules caught it.
FAULTS: ContextVar[list[BaseException]] = ContextVar("faults")


class SynthError(Exception):
    """Something that the user should read, without a traceback."""


class Rejected(SynthError):
    """Tables or a certificate do not show what they claim."""


class InputError(SynthError):
    """A file or an argument is wrong. The message names the cause."""


class TooLarge(InputError):
    """The game is past a stated limit."""


class Undecided(SynthError):
    """Time or memory ran out, or a solver died."""


class Mistake(InputError):
    """A misuse of `game`. Whoever supervises the rules adds the user's file and line."""


def misuse(message: str) -> Mistake:
    """A Mistake that no `except` in the rules can hide."""
    FAULTS.get([]).append(mistake := Mistake(message))
    return mistake


class Unrepeatable(Mistake):
    def __init__(self, cause: str = "the same choices led somewhere else this time") -> None:
        super().__init__(
            f"the rules are not repeatable: {cause}. "
            "Leave out random numbers, clocks, iterators used twice, and anything kept between plays"
        )


def abridge(items: Iterable[object], most: int = 8) -> str:
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def figure(number: int) -> str:
    """A count of plays can have more digits than Python will write."""
    return f"{number:,}" if number < 10**100 else f"10^{round(log10(number))} or so"


def counted(number: int, noun: str) -> str:
    return f"{figure(number)} {noun}" + ("" if number == 1 else "s")
