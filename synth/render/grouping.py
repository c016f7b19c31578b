"""Tables in which several rows make one move, as the places of all the coins make one weighing."""

from synth.kernel.cells import Cell, decode, is_wildcard
from synth.kernel.tables import Situation, Table

MAX_ITEMS = 64


def item_column(table: Table) -> int | None:
    """The column that runs through the same items after each history, if the table has both kinds."""
    if any(is_wildcard(cell) for row in table.rows for cell in row):
        return None
    columns = [set(cells) for cells in zip(*table.rows, strict=True)]
    histories = [at for at, cells in enumerate(columns) if _is_history(cells)]
    for at, items in enumerate(columns):
        are_items = at not in histories and len(set(table.rows.values())) < len(items) <= MAX_ITEMS
        if (
            histories
            and are_items
            and len({_rest(row, at) for row in table.rows}) * len(items) == len(table.rows)
        ):
            return at
    return None


def _rest(row: Situation, at: int) -> Situation:
    return *row[:at], *row[at + 1 :]


def _is_history(cells: set[Cell]) -> bool:
    """A history starts empty."""
    return len(cells) > 1 and any(decode(cell) in ("", ()) for cell in cells)
