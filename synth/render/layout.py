"""Text as aligned columns, or made safe for a terminal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from synth.formats.records import Displayed

if TYPE_CHECKING:
    from synth.strategies.checking import Check

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Output(Displayed):
    """What `show`, `export` or `report` wrote, and where. A report has the `check` that its page shows."""

    text: str = field(repr=False)
    out: Path | None = None
    check: "Check | None" = None
    # What an export rests on, and what synth added to it.
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def width(text: str) -> int:
    """How many of a terminal's columns the text fills."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def aligned(rows: Sequence[Sequence[object]], indent: int = 0, right_from: int | None = None) -> list[str]:
    """One line for each row. The columns from `right_from` on are set to the right."""
    texts = [[" ".join(str(cell).splitlines()) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*texts, strict=True)]

    def padded(at: int, text: str) -> str:
        gap = " " * (widths[at] - width(text))
        return text + gap if right_from is None or at < right_from else gap + text

    return [(" " * indent + "  ".join(map(padded, range(len(row)), row))).rstrip() for row in texts]
