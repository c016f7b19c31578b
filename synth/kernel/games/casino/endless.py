"""The endless casino, which grants `mulligans` before each block of `rounds`. See docs/soundness.md.

A strategy is a vector of histories that one block, with every level split evenly, turns into one that
dominates it. A certificate is one fraction, written `numerator/denominator`: the worth of a history, as a
share of the worth of one with a Mulligan more.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, zip_longest

from synth.kernel.calls import Then
from synth.kernel.errors import Rejected
from synth.kernel.game import Part
from synth.kernel.games.casino.rules import NoModel
from synth.kernel.literals import decode
from synth.kernel.model import Recipe, require_recipe
from synth.kernel.referee import Replay
from synth.kernel.tables import Column, Schema, Strategy, Table

KIND, RECIPE = "casino-weights", {"name": "endless", "version": 1}
CYCLE = Schema("cycle_v1", (Column("level", closed=False),), Column("histories", closed=False))
MAX_LEVEL, MAX_BITS = 1_000, 4_000
_FRACTION = re.compile(r"([0-9]{1,30})/([1-9][0-9]{0,29})")


def halved(histories: Sequence[int]) -> list[int]:
    """The successors if half of each level plays each colour. An odd one out is dropped."""
    return [own // 2 + 3 * (above // 2) for own, above in zip(histories, [*histories[1:], 0], strict=True)]


@dataclass(frozen=True)
class Cycle:
    """`histories` counts those with 0, 1, 2... Mulligans before a grant, and the last count is not 0."""

    histories: tuple[int, ...]
    rounds: int
    mulligans: int

    def block(self) -> list[list[int]]:
        """The histories before each round of a block, and after the last."""
        vectors = [[0] * self.mulligans + list(self.histories)]
        for _ in range(self.rounds):
            vectors.append(halved(vectors[-1]))
        return vectors

    def short_level(self) -> int | None:
        """A level at or above which a block leaves fewer histories than it began with, if there is one."""
        pairs = zip_longest(self.block()[-1], self.histories, fillvalue=0)
        gains = list(accumulate(reversed([after - before for after, before in pairs])))
        return next((level for level, gain in enumerate(reversed(gains)) if gain < 0), None)

    @property
    def opening(self) -> int:
        """The blocks in which the team loses every round, which doubles the histories, until enough exist."""
        return -(-(sum(self.histories) - 1).bit_length() // self.rounds)

    @property
    def reserve(self) -> int:
        return len(self.histories) - 1 + self.opening * (self.rounds - self.mulligans)


class EndlessCasino(Part):
    family = "endless"
    encoding = NoModel("the endless casino", KIND)

    def __init__(self, rounds: int, mulligans: int, start: Then) -> None:
        # A block can cost no more than its rounds.
        self.rounds, self.granted, self.mulligans = rounds, mulligans, min(mulligans, rounds)
        self.start = start

    @property
    def schemas(self) -> Mapping[str, Schema]:
        return {CYCLE.name: CYCLE}

    def verify(self, strategy: Strategy, weigh: bool = False) -> Replay:
        self.cycle(strategy)
        return Replay(0, 0, None, {CYCLE.name: strategy[CYCLE.name]})

    def cycle(self, strategy: Strategy) -> Cycle:
        """Raises Rejected unless it can be played for ever."""
        table, counts = strategy.get(CYCLE.name, Table(CYCLE)), {}
        for row, move in table.rows.items():
            level, count = decode(row[0]), decode(move)
            if type(level) is not int or not 0 <= level <= MAX_LEVEL:
                raise Rejected(f"{table.place(row)}: level should be a whole number from 0 to {MAX_LEVEL:,}.")
            if type(count) is not int or not 0 <= count < 1 << MAX_BITS:
                raise Rejected(
                    f"{table.place(row)}: histories should be a count in full, below 2^{MAX_BITS}."
                )
            if count:
                counts[level] = count
        if not counts:
            raise Rejected(f"{CYCLE.name}.csv holds no history.")
        histories = tuple(counts.get(level, 0) for level in range(max(counts) + 1))
        cycle = Cycle(histories, self.rounds, self.mulligans)
        if (level := cycle.short_level()) is not None:
            raise Rejected(f"The cycle fails. A block leaves too few histories at level {level} or above.")
        return cycle

    def check_own(self, kind: str, recipe: Recipe, proof: str) -> None:
        if kind != KIND:
            super().check_own(kind, recipe, proof)
        require_recipe(recipe, RECIPE)
        if not self.fades(read_worth(proof)):
            raise Rejected("By this fraction, the histories need not lose worth from block to block.")

    def fades(self, worth: Fraction) -> bool:
        return 0 < worth < 1 and ((1 + 3 * worth) / 2) ** self.rounds < worth**self.mulligans


def read_worth(proof: str) -> Fraction:
    if not (found := _FRACTION.fullmatch(proof.strip())):
        raise Rejected("The proof should be one fraction, such as 1/15.")
    return Fraction(int(found[1]), int(found[2]))
