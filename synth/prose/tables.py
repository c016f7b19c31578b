"""Tables as they are written, for `show` and for a play that cites their rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from synth.formats.document import Block, Document, Grid, Heading, Paragraph
from synth.formats.tables import sorted_rows
from synth.kernel.errors import counted
from synth.kernel.tables import Situation, Strategy, Table

if TYPE_CHECKING:
    from synth.strategies.standing import Standing

_LEGEND = "* is any value, and ? is any one play. The most specific row that fits gives the move."


def tables_in_words(standing: "Standing", tables: Strategy) -> Iterator[Block]:
    for name, table in tables.items():
        size, arising = counted(len(table.rows), "row"), len(standing.arising[name].rows)
        if standing.wins and arising != len(table.rows):
            size += f" for {counted(arising, 'situation')}"
        yield from (Heading(f"{name}.csv: {size}"), Grid(table.schema.header, sorted_rows(table)))


def finding(standings: Sequence["Standing"], has_wildcards: bool) -> Document:
    text = "These tables do not win, and those that fail are shown as written. `synth check` says why."
    if all(standing.wins for standing in standings):
        plays = sum(standing.replay.plays for standing in standings if standing.replay)
        text = f"These tables win all {counted(plays, 'play')}." if plays else "These tables win for ever."
    return [Paragraph(text), *[Paragraph(_LEGEND)] * has_wildcards]


def whole_move(table: Table, at: int, situation: Situation) -> str:
    """The move for every item of the column `at`, where the other columns are as in the situation."""
    column, items = table.schema.seen[at], defaultdict(list)
    for item in column.cells:
        if (move := table.move((*situation[:at], item, *situation[at + 1 :]))) is not None:
            items[move].append(item)
    moves = (f"{move} for {column.name} {', '.join(items[move])}" for move in sorted(items))
    return f"The whole move: {'; '.join(moves)}"
