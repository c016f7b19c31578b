"""Records as Jupyter shows them. All text passes through `escape`."""

from html import escape
from itertools import islice
from typing import Any

from synth.formats.document import Grid, Paragraph
from synth.prose import verdicts
from synth.prose.hints import keyword_notes
from synth.render import boundary
from synth.render.document import as_html
from synth.render.explanation import Explanation
from synth.render.layout import Output, printable
from synth.render.terminal import record_lines
from synth.search.result import DecisionTable, Result
from synth.strategies.checking import Check
from synth.studies.findings import ChainResult, SweepResult

SHOWN_ROWS, SHOWN_LINES = 20, 200
# Without these classes, MathJax would read the text between two dollar signs as a formula.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'


def html(record: Any) -> str:
    notes = keyword_notes(getattr(record, "reason", ""))
    return _FRAME.format(_body(record) + _text(notes) * bool(notes))


def _body(record: Any) -> str:
    match record:
        case Result():
            return _text(verdicts.result_lines(record)) + "".join(map(_table, record.tables.values()))
        case DecisionTable():
            return _table(record)
        case SweepResult():
            cells = _text(boundary.sweep_lines(record))
            picture = boundary.picture_svg(record).decode()
            return f"{picture}<details><summary>Every cell</summary>{cells}</details>"
        case Output(check=Check()):
            page = escape(record.text)
            return f'<iframe sandbox="allow-scripts" width="100%" height="600" srcdoc="{page}"></iframe>'
        case Output():
            return _text(record.text.split("\n"))
        case Explanation():
            return as_html(record._document)
        case Check():
            return _text(verdicts.check_lines(record))
        case ChainResult():
            return _text(verdicts.chain_lines(record))
    return _text(record_lines(record))


def _text(lines: list[str]) -> str:
    rest = [f"and {len(lines) - SHOWN_LINES:,} more lines"] * (len(lines) > SHOWN_LINES)
    return "<pre>{}</pre>".format(escape(printable("\n".join([*lines[:SHOWN_LINES], *rest]))))


def _table(table: DecisionTable) -> str:
    rows = [(*seen, move) for seen, move in islice(table.table.rows.items(), SHOWN_ROWS)]
    title = table.name + f": the first {SHOWN_ROWS} of {len(table):,} rows" * (len(table) > SHOWN_ROWS)
    return as_html([Paragraph(title), Grid(table.columns, rows)])
