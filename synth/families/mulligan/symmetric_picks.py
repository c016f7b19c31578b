"""A Master who treats rounds alike, or colours alike.

Each card is known by a word that the Slave plays for it, so a change of the rounds or colours renames the
cards too. That is no symmetry of the game, whose rounds come in order. It is one of what is left once the
Slave's words are fixed and the Master's signals are only counted.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from synth.families.mulligan.decoder import tables_of
from synth.kernel.games.mulligan.moves import Moves, moves_of
from synth.kernel.games.mulligan.rules import schemas
from synth.kernel.games.mulligan.setting import OTHER_COLOUR, Card, Case, Setting, sequences
from synth.kernel.goal import Goal
from synth.kernel.model import Model
from synth.kernel.tables import Strategy
from synth.solvers.engine import SAT, Query, Solved
from synth.solvers.orbits import Folded, fold, orbits

# The work for one solution, and how many are compared.
CONFLICTS, SOLUTIONS = 5_000, 8
MOST_BASES = 8
Name = TypeVar("Name")
# Bob's plays, and the word of his card, which is empty if he has none.
Position: TypeAlias = tuple[str, str]


@dataclass(frozen=True)
class Change:
    """Reads the rounds of a word in this `order`, and perhaps swaps the colours."""

    order: tuple[int, ...]
    swaps: bool = False

    def __call__(self, word: str) -> str:
        return word and "".join(OTHER_COLOUR[word[at]] if self.swaps else word[at] for at in self.order)

    def then(self, other: "Change") -> "Change":
        return Change(tuple(self.order[at] for at in other.order), self.swaps != other.swaps)

    def inverse(self) -> "Change":
        return Change(tuple(map(self.order.index, range(len(self.order)))), self.swaps)


class Freedom(NamedTuple):
    """A group that a few words can name, with its generators. It acts on these `rounds`."""

    kind: Literal["reorder", "rotate", "reverse", "swap"]
    rounds: tuple[int, ...]
    changes: tuple[Change, ...]


def freedoms(rounds: int, keeps: Callable[[Change], bool]) -> list[Freedom]:
    """The largest of each kind whose changes all pass the test."""
    every, found = tuple(range(rounds)), []

    def exchange(one: int, other: int) -> Change:
        return Change(tuple({one: other, other: one}.get(at, at) for at in every))

    exchanges = [change for pair in combinations(every, 2) if keeps(change := exchange(*pair))]
    for first, *others in orbits(rounds, [change.order for change in exchanges]):
        if others:
            changes = tuple(exchange(first, other) for other in others)
            found.append(Freedom("reorder", (first, *sorted(others)), changes))
    if rounds > 2:
        found.append(Freedom("rotate", every, (Change((*every[1:], 0)),)))
        found.append(Freedom("reverse", every, (Change(every[::-1]),)))
    found.append(Freedom("swap", every, (Change(every, swaps=True),)))
    return [freedom for freedom in found if all(map(keeps, freedom.changes))]


def recoloured(word: str, base: str) -> str:
    """The word, with the colours swapped in each round in which `base` has R. That makes `base` all B."""
    return "".join(play if by == "B" else OTHER_COLOUR[play] for play, by in zip(word, base, strict=False))


def bases(setting: Setting, words: Mapping[str, str]) -> list[str]:
    """Rounds can look alike only in the right colours, as when a word is all B. The widest cases go first."""
    widest = sorted(words, key=lambda told: -len(setting.told_by_name[told].cards))
    plain = "B" * setting.rounds
    found = (recoloured(words[told], words[told][:1] * setting.rounds) for told in widest)
    return list(dict.fromkeys([plain, *found]))[:MOST_BASES]


def card_words(setting: Setting, words: Mapping[str, str]) -> dict[Card, str]:
    """Each card's word is that of its first case in the finest tier. Empty if some card has none."""
    cases = [case for case in setting.told if case.tier == finest_tier(setting)]
    found = {card: words.get(case.name) for case in reversed(cases) for card in case.cards}
    named = {card: word for card in setting.picks if (word := found.get(card))}
    whole = setting.has_pick and named.keys() >= {*setting.picks, *setting.bob_cards} - {None}
    return named if whole else {}


def finest_tier(setting: Setting) -> str:
    return min(setting.told, key=lambda case: len(case.cards)).tier


def first_cards(words: Mapping[Name, str]) -> dict[str, Name]:
    """The card that is picked for each word."""
    return {word: card for card, word in reversed(list(words.items()))}


def plain_rule(position: Position, pick: str) -> Literal["plays", "card", "odd round"] | None:
    """Whether the pick is Bob's plays, his card's word, or his plays changed where that word stands out."""
    bob, card = position
    changed = [at for at in range(len(card)) if bob[at] != pick[at]]
    if len(changed) == 1 == card.count(card[changed[0]]) < len(card) - 1:
        return "odd round"
    return "plays" if pick == bob else "card" if pick == card else None


class Orbits:
    """The Master's picks as one rule for each orbit, under the changes that leave all these tables true.

    `ways` has, for each position, the one that has its rule, and a change that takes that one to it.
    """

    def __init__(self, rounds: int, tables: Sequence[Mapping[Position, str]]) -> None:
        def keeps(change: Change) -> bool:
            rows = ((table, *row) for table in tables for row in table.items())
            return all(t.get((change(bob), change(card))) == change(pick) for t, (bob, card), pick in rows)

        self.freedoms = freedoms(rounds, keeps)
        if any(each.kind == "reorder" and len(each.rounds) == rounds for each in self.freedoms):
            self.freedoms = [each for each in self.freedoms if each.kind in ("reorder", "swap")]
        changes = [change for freedom in self.freedoms for change in freedom.changes]
        self.rules: dict[Position, str] = {}
        self.ways: dict[Position, tuple[Position, Change]] = {}
        for start in sorted(tables[0]):
            if start not in self.ways:
                self.rules[start] = tables[0][start]
                self.ways[start] = start, Change(tuple(range(rounds)))
                for bob, card in (orbit := [start]):
                    for change in changes:
                        if (image := (change(bob), change(card))) not in self.ways:
                            self.ways[image] = start, self.ways[bob, card][1].then(change)
                            orbit.append(image)

    def pick(self, position: Position) -> str:
        start, change = self.ways[position]
        return change(self.rules[start])


def symmetric_strategy(setting: Setting, goal: Goal, found: Strategy) -> Strategy | None:
    """Keeps the Slave that was found, if he plays one word for each case. Tries the largest group first."""
    plays = {(told, len(bob), play) for (told, bob, _), play in moves_of(setting, found).slave_play.items()}
    words: dict[str, str] = {}
    for told, _, play in sorted(plays):
        words[told] = words.get(told, "") + play
    if any(len(word) != setting.rounds for word in words.values()) or not card_words(setting, words):
        return None

    def symmetry(named: Mapping[str, str]) -> int:
        tiered = {(setting.told_by_name[told].tier, word) for told, word in named.items()}
        kept = freedoms(setting.rounds, lambda change: tiered == {(t, change(word)) for t, word in tiered})
        return sum(len(freedom.changes) for freedom in kept)

    if not goal.has_rows(schemas(setting)):
        # Swapping the colours of a round is a symmetry of the game.
        others = ({t: recoloured(word, base) for t, word in words.items()} for base in bases(setting, words))
        words = max(others, key=symmetry)
    picks = _Picks(setting, words, moves_of(setting, goal.given))
    for generators in sorted(picks.groups(), key=lambda each: len(orbits(len(picks.model.highs), each))):
        folded = fold(picks.model, generators)
        if solutions := list(islice(_solutions(folded, picks.picks.values()), SOLUTIONS)):
            return picks.tables(max(solutions, key=picks.plainness))
    return None


def _solutions(folded: Folded, picks: Collection[int]) -> Iterator[list[int]]:
    while isinstance(answer := SAT.solve(folded.model, Query(with_proof=False, work=CONFLICTS)), Solved):
        yield (values := folded.unfold(answer.values))
        folded.model.clause([], {folded.orbit_of[at] for at in picks if values[at]})


class _Picks:
    """A model of what is left: the word picked in each position, and the guesses that signals stand for."""

    def __init__(self, setting: Setting, words: Mapping[str, str], given: Moves) -> None:
        self.setting, self.words, self.model = setting, words, Model()
        self.named = card_words(setting, words)
        self.cards = first_cards(self.named)
        self.picks: dict[tuple[str, ...], int] = {}
        self.guesses: dict[tuple[str, str], dict[Case, int]] = {}
        for bob in sequences(setting.rounds):
            for told in words:
                self._count_signals(told, bob)
            for seen in dict.fromkeys(self.named.get(card, "") for card in setting.bob_cards):
                keys = [(bob, seen, word) for word in self.cards]
                self.picks.update(zip(keys, self.model.one_of([*keys]), strict=True))
            for card, (word, pick) in product(setting.bob_cards, self.cards.items()):
                picked = self.picks[bob, self.named.get(card, ""), word]
                if given.master_card.get((card, bob), pick) != pick:
                    self.model.clause([], [picked])
                for told in setting.tellable[pick]:
                    guesses = self.guesses.get((told, bob), {})
                    self.model.clause([at for case, at in guesses.items() if card in case.cards], [picked])

    def _count_signals(self, told: str, bob: str) -> None:
        cases, signals = self.setting.guesses, self._signals(told, bob)
        variables = self.model.booleans([(told, bob, case.name) for case in cases])
        self.guesses[told, bob] = guesses = dict(zip(cases, variables, strict=True))
        for cost in sorted({case.cost for case in cases}):
            dear = {at: 1 for case, at in guesses.items() if case.cost >= cost}
            self.model.limit(dear, sum(left >= cost for left, _ in signals))

    def _signals(self, told: str, bob: str) -> list[tuple[int, str]]:
        """The Mulligans that each word of the Master's leaves, most first."""
        granted, word = self.setting.told_by_name[told].mulligans, self.words[told]
        signals = [
            (granted - sum(not a == b == c for a, b, c in zip(bob, master, word, strict=True)), master)
            for master in sequences(self.setting.rounds)
        ]
        return sorted(signals, reverse=True)

    def groups(self) -> Iterator[list[list[int]]]:
        """Each set of freedoms that keeps the cards' words, as permutations of the variables."""
        found = freedoms(self.setting.rounds, lambda change: {*map(change, self.cards)} == {*self.cards})
        images = {}
        for change in (change for freedom in found for change in freedom.changes):
            moved = {at: self.picks[tuple(map(change, key))] for key, at in self.picks.items()}
            images[change] = [moved.get(at, at) for at in range(len(self.model.highs))]
        for size in range(len(found)):
            for chosen in combinations(found, size + 1):
                yield [images[change] for freedom in chosen for change in freedom.changes]

    def plainness(self, values: Sequence[int]) -> tuple[int, int]:
        """It is better that more picks have a plain rule, and then that those be of fewer kinds."""
        made = (key for key, at in self.picks.items() if values[at])
        kinds = [kind for bob, card, pick in made if (kind := plain_rule((bob, card), pick))]
        return len(kinds), -len(set(kinds))

    def tables(self, values: Sequence[int]) -> Strategy:
        moves = Moves()
        picked = {key[:2]: self.cards[key[2]] for key, at in self.picks.items() if values[at]}
        for (told, bob), guesses in self.guesses.items():
            cases = sorted((case for case, at in guesses.items() if values[at]), key=lambda c: -c.cost)
            for case, (_, master) in zip(cases, self._signals(told, bob), strict=False):
                moves.slave_guess[told, bob, master] = case.name
                moves.master_plays.update({(card, bob, told): master for card in case.cards})
                for now, play in enumerate(self.words[told]):
                    moves.slave_play[told, bob[:now], master[:now]] = play
            for card in self.setting.bob_cards:
                moves.master_card[card, bob] = picked[bob, self.named.get(card, "")]
        return tables_of(moves, self.setting)
