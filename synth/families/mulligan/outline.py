"""A strategy as a tree of the Slave's histories, and how well two such trees can be laid over each other.

Once the Slave has missed, the round is lost whatever the Master plays. That play is a free bit, and its
two branches may change places at each history on its own. For a given symmetry of the deck, the best
choice of all those exchanges is found exactly, from the leaves up.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from synth.families.mulligan.deck_group import DeckGroup, Images
from synth.kernel.games.mulligan.moves import Moves
from synth.kernel.games.mulligan.setting import COLOURS, OTHER_COLOUR, sequences

# What was told, Bob's plays up to and including the round, and the Master's plays before it.
FreeBit: TypeAlias = tuple[int, str, str]
# One number for each symmetry on trial, or a single one that holds for all.
Scores: TypeAlias = Any


@dataclass(frozen=True)
class Recolouring:
    """Swaps Red and Black in a round if Bob's plays before it, in their old colours, are among `after`.

    A round asks only whether three plays agree, and all three players have seen Bob's earlier plays.
    """

    rounds: int
    after: frozenset[str] = frozenset()

    @classmethod
    def throughout(cls, rounds: int) -> "Recolouring":
        return cls(rounds, frozenset(past for done in range(rounds) for past in sequences(done)))

    @property
    def is_throughout(self) -> bool:
        return len(self.after) == (1 << self.rounds) - 1

    def __call__(self, bob: str, plays: str, first: int = 0) -> str:
        """Anyone's plays from the round `first` on, in a game where Bob plays `bob`."""
        if not self.after:
            return plays
        rounds = enumerate(plays, first)
        return "".join([OTHER_COLOUR[play] if bob[:now] in self.after else play for now, play in rounds])

    @property
    def length(self) -> int:
        """How much there is to state: the rounds that are always swapped, and each of the others."""
        rounds = Counter(map(len, self.after))
        return len({None if count == 1 << done else done for done, count in rounds.items()})


@dataclass(eq=False, slots=True)
class Branch:
    """`children` go by Bob's and the Master's next play. `cards` are Bob's for which the Master ends here."""

    play: str | None = None
    guess: int | None = None
    cards: list[int] = field(default_factory=list)
    children: dict[tuple[str, str], "Branch"] = field(default_factory=dict)


class Outline:
    """Cards and cases are points of the deck. `roots` holds a tree for each case that is told."""

    def __init__(self, deck: DeckGroup, moves: Moves, recolour: Recolouring) -> None:
        cards, cases = deck.cards, deck.cases
        self.rounds, self.size = recolour.rounds, sum(map(len, moves.tables().values()))
        self.roots: dict[int, Branch] = defaultdict(Branch)
        self.picks = {
            (cards[card], recolour(bob, bob)): cards[pick] for (card, bob), pick in moves.master_card.items()
        }
        self.tellings: dict[tuple[int, str], list[int]] = defaultdict(list)
        # After each of Bob's pasts, how many histories of a case play a colour.
        self.plays: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        self.slave_plays = bool(moves.slave_play)
        for (card, bob, told), master in moves.master_plays.items():
            bob, master = recolour(bob, bob), recolour(bob, master)
            self._history(cases[told], bob, master).cards.append(cards[card])
            self.tellings[cards[card], bob].append(cases[told])
        for (told, bob, master), play in moves.slave_play.items():
            bob, master, play = recolour(bob, bob), recolour(bob, master), recolour(bob, play, len(bob))
            self._history(cases[told], bob, master).play = play
            self.plays[bob][cases[told], play] += 1
        for (told, bob, master), guess in moves.slave_guess.items():
            self._history(cases[told], recolour(bob, bob), recolour(bob, master)).guess = cases[guess]

    def is_free(self, history: Branch, bob: str) -> bool:
        """A history that the Slave does not live to see gives the Master's play no meaning either."""
        return self.slave_plays and history.play != bob

    def _history(self, told: int, bob: str, master: str) -> Branch:
        history = self.roots[told]
        for plays in zip(bob, master, strict=True):
            if plays not in history.children:
                history.children[plays] = Branch()
            history = history.children[plays]
        return history


def overlap(source: Outline, target: Outline, symmetries: Images) -> Scores:
    """For each symmetry: a point for each situation that both sides have, and another if the moves agree."""
    images = np.ascontiguousarray(symmetries.T)
    scores = _master_overlap(source, target, images)
    for told, root in source.roots.items():
        for image in np.unique(images[told]).tolist():
            if image in target.roots:
                among = images[told] == image
                scores[among] += _Overlay(source, images[:, among]).score(root, target.roots[image])
    return scores


def flipped_bits(source: Outline, target: Outline, symmetry: Images) -> dict[FreeBit, bool]:
    """The free bits that `overlap` flips for one symmetry, and whether each is free for the source."""
    overlay, flipped = _Overlay(source, symmetry[:, None], crossed=set()), {}
    for told, root in source.roots.items():
        if (image := target.roots.get(int(symmetry[told]))) is None:
            continue
        overlay.score(root, image)
        pairs = [(root, image, "", "")]
        for one, other, bob_so_far, master_so_far in pairs:
            for (bob, master), child in one.children.items():
                crossed = (one, other, bob) in (overlay.crossed or ())
                if crossed:
                    flipped[told, bob_so_far + bob, master_so_far] = source.is_free(one, bob)
                if twin := other.children.get((bob, OTHER_COLOUR[master] if crossed else master)):
                    pairs.append((child, twin, bob_so_far + bob, master_so_far + master))
    return flipped


def slaves_agree(source: Outline, target: Outline, symmetry: Images) -> bool:
    """Whether the two play the same colours when told the same, and after the same plays of Bob's."""
    return all(
        target.plays[past][symmetry[told], play] or not target.plays[past][symmetry[told], OTHER_COLOUR[play]]
        for past, plays in source.plays.items()
        for told, play in plays
    )


def _master_overlap(source: Outline, target: Outline, images: Images) -> Scores:
    """All of `master_card`'s points, and those for the situations of `master_plays`."""
    size, count = images.shape
    picks: dict[str, Images] = defaultdict(lambda: np.full(size, -1))
    for (card, bob), pick in target.picks.items():
        picks[bob][card] = pick
    tellings: dict[str, Scores] = defaultdict(lambda: np.zeros((size, size), bool))
    for (card, bob), cases in target.tellings.items():
        tellings[bob][card, cases] = True
    scores = np.zeros(count, int)
    for (card, bob), pick in source.picks.items():
        theirs = picks[bob][images[card]]
        scores += theirs >= 0
        scores += theirs == images[pick]
    for (card, bob), cases in source.tellings.items():
        for case in cases:
            scores += tellings[bob][images[card], images[case]]
    return scores


@dataclass
class _Overlay:
    """`images` has a row for each point. With a single symmetry, `crossed` can record the flips."""

    source: Outline
    images: Images
    crossed: set[tuple[Branch, Branch, str]] | None = None

    def score(self, one: Branch, other: Branch) -> Scores:
        total: Scores = 0
        if one.play and other.play:
            total = 1 + (one.play == other.play)
        if one.guess is not None and other.guess is not None:
            total = 1 + (self.images[one.guess] == other.guess)
        if one.cards and other.cards:
            theirs = np.zeros(len(self.images), int)
            theirs[other.cards] = 1
            total = total + theirs[self.images[one.cards]].sum(axis=0)
        for bob in COLOURS if one.children else ():
            best = self._branches(one, other, bob, flip=False)
            # Either side's miss will do, so that one changed play does not hide the likeness below it.
            if self.source.is_free(one, bob) or other.play not in (None, bob):
                flipped = self._branches(one, other, bob, flip=True)
                if self.crossed is not None and flipped > best:
                    self.crossed.add((one, other, bob))
                best = max(best, flipped) if type(best) is type(flipped) is int else np.maximum(best, flipped)
            total = total + best
        return total

    def _branches(self, one: Branch, other: Branch, bob: str, flip: bool) -> Scores:
        total: Scores = 0
        for master in COLOURS:
            child = one.children.get((bob, master))
            if child and (twin := other.children.get((bob, OTHER_COLOUR[master] if flip else master))):
                total = total + self.score(child, twin)
        return total
