"""Reading back a table that synth has written, with nothing forgiven."""

import csv
import io

from synth.kernel.errors import Rejected
from synth.kernel.tables import Column, Schema, Table

# What may part the cells of a saved table, and so may stand in no column's name.
DELIMITERS = ",;\t|"


def read_csv(name: str, data: bytes, schema: Schema | None = None) -> Table:
    """Reads a table exactly as synth writes it. A cell that is spelt otherwise matches nothing."""
    try:
        header, *rows = map(tuple, csv.reader(io.StringIO(data.decode(), newline=""), strict=True))
        *seen, move = (Column(column, closed=False) for column in header)
    except (ValueError, csv.Error) as error:
        raise Rejected(f"{name}.csv is not as synth writes a table: {error}.") from None
    schema = schema or Schema(name, tuple(seen), move)
    # An empty move is spelt out, or its row might pass for a blank one.
    moves = {row[:-1]: "" if row[-1] == "''" else row[-1] for row in rows if len(row) == len(header)}
    if header != schema.header or len(moves) < len(rows):
        raise Rejected(f"{name}.csv has other columns than the game's, or a row that is ragged or repeated.")
    return Table(schema, moves, f"{name}.csv", {row: line for line, row in enumerate(moves, 2)})
