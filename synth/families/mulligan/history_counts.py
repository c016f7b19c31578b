"""Short proofs that a Mulligan game is lost: Bob fixes what he tells, answers the Slave, and then counts.

A position is how many of the Slave's histories have 0, 1, 2, ... Mulligans left. Nothing here is trusted:
`count_certificate` turns a proof into a tree of cases for the kernel.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice, product
from math import inf, lcm
from operator import le, sub
from typing import NamedTuple, TypeAlias

from synth.kernel.games.casino.graph import successors
from synth.kernel.games.mulligan.reductions import Listener, ReducedDeck, reduce_deck
from synth.kernel.games.mulligan.setting import Card, Case, Setting

Position: TypeAlias = tuple[int, ...]

# Proofs are sought with up to this many lines in turn, within this many steps in all.
LINES, MAX_STEPS = (1, 2, 4, 8, 16, 32, 64), 60_000
MAX_TELLINGS, MAX_WEIGHINGS = 256, 8
# A certificate's model doubles in size with each round.
MAX_ROUNDS = 10


class Reply(NamedTuple):
    """Bob plays `colour`, which leaves at best `position`. Without `then`, a count rules that out."""

    colour: str
    position: Position
    then: "Answer | None"


class Split(NamedTuple):
    """Whether at most `most` of the histories with `level` Mulligans play Red.

    Without `more`, the other case is the mirror image of this one.
    """

    level: int
    most: int
    few: "Answer"
    more: "Answer | None"


Answer: TypeAlias = Reply | Split


class Proof(NamedTuple):
    """Bob tells only the cases of `told`, and each of his cards counts as its weight.

    `covers[rounds][level]` bounds the choices of his that one history can win.
    """

    tiers: list[str]
    told: tuple[Listener, ...]
    weights: Mapping[Card, int]
    covers: list[list[int]]
    start: Position
    answer: Answer | None


class _OutOfSteps(Exception):
    pass


@lru_cache(maxsize=8)
def short_proof(setting: Setting) -> Proof | None:
    """The proof of fewest lines, of those that a fixed number of steps finds."""
    if setting.rounds > MAX_ROUNDS:
        return None
    steps, searches = iter(range(MAX_STEPS)), []
    starts: set[Position] = set()
    weighings = _weighings(setting)
    for tiers in [*([tier] for tier in setting.tiers), setting.tiers]:
        deck = reduce_deck(setting, tiers, dominance=True, pooling=True)
        for start, told in _tellings(deck).items():
            searches += [(tiers, told, start, weights) for weights in weighings if start not in starts]
            starts.add(start)
    solvers: dict[tuple[object, ...], _ProofSearch] = {}
    best = None
    try:
        for lines in LINES:
            for tiers, told, start, weights in searches:
                key = len(start), *weights.items()
                if key not in solvers:
                    solvers[key] = _ProofSearch(setting, weights, len(start), steps)
                search = solvers[key]
                if found := search.position(setting.rounds, start, lines):
                    best, lines = Proof(tiers, told, weights, search.covers, start, found[1]), found[0] - 1
            if best:
                break
    except _OutOfSteps:
        pass
    return best


def _tellings(deck: ReducedDeck) -> dict[Position, tuple[Listener, ...]]:
    """Sets of cases that hold every card, by the position that they start from. Those with least are kept."""
    tellings: dict[Position, tuple[Listener, ...]] = {}
    for choice in islice(product(*(group.listeners for group in deck.pick_groups)), MAX_TELLINGS):
        told = tuple(dict.fromkeys(choice))
        tellings.setdefault(_start(told), told)
    least = [start for start in tellings if not any(_poorer(other, start) for other in tellings)]
    return {start: tellings[start] for start in sorted(least, key=sum)}


def _poorer(one: Position, other: Position) -> bool:
    return one != other and all(sum(one[level:]) <= sum(other[level:]) for level in range(len(one)))


def _start(told: tuple[Listener, ...]) -> Position:
    levels = range(max(listener.mulligans for listener in told) + 1)
    return tuple(sum(len(each.cases) for each in told if each.mulligans == level) for level in levels)


def _weighings(setting: Setting) -> list[dict[Card, int]]:
    """All the cards that matter; sets of which no guess holds many; and less weight on large cases."""
    groups = reduce_deck(setting, setting.tiers, dominance=True, pooling=False).bob_groups
    holding = {group.cards[0]: group.shared for group in groups}
    held = Counter(case for cases in holding.values() for case in cases)
    sizes = {card: max(held[case] for case in cases) for card, cases in holding.items() if cases}
    weighings = [dict.fromkeys(holding, 1)]
    costs = sorted({case.cost for case in held})
    for few, many in product((1, 2), range(1, min(max(sizes.values(), default=0), MAX_WEIGHINGS) + 1)):
        for caps in ({costs[0]: few} | dict.fromkeys(costs[1:last], many) for last in (2, len(costs))):
            weighings.append(dict.fromkeys(_packed(holding, held, caps), 1))
    for cap in sorted(set(sizes.values()), reverse=True)[1:MAX_WEIGHINGS]:
        shares = {card: min(Fraction(cap, size), Fraction(1)) for card, size in sizes.items()}
        scale = lcm(*(share.denominator for share in shares.values()))
        weighings.append({card: int(share * scale) for card, share in shares.items()})
    # Only the best guesses, as shares of the deck, bear on a count.
    kept: list[tuple[list[Fraction], dict[Card, int]]] = []
    for weights in weighings:
        best = [Fraction(_best_guess(setting, weights, cost), sum(weights.values())) for cost in costs]
        if not any(all(map(le, other, best)) for other, _ in kept):
            kept.append((best, weights))
    return [weights for _, weights in kept]


def _packed(
    holding: Mapping[Card, Sequence[Case]], held: Counter[Case], caps: Mapping[int, int]
) -> list[Card]:
    """Many cards, of which no case holds more than the cap for its cost. The least crowded go first."""
    taken: Counter[Case] = Counter()
    cards = []
    for card in sorted(
        holding, key=lambda card: sum(held[case] for case in holding[card] if case.cost in caps)
    ):
        if all(taken[case] < caps.get(case.cost, inf) for case in holding[card]):
            taken.update(holding[card])
            cards.append(card)
    return cards


def _best_guess(setting: Setting, weights: Mapping[Card, int], mulligans: int) -> int:
    affordable = (case for case in setting.guesses if case.cost <= mulligans)
    return max((sum(weights.get(card, 0) for card in case.cards) for case in affordable), default=0)


# A proof's lines, and its tree.
_Found: TypeAlias = tuple[int, Answer | None]


class _ProofSearch:
    """Each method returns the proof of fewest lines, if that is at most `lines`."""

    def __init__(
        self, setting: Setting, weights: Mapping[Card, int], levels: int, steps: Iterator[int]
    ) -> None:
        row = [_best_guess(setting, weights, level) for level in range(levels)]
        self.covers, self.deck, self.steps = [row], sum(weights.values()), steps
        for _ in range(setting.rounds):
            self.covers.append(row := [same + 3 * lower for same, lower in zip(row, [0, *row], strict=False)])
        self.known: dict[tuple[int, Position], tuple[int, _Found | None]] = {}
        self.lost = cache(self._lost)

    def _step(self, more: int = 0) -> None:
        if next(islice(self.steps, more, None), None) is None:
            raise _OutOfSteps

    def counted_out(self, rounds: int, position: Position) -> bool:
        return sum(map(int.__mul__, position, self.covers[rounds])) < self.deck << rounds

    def _lost(self, rounds: int, position: Position) -> bool:
        """Whether there is a proof of any length. Even splits come first, as they suit the team best."""
        if self.counted_out(rounds, position):
            return True
        if rounds == 0:
            return False
        self._step(sum(position) // 16)
        for red in product(*(sorted(range(n + 1), key=lambda k: abs(2 * k - n)) for n in position)):
            self._step()
            black = tuple(map(sub, position, red))
            if not any(self.lost(rounds - 1, successors(*it)) for it in sorted([(red, black), (black, red)])):
                return False
        return True

    def position(self, rounds: int, position: Position, lines: int) -> _Found | None:
        if lines < 1:
            return None
        if self.counted_out(rounds, position):
            return 1, None
        if lines < 2 or not self.lost(rounds, position):
            return None
        tried, found = self.known.get((rounds, position), (0, None))
        if found is None and tried < lines:
            none, limit = (0,) * len(position), lines - 1
            for level in reversed(range(len(position))):
                if position[level]:
                    half = position[level] // 2
                    if few := self._box(
                        rounds, position, none, with_count(position, level, half), limit, len(position)
                    ):
                        found, limit = (few[0] + 1, Split(level, half, few[1], None)), few[0] - 1
            self.known[rounds, position] = lines, found
        return found if found and found[0] <= lines else None

    def _box(
        self, rounds: int, position: Position, low: Position, high: Position, lines: int, top: int
    ) -> tuple[int, Answer] | None:
        """Answers `low` to `high` of the histories playing Red, and splits no level above `top`."""
        if lines < 1:
            return None
        self._step()
        best: tuple[int, Answer] | None = None
        for colour, right in (("R", high), ("B", tuple(map(sub, position, low)))):
            left = successors(right, tuple(map(sub, position, right)))
            if found := self.position(rounds - 1, left, lines):
                best, lines = (found[0], Reply(colour, left, found[1])), found[0] - 1
        for level in reversed(range(min(top + 1, len(position)))):
            for most in reversed(range(low[level], high[level])):
                if lines < 2:
                    return best
                few = self._box(rounds, position, low, with_count(high, level, most), lines - 1, level - 1)
                more = few and self._box(
                    rounds, position, with_count(low, level, most + 1), high, lines - few[0], level
                )
                if few and more:
                    best, lines = (
                        (few[0] + more[0], Split(level, most, few[1], more[1])),
                        few[0] + more[0] - 1,
                    )
        return best


def with_count(position: Position, level: int, count: int) -> Position:
    return (*position[:level], count, *position[level + 1 :])
