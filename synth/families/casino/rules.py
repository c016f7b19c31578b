"""The rules of casinos too long to list Bob's sequences. They serve only to watch a play."""

from synth.kernel.games.casino.endless import MAX_BITS, MAX_LEVEL
from synth.kernel.games.mulligan.rules import Context
from synth.kernel.games.mulligan.setting import COLOURS

MASTER, SLAVE, RESERVE, END = "master_play", "slave_play", "reserve", "end"


def rules(game: Context, rounds: int, mulligans: int) -> bool:
    """Bob spells out his plays first, as the Master knows them all."""
    bob = "".join([game.adversary(f"bob_play_{now + 1}", COLOURS) for now in range(rounds)])
    return _survives(game, bob, 0, rounds, mulligans)


def endless_rules(game: Context, rounds: int, mulligans: int) -> bool:
    """As much of the game as Bob cares to spell out."""
    reserve: int = game.decide(RESERVE, range(MAX_LEVEL + 2 * MAX_BITS))
    bob = ""
    while (play := game.adversary(f"bob_play_{len(bob) + 1}", [*COLOURS, END])) != END:
        bob += play
    return _survives(game, bob, reserve, rounds, mulligans)


def _survives(game: Context, bob: str, left: int, rounds: int, mulligans: int) -> bool:
    master = ""
    for now in range(len(bob)):
        left += mulligans if now % rounds == 0 else 0
        slave = game.decide(SLAVE, COLOURS, bob_so_far=bob[:now], master_so_far=master)
        master += game.decide(MASTER, COLOURS, bob_plays=bob, master_so_far=master)
        left -= not bob[now] == master[now] == slave
        if left < 0:
            return False
    return True
