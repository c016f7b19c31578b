"""Merging a table's rows under wildcards.

A merged row may also fit situations that the table lacks. It never overlaps a row with another move, so
any row that fits is right, and no look-up can end in a tie.
"""

from collections.abc import Hashable, Mapping
from itertools import accumulate
from operator import and_, or_
from typing import TypeAlias

from synth.families.decision_lists import DecisionList, Rule
from synth.formats.tables import sorted_rows
from synth.kernel.tables import ANY, ONE_PLAY, Schema, Situation, Table

# A slot is a column and a place in it: WHOLE for a plain cell or the number of plays, else a play's position.
_Pattern: TypeAlias = Mapping[tuple[int, int], Hashable]
WHOLE = -1


def merged(table: Table) -> Table:
    """`table` must have no wildcards. Greedy, so the result is short but perhaps not the shortest."""
    situations = (row[:-1] for row in sorted_rows(table))
    index = DecisionList(Rule(_pattern(table.schema, each), table.rows[each]) for each in situations)
    columns = list(range(len(table.schema.seen)))
    orders = [columns[at:] + columns[:at] for at in columns] or [[]]
    rows = uncovered = index.fitting({})
    covers = []
    while uncovered:
        row = index.first(uncovered)
        widest = (index.fitting(_widened(index, row, order)) & rows for order in orders)
        covers.append(cover := max(widest, key=lambda each: (each & uncovered).bit_count()))
        uncovered &= ~cover
        # The narrowest pattern for the cover joins the index, so that later rows avoid it too.
        shared = {s: v for s, v in row.conditions.items() if index.fitting({s: v}) & cover == cover}
        index.add(
            Rule({slot: value for slot, value in shared.items() if (slot[0], WHOLE) in shared}, row.move)
        )
    # A row is needed only for situations that the others do not cover.
    needed, earlier, later = {}, 0, [*accumulate(covers[:0:-1], or_, initial=0)]
    for (pattern, move), cover in zip(index.rules[len(table.rows) :], covers, strict=True):
        if cover & ~(earlier | later.pop()):
            earlier |= cover
            needed[_situation(table.schema, pattern)] = move
    return Table(table.schema, needed)


def _widened(index: DecisionList, row: Rule, order: list[int]) -> _Pattern:
    """Drops whole columns, and then single plays, for as long as no other move comes to fit."""
    pattern, others = row.conditions, ~index.moving[row.move]
    for column in order:
        wider = {slot: value for slot, value in pattern.items() if slot[0] != column}
        if not index.fitting(wider) & others:
            pattern = wider
    kept = {slot: value for slot, value in pattern.items() if slot[1] == WHOLE}
    plays = [slot for column in order for slot in pattern if slot[0] == column and slot[1] != WHOLE]
    fits = [index.fitting({slot: pattern[slot]}) for slot in plays]
    # For each play, the rows that the plays after it fail to keep out.
    admitted = [*accumulate(fits[:0:-1], and_, initial=index.fitting(kept))]
    for slot, fitting in zip(plays, fits, strict=True):
        if admitted.pop() & others:
            kept[slot], others = pattern[slot], others & fitting
    return kept


def _pattern(schema: Schema, situation: Situation) -> _Pattern:
    pattern: dict[tuple[int, int], Hashable] = {}
    for at, (column, cell) in enumerate(zip(schema.seen, situation, strict=True)):
        pattern[at, WHOLE] = cell if column.lengths is None else len(cell)
        if column.lengths is not None:
            pattern.update({(at, place): play for place, play in enumerate(cell)})
    return pattern


def _situation(schema: Schema, pattern: _Pattern) -> Situation:
    cells = []
    for at, column in enumerate(schema.seen):
        cell = pattern.get((at, WHOLE), ANY)
        if isinstance(cell, int):
            cell = "".join(str(pattern.get((at, place), ONE_PLAY)) for place in range(cell))
            if set(cell) == {ONE_PLAY} and len(column.lengths or ()) == 1:
                cell = ANY
        cells.append(str(cell))
    return tuple(cells)
