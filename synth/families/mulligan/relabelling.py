"""The relabelling that brings one strategy closest to another.

It renames cards and cases, swaps the colours of some rounds, and flips some of the Master's free bits.
Graph isomorphism finds an exact one. For a close one, symmetries of the deck are scored by a likeness that
no free bit affects. Given a symmetry, the colours and then the free bits are fitted from the last round up.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from synth.families.relabelling import Relabelling
from synth.kernel.cells import Cell, encode
from synth.kernel.games.mulligan.setting import COLOURS, OTHER_COLOUR, Setting, sequences
from synth.kernel.tables import Situation, Strategy
from synth.solvers.drawing import Drawing

MAX_LISTED, MAX_STEPS, FINALISTS = 2_000, 500, 3
# In games of up to so many rounds, the colours are fitted to every symmetry, and to the finalists.
MAX_RANKED_ROUNDS, MAX_FITTED_ROUNDS = 6, 9
_FIELDS = {"bob_plays": "bob", "bob_so_far": "bob"}
_FIELDS |= dict.fromkeys(("plays", "master_plays", "master_so_far"), "master")

# Cards and cases are numbered together, as points. A symmetry lists each point's image.
Symmetry: TypeAlias = tuple[int, ...]
Points: TypeAlias = Mapping[tuple[str, Cell], int]
# What was told, Bob's plays and the Master's. A free bit is the history before it, with Bob's next play.
History: TypeAlias = tuple[Cell, str, str]


class _Row(NamedTuple):
    """A row of any table. The columns that it lacks are empty."""

    table: str
    told: Cell = ""
    bob: str = ""
    master: str = ""
    bob_card: Cell = ""
    card: Cell = ""
    guess: Cell = ""
    play: str = ""

    @property
    def is_history(self) -> bool:
        return len(self.master) == len(self.bob)

    def points(self, points: Points) -> list[int]:
        named = ("case", self.told), ("card", self.bob_card), ("card", self.card), ("case", self.guess)
        return [points[each] for each in named if each[1]]


@dataclass(frozen=True)
class _Renaming:
    """A round's colours are swapped if Bob's plays before it, in their old colours, are among `swaps`.

    A round asks only whether three plays agree, and all have seen Bob's earlier plays. `flips` come last.
    """

    cards: Mapping[Cell, Cell]
    cases: Mapping[Cell, Cell]
    swaps: frozenset[str]
    flips: frozenset[History] = frozenset()

    def __call__(self, row: _Row) -> _Row:
        told, bob, master, play = self.cases.get(row.told, row.told), row.bob, row.master, row.play
        if self.swaps:
            swapped = [bob[:now] in self.swaps for now in range(len(bob) + 1)]
            bob, master, play = _swap(bob, swapped), _swap(master, swapped), _swap(play, swapped[-1:])
        if self.flips:
            flipped = [(told, bob[: now + 1], master[:now]) in self.flips for now in range(len(master))]
            master = _swap(master, flipped)
        bob_card, card = self.cards.get(row.bob_card, row.bob_card), self.cards.get(row.card, row.card)
        return _Row(row.table, told, bob, master, bob_card, card, self.cases.get(row.guess, row.guess), play)


def _swap(plays: str, where: list[bool]) -> str:
    return "".join([OTHER_COLOUR[play] if swap else play for play, swap in zip(plays, where, strict=False)])


def align(setting: Setting, rows: Strategy, target: Strategy) -> Relabelling:
    columns = {name: [_FIELDS.get(each, each) for each in t.schema.header] for name, t in target.items()}

    def parsed(name: str, situation: Situation, move: Cell) -> _Row:
        return _Row(name, **dict(zip(columns[name], (*situation, move), strict=True)))

    def applied(renaming: _Renaming, name: str, situation: Situation, move: Cell) -> tuple[Situation, Cell]:
        image = renaming(parsed(name, situation, move))
        *seen, move = (getattr(image, column) for column in columns[name])
        return tuple(seen), move

    ours, theirs = (
        {parsed(name, *row) for name in columns for row in side[name].rows.items()} for side in (rows, target)
    )
    deck, points = _deck(setting)
    names, goal = list(points), _Tree(theirs)
    always = frozenset(past for done in range(setting.rounds) for past in sequences(done))

    @cache
    def fitted(symmetry: Symmetry, swaps: frozenset[str]) -> tuple[tuple[int, int], _Renaming, _Renaming]:
        """The rows that do not fit and how much there is to state; the renaming; and its playable form."""
        moved = [(*names[point], names[image][1]) for point, image in enumerate(symmetry) if point != image]
        cards, cases = ({old: new for of, old, new in moved if of == kind} for kind in ("card", "case"))
        renaming = _Renaming(cards, cases, swaps)
        tree = _Tree(map(renaming, ours))
        flips = [bit for told in tree.told for bit in tree.overlay(goal, (told, "", ""), (told, "", ""))[1]]
        renaming = replace(renaming, flips=frozenset(flips))
        wrong = set(map(renaming, ours)) ^ theirs
        misfits = {(row.table, *(getattr(row, each) for each in columns[row.table][:-1])) for row in wrong}
        rank = len(misfits), len(moved) + (1 if swaps == always else 2 * bool(swaps))
        return rank, renaming, replace(renaming, flips=frozenset(filter(tree.is_free, flips)))

    def isomorphic(tables: Iterable[str]) -> tuple[Symmetry, frozenset[str]] | None:
        """Of some tables alone, and without what the Master plays."""
        sides = (
            [row if row.play or row.guess else row._replace(master="") for row in side if row.table in tables]
            for side in (ours, theirs)
        )
        return _isomorphism(setting, *sides)

    finalists = [(identity := tuple(range(len(points))), frozenset[str]())]
    generators = deck.generators()
    if fitted(*finalists[0])[0][0]:
        likeness = _Likeness(setting.rounds, points, ours, theirs)
        # A slip spoils one table, and the others still give the symmetry away.
        subsets = (each for size in range(len(columns), 0, -1) for each in combinations(columns, size))
        exact = _isomorphism(setting, ours, theirs)
        finalists.append(start := exact or next(filter(None, map(isomorphic, subsets)), finalists[0]))
        if deck.order() <= MAX_LISTED:
            symmetries = _closure([identity], generators, _product, MAX_LISTED)
        else:
            steps = [] if exact else _closure(generators, generators, _conjugate, MAX_STEPS)
            symmetries = [identity, _climb(max(identity, start[0], key=likeness.rank), steps, likeness.rank)]
        ranked = sorted(symmetries, key=likeness.rank, reverse=True)[: 1 if exact else FINALISTS]
        finalists += [(each, likeness.swaps(each)) for each in ranked]
        finalists += [(ranked[0], frozenset()), (ranked[0], always)]
    (misfits, _), best, playable = min((fitted(*each) for each in finalists), key=lambda each: each[0])
    details = {
        "cards": best.cards,
        "cases": best.cases,
        "colours_swapped": best.swaps == always,
        "round_swapped_after": [] if best.swaps == always else sorted(best.swaps),
        "free_bits_flipped": sorted(best.flips),
    }
    return Relabelling(
        "deck", not misfits, lambda *row: applied(best, *row), details, lambda *row: applied(playable, *row)
    )


def _deck(setting: Setting) -> tuple[Drawing, Points]:
    """A graph whose automorphisms are the deck's symmetries, and each card's and case's vertex."""
    deck, points = Drawing(), {}
    for card in dict.fromkeys((*setting.picks, *setting.bob_cards)):
        points["card", encode(card)] = deck.vertex(("card", card is None))
    for name, case in {case.name: case for case in (*setting.told, *setting.guesses)}.items():
        cards = sorted(points["card", encode(card)] for card in case.cards)
        points["case", encode(name)] = deck.vertex(("case", not name, case.mulligans, case.cost), *cards)
    return deck, points


def _product(one: Symmetry, other: Symmetry) -> Symmetry:
    return tuple([one[point] for point in other])


def _conjugate(one: Symmetry, by: Symmetry) -> Symmetry:
    """The same change, made to other cards."""
    return tuple([image for _, image in sorted(zip(by, _product(by, one), strict=True))])


def _closure(
    start: list[Symmetry], generators: list[Symmetry], act: Callable[..., Symmetry], most: int
) -> list[Symmetry]:
    found, seen = list(start), set(start)
    for each in found:
        if len(found) >= most:
            break
        found += (fresh := sorted({act(each, generator) for generator in generators} - seen))
        seen.update(fresh)
    return found


def _climb(best: Symmetry, steps: list[Symmetry], rank: Callable[[Symmetry], Any]) -> Symmetry:
    before = None
    while best != before:
        before = best
        for step in steps:
            best = max(best, _product(best, step), key=rank)
    return best


class _Tree:
    """The Slave's histories, each with marks for the rows that stand at it."""

    def __init__(self, rows: Iterable[_Row]) -> None:
        self.marks: dict[History, set[Hashable]] = defaultdict(set)
        self.plays: dict[History, str] = {}
        for row in rows:
            if row.is_history:
                self.marks[history := row[1:4]] |= {(row.table, row.bob_card), row[4:]}
                if row.play:
                    self.plays[history] = row.play
        for told, bob, master in list(self.marks):
            while bob and (past := (told, bob := bob[:-1], master := master[:-1])) not in self.marks:
                self.marks[past] = set()
        self.told = {told for told, _, _ in self.marks}

    def is_free(self, bit: History) -> bool:
        """After a miss, or where the Slave does not live to play, the Master's play is only a signal."""
        told, bob, master = bit
        return bool(self.plays) and self.plays.get((told, bob[:-1], master)) != bob[-1]

    def overlay(self, target: "_Tree", one: History, other: History) -> tuple[int, list[History]]:
        """The most marks that two subtrees can share, and the free bits to flip for that."""
        if one not in self.marks or other not in target.marks:
            return 0, []
        shared, flips = len(self.marks[one] & target.marks[other]), list[History]()
        for play in COLOURS:
            bit = told, bob, master = one[0], one[1] + play, one[2]
            # Either side's miss will do, so that one changed play does not hide the likeness below it.
            may_flip = self.is_free(bit) or target.plays.get(other, play) != play
            ways = []
            for images in (COLOURS, COLOURS[::-1])[: 1 + may_flip]:
                (left, lefts), (right, rights) = (
                    self.overlay(target, (told, bob, master + colour), (told, bob, other[2] + image))
                    for colour, image in zip(COLOURS, images, strict=True)
                )
                ways.append((left + right, lefts + rights + [bit] * (images != COLOURS)))
            gain, bits = max(ways, key=lambda way: way[0])
            shared, flips = shared + gain, flips + bits
        return shared, flips


def _isomorphism(setting: Setting, *sides: Collection[_Row]) -> tuple[Symmetry, frozenset[str]] | None:
    """Each side is drawn with the deck and the tree of Bob's plays. No vertex is coloured Red or Black."""
    if not len(sides[0]) == len(sides[1]) > 0:
        return None
    pasts, drawings = [past for done in range(setting.rounds + 1) for past in sequences(done)], []
    for rows in map(sorted, sides):
        (drawing, points), tree = _deck(setting), _Tree(rows)
        at: dict[str | History, int] = {}
        for past in pasts:
            at[past] = drawing.vertex("past", *([at[past[:-1]]] if past else []))
        for told, bob, master in sorted(tree.marks):
            if not bob:
                at[told, "", ""] = drawing.vertex("told", *([points["case", told]] if told else []))
                continue
            kind = "free" if tree.is_free((told, bob, master[:-1])) else ("follows", bob[-1] == master[-1])
            at[told, bob, master] = drawing.vertex(kind, at[told, bob[:-1], master[:-1]], at[bob])
        for row in rows:
            # The Slave's play is the past that it would make, were it Bob's.
            heads = [at[row.bob + row.play], *([at[row[1:4]]] if row.is_history else [])]
            heads += [drawing.vertex(*place) for place in enumerate(row.points(points))]
            drawing.vertex(row.table, *heads)
        drawings.append(drawing)
    if (images := drawings[0].isomorphism(drawings[1])) is None:
        return None
    swaps = (past[:-1] for past in pasts[1:] if pasts[images[at[past]] - len(points)][-1] != past[-1])
    return tuple(images[: len(points)]), frozenset(swaps)


class _Likeness:
    """Rows are tallied by their first and last point and by Bob's plays, leaving out the Master's.

    The likeness of two strategies is the inner product of the tallies' square roots.
    """

    def __init__(self, rounds: int, points: Points, *sides: set[_Row]) -> None:
        size, self.rounds, self.rank = len(points), rounds, cache(self._rank)
        # The past that is numbered n is followed by those numbered 2n and 2n + 1.
        self.pasts = ["", *(past for done in range(rounds + 1) for past in sequences(done))]
        numbers = {past: number for number, past in enumerate(self.pasts)}
        ours, self.theirs = tallies = np.zeros((2, size, size, len(self.pasts)), np.float32)
        for tally, rows in zip(tallies, sides, strict=True):
            places = ((row.points(points) or [0], numbers[row.bob + row.play]) for row in rows)
            for place, count in Counter((ends[0], ends[-1], past) for ends, past in places).items():
                # Sums of whole numbers are exact, so that equally good symmetries tie.
                tally[place] = round(4 * count**0.5)
        self.pairs = np.array(np.nonzero(ours.any(axis=2)))
        self.ours = ours[tuple(self.pairs)]
        opposites = [numbers[_swap(past, [True] * rounds)] for past in self.pasts]
        self.plain = np.stack([self.ours, self.ours[:, opposites]])

    def _fit(self, symmetry: Symmetry, most_rounds: int) -> tuple[float, float, list[Any]]:
        """The likeness under the best colours, and with all rounds swapped or none.

        Also, for each round and each pair of pasts, what swapping the round gains.
        """
        theirs = self.theirs[tuple(np.array(symmetry)[self.pairs])]
        # `@` would wake the threads of BLAS, which costs far more than these products.
        plain, gains = np.einsum("spi,pi->s", self.plain, theirs).max(), list[Any]()
        below: Any = np.zeros(1, np.float32)
        for done in range(self.rounds, 0, -1) if self.rounds <= most_rounds else ():
            pasts = slice(1 << done, 2 << done)
            both = np.einsum("pi,pj->ij", self.ours[:, pasts], theirs[:, pasts]) + below
            straight, crossed = both[::2, ::2] + both[1::2, 1::2], both[::2, 1::2] + both[1::2, ::2]
            below = np.maximum(straight, crossed)
            gains.insert(0, crossed - straight)
        return max(below.item(), plain), plain, gains

    def _rank(self, symmetry: Symmetry) -> tuple[float, bool, int]:
        """Of symmetries that fit equally well, the best is the shortest to state."""
        best, plain, _ = self._fit(symmetry, MAX_RANKED_ROUNDS)
        return best, best == plain, sum(point == image for point, image in enumerate(symmetry))

    def swaps(self, symmetry: Symmetry) -> frozenset[str]:
        found, images = set(), np.zeros(1, int)
        for gains in self._fit(symmetry, MAX_FITTED_ROUNDS)[2]:
            met = gains[np.arange(len(images)), images]
            # A tie follows the rest of its round, which is the shortest to state.
            swapped = np.where(met, met, met.sum()) > 0
            found |= {self.pasts[len(images) + at] for at in np.flatnonzero(swapped)}
            images = np.column_stack([2 * images + swapped, 2 * images + ~swapped]).ravel()
        return frozenset(found)
