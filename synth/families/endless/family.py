"""Finding a cycle for the endless casino, or the fraction that rules it out."""

from fractions import Fraction
from math import pi, sin

from synth.families.family import Direct, Family, Job
from synth.kernel.certificate import Certificate
from synth.kernel.errors import InputError
from synth.kernel.games.casino.endless import CYCLE, KIND, MAX_LEVEL, RECIPE, Cycle, EndlessCasino
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy, Table

_ROUNDS_TRIED = 400


class EndlessFamily(Family[EndlessCasino]):
    finite = False

    @property
    def has_rows(self) -> bool:
        return False

    def jobs(self, goal: Goal) -> list[Job]:
        if goal != Goal():
            raise InputError(
                "The endless casino has no rows of moves, so --given, --near and --ignore do not apply."
            )
        return [Direct("direct search", self._search)]

    def _search(self, seed: int) -> Strategy | Certificate | None:
        rounds, mulligans = self.part.rounds, self.part.mulligans
        best = _best_worth(rounds, mulligans)
        for denominator in range(2, best.denominator + 1):
            if self.part.fades(worth := best.limit_denominator(denominator)):
                return Certificate(KIND, self.part.name, RECIPE, f"{worth}\n")
        levels = 1
        while levels <= MAX_LEVEL:
            if cycle := _settled(rounds, mulligans, levels):
                rows = enumerate(_smallest(cycle).histories)
                return {CYCLE.name: Table(CYCLE, {(str(level),): str(count) for level, count in rows})}
            levels += 1 + levels // 8
        return None


FAMILY = EndlessFamily


def _best_worth(rounds: int, mulligans: int) -> Fraction:
    """Where a block's growth in worth is least, if that is inside (0, 1)."""
    if 0 < 4 * mulligans < 3 * rounds:
        return Fraction(mulligans, 3 * (rounds - mulligans))
    return Fraction(1, 4)


def _settled(rounds: int, mulligans: int, levels: int) -> Cycle | None:
    """Power iteration. It starts near the answer, which is a geometric decay under half a sine wave."""
    worth = _best_worth(rounds, mulligans)
    # Enough digits that dropping the odd ones out costs the top level next to nothing.
    total = int(worth**-levels) << 40 + mulligans
    histories = [int(total * worth**j * int(1e6 * sin(pi * (j + 1) / (levels + 1)))) for j in range(levels)]
    for _ in range(1 + _ROUNDS_TRIED // rounds):
        if (cycle := _scaled(histories, total, rounds, mulligans)).short_level() is None:
            return cycle
        after = cycle.block()[-1]
        histories = [*after[: levels - 1], sum(after[levels - 1 :])]
        if not any(histories):
            break
    return None


def _smallest(cycle: Cycle) -> Cycle:
    """The same shape in the fewest histories that still work, since they set the reserve."""
    fails, works = 0, sum(cycle.histories).bit_length()
    while works - fails > 1:
        bits = (fails + works) // 2
        scaled = _scaled(list(cycle.histories), 1 << bits, cycle.rounds, cycle.mulligans)
        if scaled.histories and scaled.short_level() is None:
            cycle, works = scaled, bits
        else:
            fails = bits
    return cycle


def _scaled(histories: list[int], total: int, rounds: int, mulligans: int) -> Cycle:
    whole = sum(histories)
    counts = [count * total // whole for count in histories]
    while counts and not counts[-1]:
        counts.pop()
    return Cycle(tuple(counts), rounds, mulligans)
