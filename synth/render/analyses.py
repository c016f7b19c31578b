"""The answers of `value`, `capacity` and `deduce`, laid out for a terminal."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from synth.analyses import records
from synth.formats.document import Arithmetic, Block, Grid, Paragraph
from synth.formats.text import all_digits
from synth.prose import analyses as prose
from synth.render.layout import aligned

_ACCOUNTS: dict[type, Callable[..., Iterable[Block]]] = {
    records.PayoffsAnswer: prose.payoffs,
    records.OddsAnswer: prose.odds,
    records.MatrixAnswer: prose.matrix,
    records.CapacityAnswer: partial(prose.capacity, places=records.PLACES),
    records.DeductionAnswer: prose.deduction,
    records.ConflictAnswer: prose.conflict,
}


@all_digits()
def answer_lines(answer: records.Answer) -> list[str]:
    return plain_lines(_ACCOUNTS[type(answer)](answer))


def plain_lines(blocks: Iterable[Block]) -> list[str]:
    """Unwrapped, with no empty line between the blocks."""
    lines = []
    for block in blocks:
        match block:
            case Paragraph(text):
                lines.append(text)
            case Arithmetic(rows):
                lines += aligned(rows, indent=2)
            case Grid(header, rows):
                lines += aligned([header, *rows], right_from=0)
    return lines


def written(answer: records.Answer, out: Path | None) -> list[str]:
    return [] if out is None else [prose.written(list(answer.files), out)]
