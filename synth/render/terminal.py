"""Records laid out for a terminal."""

from collections.abc import Callable, Iterable
from functools import partial

from synth.analyses import records
from synth.formats.document import Arithmetic, Block, Grid, Paragraph
from synth.formats.text import all_digits
from synth.prose import analyses as prose
from synth.prose.diff import count_rows, findings, outcome_rows, relabelling_lines, side_lines
from synth.prose.studies import report
from synth.render.layout import aligned
from synth.strategies.comparison import Diff
from synth.studies.findings import DesignResult

_ACCOUNTS: dict[type, Callable[..., Iterable[Block]]] = {
    records.PayoffsAnswer: prose.payoffs,
    records.OddsAnswer: prose.odds,
    records.MatrixAnswer: prose.matrix,
    records.CapacityAnswer: partial(prose.capacity, places=records.PLACES),
    records.DeductionAnswer: prose.deduction,
    records.ConflictAnswer: prose.conflict,
    DesignResult: report,
}


@all_digits()
def record_lines(record: object) -> list[str]:
    """Unwrapped, with no empty line between the blocks."""
    if isinstance(record, Diff):
        return _diff_lines(record)
    lines = []
    for block in _ACCOUNTS[type(record)](record):
        match block:
            case Paragraph(text):
                lines.append(text)
            case Arithmetic(rows):
                lines += aligned(rows, indent=2)
            case Grid(header, rows):
                lines += aligned([header, *rows], right_from=0)
    return lines


def _diff_lines(diff: Diff) -> list[str]:
    outcomes = outcome_rows(diff)
    return [
        *findings(diff),
        *side_lines(diff),
        "",
        *aligned(count_rows(diff), right_from=1),
        *(["", *aligned(outcomes)] if outcomes else []),
        *relabelling_lines(diff),
    ]
