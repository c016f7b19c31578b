"""The ways in which a request can fail, one class for each exit code."""

from collections.abc import Iterable
from math import log10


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


def abridge(items: Iterable[object], most: int = 8) -> str:
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def figure(number: int) -> str:
    """A count of plays can have more digits than Python will write."""
    return f"{number:,}" if number < 10**100 else f"10^{round(log10(number))} or so"


def counted(number: int, noun: str) -> str:
    return f"{figure(number)} {noun}" + ("" if number == 1 else "s")
