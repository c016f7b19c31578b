"""A page for a person, as plain blocks. Every string is text, and never markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Items:
    items: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True)
class Grid:
    """Every row is as long as the header. A grid too wide for the page repeats its first column."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Arithmetic:
    """Equally long rows, set in columns in a fixed-width face."""

    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Verbatim:
    """A command or a program, which is never wrapped."""

    text: str


Block: TypeAlias = Heading | Paragraph | Items | Grid | Arithmetic | Verbatim
Document: TypeAlias = Sequence[Block]


def listed(words: Sequence[object], last: str = "and") -> str:
    """Words as a sentence lists them: a, b and c."""
    *others, final = map(str, words or ["nothing"])
    return f"{', '.join(others)} {last} {final}" if others else final
