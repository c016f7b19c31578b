"""How long a casino's plain tables may be, and the one table that a longer game has."""

from synth.kernel.tables import Column, Schema

# The name carries the format's version, since a folder of tables needs no result.json.
GRAPH = Schema(
    "graph_v1",
    (Column("rounds_left", closed=False), Column("histories", closed=False)),
    Column("red", closed=False),
)
MAX_FLAT_ROUNDS = 14
