"""Tables as they are written, for `show` and for a play that cites their rows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from synth.formats.document import Block, Document, Grid, Heading, Paragraph
from synth.formats.tables import sorted_rows
from synth.kernel.errors import counted
from synth.kernel.tables import Situation, Strategy, Table

if TYPE_CHECKING:
    from synth.strategies.standing import Standing

_LEGEND = "* is any value, and ? is any one play. The most specific row that fits gives the move."


def tables_in_words(parts: Sequence[tuple["Standing", Strategy]]) -> Document:
    """Each part has how its tables stand, and the tables to show."""
    page: list[Block] = []
    for standing, tables in parts:
        for name, table in tables.items():
            size, arising = counted(len(table.rows), "row"), len(standing.arising[name].rows)
            if standing.wins and arising != len(table.rows):
                size += f" for {counted(arising, 'situation')}"
            page += [Heading(f"{name}.csv: {size}"), Grid(table.schema.header, sorted_rows(table))]
    finding = "These tables do not win, and those that fail are shown as written. `synth check` says why."
    if all(standing.wins for standing, _ in parts):
        plays = sum(standing.replay.plays for standing, _ in parts if standing.replay)
        finding = f"These tables win all {counted(plays, 'play')}." if plays else "These tables win for ever."
    wildcards = any(table.has_wildcards for _, tables in parts for table in tables.values())
    return [*page, Paragraph(finding), *[Paragraph(_LEGEND)] * wildcards]


def whole_move(table: Table, at: int, situation: Situation) -> str:
    """The move for every item of the column `at`, where the other columns are as in the situation."""
    column, items = table.schema.seen[at], defaultdict(list)
    for item in column.cells:
        if (move := table.move((*situation[:at], item, *situation[at + 1 :]))) is not None:
            items[move].append(item)
    moves = (f"{move} for {column.name} {', '.join(items[move])}" for move in sorted(items))
    return f"The whole move: {'; '.join(moves)}"
