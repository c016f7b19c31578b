"""The checker of casino certificates. docs/soundness.md proves it sound.

A proof is a list of claims, one on a line:

    claim  = rounds missed level count+

It says that with `rounds` to go, these histories leave at least `missed` of Bob's sequences with no survivor,
however the Slave plays. The first `count` is of histories with `level` Mulligans, and each further one is a
level lower. Every number is decimal, and a claim may lean only on the lines above it.
"""

import re
from functools import cache
from typing import TypeAlias

from synth.kernel.errors import Rejected

KIND, RECIPE = "casino-bounds", {"name": "casino", "version": 1}
MAX_STEPS = 5_000_000
_CLAIM = re.compile(r"[0-9]{1,80}(?:[ \t]+[0-9]{1,80}){3,255}")
# Counts of histories, from the highest level down.
Top: TypeAlias = tuple[int, ...]


@cache
def reach(rounds: int, level: int) -> int:
    """No single history with `level` Mulligans can survive more sequences than this."""
    if level < 0:
        return 0
    if level == 0 or rounds == 0:
        return 1
    half, same, lower = 1 << (rounds - 1), reach(rounds - 1, level), reach(rounds - 1, level - 1)
    return min(half, same + lower) + min(half, 2 * lower)


def check_bounds(proof: str, rounds: int, mulligans: int) -> int:
    """How many sequences the proof shows that every strategy loses. Raises Rejected unless there are some."""
    mulligans = min(mulligans, rounds)
    claims = _Claims()
    for number, line in enumerate(map(str.strip, proof.split("\n")), 1):
        if not line:
            continue
        if not _CLAIM.fullmatch(line):
            raise Rejected(f"Line {number} of the proof should be: rounds missed level count...")
        left, missed, level, *counts = map(int, line.split())
        if not (1 <= left <= rounds and len(counts) - 1 <= level <= mulligans and counts[0]):
            raise Rejected(f"Line {number} of the proof is about histories that this game does not have.")
        if not claims.follows(left, missed, level, tuple(counts)):
            raise Rejected(f"Line {number} of the proof does not follow from the lines above it.")
        claims.add(left, missed, level, tuple(counts))
    if missed := claims.missed(rounds, mulligans, (1,) + (0,) * mulligans):
        return missed
    raise Rejected("The proof does not show that any sequence of Bob's beats the team.")


class _Claims:
    def __init__(self) -> None:
        self._proved: dict[tuple[int, int, Top], int] = {}
        self._steps = 0

    def add(self, rounds: int, missed: int, level: int, counts: Top) -> None:
        # Trailing zeros stand for no histories, so they need not be matched.
        while not counts[-1]:
            counts = counts[:-1]
        key = rounds, level, counts
        self._proved[key] = max(missed, self._proved.get(key, 0))

    def missed(self, rounds: int, level: int, counts: Top) -> int:
        """The best of: a claim about the top levels, or about none, less the reach of the other levels."""
        self._steps += 1 + len(counts)
        if self._steps > MAX_STEPS:
            raise Rejected(f"The proof takes over {MAX_STEPS:,} steps to check, which is the limit.")
        bound, first = 1 << rounds, None
        for at, count in enumerate(counts):
            if count:
                first = at if first is None else first
                claimed = self._proved.get((rounds, level - first, counts[first : at + 1]), 0)
                bound = max(bound - count * reach(rounds, level - at), claimed)
        return bound

    def follows(self, rounds: int, missed: int, level: int, counts: Top) -> bool:
        """Tries every split, a level at a time, and stops where the levels split so far settle the matter."""

        def holds(at: int, if_red: Top, if_black: Top) -> bool:
            unsplit = sum(count * reach(rounds, level - low) for low, count in enumerate(counts[at:], at))
            both = self.missed(rounds - 1, level, if_red) + self.missed(rounds - 1, level, if_black)
            if both - unsplit >= missed:
                return True
            if at == len(counts):
                return False
            count = counts[at]
            for red in range(count + 1):
                if not holds(at + 1, joined(if_red, red, count), joined(if_black, count - red, count)):
                    return False
            return True

        return holds(0, (0,), (0,))


def joined(successors: Top, right: int, count: int) -> Top:
    """Adds the successors of the next level's histories. Those at level -1 have no reach, so do no harm."""
    return (*successors[:-1], successors[-1] + right, right + 2 * (count - right))
