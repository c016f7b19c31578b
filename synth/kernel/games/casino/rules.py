"""The casino's rules for games too long to list Bob's sequences, and the one table that such a game has."""

from synth.kernel.calls import Context
from synth.kernel.games.mulligan.setting import COLOURS
from synth.kernel.tables import Column, Schema

# The name carries the format's version, since a folder of tables needs no result.json.
GRAPH = Schema(
    "graph_v1",
    (Column("rounds_left", closed=False), Column("histories", closed=False)),
    Column("red", closed=False),
)
MAX_FLAT_ROUNDS = 14
MASTER, SLAVE = "master_play", "slave_play"


def rules(game: Context, rounds: int, mulligans: int) -> bool:
    """Bob spells out his plays first, as the Master knows them all."""
    bob = "".join([game.adversary(f"bob_play_{now + 1}", COLOURS) for now in range(rounds)])
    master = ""
    for now in range(rounds):
        slave = game.decide(SLAVE, COLOURS, bob_so_far=bob[:now], master_so_far=master)
        master += game.decide(MASTER, COLOURS, bob_plays=bob, master_so_far=master)
        if not bob[now] == master[now] == slave:
            if mulligans == 0:
                return False
            mulligans -= 1
    return True
