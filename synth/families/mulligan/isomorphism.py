"""Relabellings worth trying between two strategies, as there are too many to list.

An exact one is a graph isomorphism. Close ones are only guessed at here, and `overlap` then judges them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TypeAlias

import numpy as np

from synth.families.mulligan.deck_group import DeckGroup, Images
from synth.families.mulligan.outline import Branch, Outline, Recolouring
from synth.families.relabelling import Drawing
from synth.kernel.games.mulligan.setting import COLOURS, OTHER_COLOUR, sequences

BEAM_WIDTH = 32
# Recolourings are fitted to so many symmetries, looking so many rounds ahead, in games of so many rounds.
FITTED, LOOKAHEAD, MAX_FITTED_ROUNDS = 3, 4, 9
# For each point, the points that the strategy ties it to, by the kind of tie.
_Ties: TypeAlias = list[dict[tuple[object, ...], list[int]]]


def exact_match(deck: DeckGroup, source: Outline, target: Outline) -> tuple[Recolouring, Images] | None:
    """A relabelling under which, with some free bits flipped, the two are the same. None if there is none."""
    pasts = [past for done in range(source.rounds + 1) for past in sequences(done)]
    points = {past: point for point, past in enumerate(pasts, deck.size)}
    images = _drawing(deck, points, source).isomorphism(_drawing(deck, points, target))
    if images is None:
        return None
    after = (past[:-1] for past in pasts[1:] if pasts[images[points[past]] - deck.size][-1] != past[-1])
    return Recolouring(source.rounds, frozenset(after)), np.array(images[: deck.size])


def close_recolourings(source: Outline, target: Outline, symmetries: Images) -> dict[Recolouring, Images]:
    """Those that best match the picks, the tellings and the Slave's colours, whatever the Master plays."""
    if source.rounds > MAX_FITTED_ROUNDS:
        return {}
    depth = LOOKAHEAD if source.rounds <= 6 else 2
    gains = np.maximum(*_gains(source, target, symmetries)("", "", depth))
    moved = (symmetries != np.arange(symmetries.shape[1])).sum(axis=1)
    finalists = symmetries[np.lexsort((moved, -gains))[:FITTED]]
    gain, found = _gains(source, target, finalists), defaultdict(list)
    for at, symmetry in enumerate(finalists):
        after, level = set(), {"": ""}
        for done in range(source.rounds):
            ahead = min(depth, source.rounds - done)
            leads = {one: np.subtract(*gain(one, other, ahead))[at] for one, other in level.items()}
            # A tie follows the rest of its round, which is the shortest to state.
            usual = sum(leads.values())
            after |= {one for one, lead in leads.items() if (lead or usual) < 0}
            level = {
                one + play: other + (OTHER_COLOUR[play] if one in after else play)
                for one, other in level.items()
                for play in COLOURS
            }
        found[Recolouring(source.rounds, frozenset(after))].append(symmetry)
    return {recolouring: np.array(each) for recolouring, each in found.items()}


def _gains(source: Outline, target: Outline, symmetries: Images) -> Callable[[str, str, int], list[Images]]:
    """For each symmetry, how well two of Bob's pasts match with the next round kept, and with it swapped."""
    images = np.ascontiguousarray(symmetries.T)
    size, count = images.shape
    ours, theirs = _links(source), _links(target)

    @cache
    def tallies(past: str, play: str) -> Images:
        return np.array([target.plays[past][told, play] for told in range(size)])

    @cache
    def linked(bob: str) -> Images:
        matrix = np.zeros((size, size), np.intp)
        matrix[tuple(theirs[bob])] = 1
        return matrix.ravel()

    @cache
    def moved_links(bob: str) -> Images:
        return np.asarray(np.ravel_multi_index((images[ours[bob][0]], images[ours[bob][1]]), (size, size)))

    @cache
    def gain(one: str, other: str, depth: int) -> list[Images]:
        totals = [np.zeros(count, int), np.zeros(count, int)]
        for play in COLOURS:
            for total, image in zip(totals, (play, OTHER_COLOUR[play]), strict=True):
                for (told, played), histories in source.plays[one].items():
                    if played == play:
                        total += np.minimum(histories, tallies(other, image))[images[told]]
                if len(one) + 1 < source.rounds:
                    total += np.maximum(*gain(one + play, other + image, depth - 1)) if depth > 1 else 0
                elif one + play in ours and other + image in theirs:
                    total += linked(other + image)[moved_links(one + play)].sum(axis=0)
        return totals

    return gain


def _links(outline: Outline) -> dict[str, Images]:
    """For each sequence of Bob's, a row of his cards over a row of the picks and tellings that they meet."""
    links: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for (card, bob), pick in outline.picks.items():
        links[bob] += [(card, point) for point in (pick, *outline.tellings.get((card, bob), ()))]
    return {bob: np.array(pairs).T for bob, pairs in links.items()}


def close_matches(deck: DeckGroup, source: Outline, target: Outline) -> list[Images]:
    """A beam search that places one point at a time. Each tie that a placing would keep is a vote for it."""
    ours, theirs = _ties(deck, source), _ties(deck, target)
    pull = [0.0] * deck.size
    beam = [(0, deck.identity, _first_votes(ours, theirs))]
    # The point that is most closely tied to those already placed has the most telling votes.
    for point, steps in deck.chain(lambda movable: max(sorted(movable), key=pull.__getitem__)):
        for tied in ours[point].values():
            for other in tied:
                pull[other] += 1 / len(tied)
        places = [step[point] for step in steps]
        totals = np.array([score + votes[point, symmetry[places]] for score, symmetry, votes in beam])
        placed, cast = [], {}
        for best in np.argsort(-totals, axis=None, kind="stable")[:BEAM_WIDTH].tolist():
            at, step = divmod(best, len(steps))
            symmetry = beam[at][1][steps[step]]
            image = int(symmetry[point])
            if image not in cast:
                cast[image] = _votes(ours, theirs, point, image)
            placed.append((totals[at, step], symmetry, beam[at][2] + cast[image]))
        beam = placed
    return [symmetry for _, symmetry, _ in beam]


def _drawing(deck: DeckGroup, pasts: Mapping[str, int], outline: Outline) -> Drawing:
    """The deck, the tree of Bob's plays and the strategy as one coloured graph.

    No vertex is coloured Red or Black, and a free bit's branches look alike.
    """
    drawing = Drawing(list(deck.traits), list(deck.edges))
    for past in pasts:
        drawing.vertex(("past", len(past)), *([pasts[past[:-1]]] if past else []))
    for (card, bob), pick in outline.picks.items():
        drawing.vertex("pick", drawing.vertex("for", card), pick, pasts[bob])
    waiting = [(told, "", "", root) for told, root in outline.roots.items()]
    for parent, bob, master, history in waiting:
        # The Slave's play is the past that it would make, were it Bob's.
        ends = [pasts[bob], *([pasts[bob + history.play]] if history.play else [])]
        here = drawing.vertex(("history", master), parent, *history.cards, *ends)
        if history.guess is not None:
            drawing.vertex("guess", here, history.guess)
        for (play, answer), child in _branches(outline, history):
            kind = {play: "same", OTHER_COLOUR[play]: "other"}.get(answer, "free")
            waiting.append((here, bob + play, kind, child))
    return drawing


def _branches(outline: Outline, history: Branch) -> Iterator[tuple[tuple[str, str], Branch]]:
    """Each next history, with Bob's play and what no relabelling of free bits can change of the Master's."""
    for (bob, master), child in history.children.items():
        yield (bob, "?" if outline.is_free(history, bob) else master), child


def _ties(deck: DeckGroup, outline: Outline) -> _Ties:
    ties: _Ties = [defaultdict(list) for _ in range(deck.size)]

    def tie(one: int, other: int, *kind: object) -> None:
        ties[one]["to", *kind].append(other)
        ties[other]["from", *kind].append(one)

    for (card, bob), pick in outline.picks.items():
        tie(card, pick, "pick", bob)
    waiting = [(told, "", root) for told, root in outline.roots.items()]
    for told, past, history in waiting:
        waiting += [(told, past + "".join(plays), child) for plays, child in _branches(outline, history)]
        for card in history.cards:
            tie(card, told, "told", past)
        if history.guess is not None:
            tie(told, history.guess, "guess", past)
            for card in history.cards:
                tie(card, history.guess, "guessed", past[::2])
    return ties


def _first_votes(ours: _Ties, theirs: _Ties) -> Images:
    """How many ties each point could keep at each place, wherever the other points go."""
    size = len(ours)
    counts: dict[object, Images] = defaultdict(lambda: np.zeros((2, size), int))
    for side, ties in enumerate((ours, theirs)):
        for point, kinds in enumerate(ties):
            for kind, tied in kinds.items():
                counts[kind][side, point] = len(tied)
    votes = np.zeros((size, size), int)
    for one, other in counts.values():
        points = np.flatnonzero(one)
        votes[points] += np.minimum.outer(one[points], other)
    return votes


def _votes(ours: _Ties, theirs: _Ties, point: int, image: int) -> Images:
    size = len(ours)
    pairs = [
        one * size + other
        for kind, tied in ours[point].items()
        for other in theirs[image].get(kind, ())
        for one in tied
    ]
    return np.bincount(np.array(pairs, np.intp), minlength=size * size).reshape(size, size)
