"""The answers of `value`, `capacity` and `deduce`, laid out for a terminal."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from synth.analyses import records
from synth.formats.document import Arithmetic, Block, Paragraph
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


@prose.all_digits()
def answer_lines(answer: records.Answer) -> list[str]:
    lines = []
    for block in _ACCOUNTS[type(answer)](answer):
        match block:
            case Paragraph(text):
                lines.append(text)
            case Arithmetic(rows):
                lines += aligned(rows, indent=2)
    return lines


def written(answer: records.Answer, out: Path | None) -> list[str]:
    return [] if out is None else [prose.written(list(answer.files), out)]
