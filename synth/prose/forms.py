"""One table as it is stated for a person."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from synth.formats.document import Document, Grid
from synth.kernel.cells import LITERAL_OPENERS, Cell
from synth.kernel.referee import Play
from synth.kernel.tables import Situation

_ROOM = 88
# What a sentence or a grid could swallow: marks alone, a separator, or one of the page's own words.
_MISREADABLE = re.compile(
    r"""[\W_]+|.*[\s,;=|()\[\]{}'"].*|.*[.:]"""
    r"|always|and|except|for|from|if|is|means|mod|move|nothing|or|otherwise|to|unless|where|xor",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Form:
    """`move` does what `blocks` say, in any situation, and `working` shows how it gets there.

    A `derived` form follows from the other tables, and so states no `rules` of its own. The `notes` explain
    its notation, and a page says each once.
    """

    blocks: Document
    rules: int
    move: Callable[[Situation], Cell | None]
    working: Callable[[Situation], str] = lambda situation: ""
    derived: bool = False
    notes: tuple[str, ...] = ()
    # A play that shows the form being worked out, where narration would not.
    example: Callable[[], Document] = list
    # What stays true of a derived table when its moves are looked up instead.
    idea: str = ""


def shown(cell: Cell) -> str:
    """A value as it stands in a sentence or a grid. Text is quoted if it could be read as anything else."""
    if not cell:
        return "(empty)"
    return repr(cell) if not cell.startswith(LITERAL_OPENERS) and _MISREADABLE.fullmatch(cell) else cell


def named(cells: Iterable[tuple[str, Cell]]) -> str:
    return ", ".join(f"{name}={shown(cell)}" for name, cell in cells)


def picks_in_words(play: Play) -> str:
    """The adversary's choices in a play."""
    picks = [(step.call.name, step.cell) for step in play if step.call.kind != "decide"]
    return named(picks) if len(picks) == 1 else f"[{named(picks)}]"


def side_by_side(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Grid:
    """A narrow grid, cut into pieces that stand beside each other."""
    wide = sum(max(map(len, column)) + 2 for column in zip(header, *rows, strict=True)) + 3
    height = -(-len(rows) // max(1, _ROOM // wide))
    height = max(height, min(len(rows), 4))
    pieces = [[header, *rows[start : start + height]] for start in range(0, len(rows), height)]
    pieces[-1] += [[""] * len(header)] * (height + 1 - len(pieces[-1]))
    top, *body = ([cell for row in line for cell in ("", *row)][1:] for line in zip(*pieces, strict=True))
    return Grid(top, body)
