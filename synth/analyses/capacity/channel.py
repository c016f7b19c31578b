"""Mysterium's channels, counted exactly.

The ghost sorts the hand and picks which positions to pass. The k cards passed cut the rest of the deck
into k + 1 gaps, and the message says how many of the kept cards lie in each gap. The hands that show
gaps g under message m number prod(comb(g[i], m[i])). Reordering the gaps and the message alike changes
nothing, so only sorted gaps are listed, and messages that are reorderings of each other form one family.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise
from math import comb, factorial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from synth.kernel.errors import Undecided

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

_CHUNK_CELLS = 1 << 18


@dataclass(frozen=True)
class Channel:
    """A row for each family of messages, sent evenly, and a column for each class of outputs.

    `within` is what the output tells of the message, in bits, once family and class are known.
    """

    transitions: Floats
    within: Floats | float = 0.0


SILENT = Channel(np.ones((1, 1)))


def cells_to_count(deck: int, hand: int, passed: int) -> int:
    """Messages times sorted gaps."""
    ways = [1] + [0] * (deck - passed)
    for part in range(1, passed + 2):
        for total in range(part, len(ways)):
            ways[total] += ways[total - part]
    return comb(hand, passed) * ways[-1]


def passing(deck: int, hand: int, passed: int) -> tuple[Channel, Channel, Fraction]:
    """The channels to the cards and to the guess, and how often an evenly drawn message is misread."""
    if passed == hand:
        return SILENT, SILENT, Fraction(0)
    hands = comb(deck, hand)
    messages, sizes = _messages(hand, passed)
    starts = np.cumsum(sizes) - sizes
    counted, right = np.zeros(len(sizes), np.int64), 0
    classes, within = [], np.zeros(len(sizes))
    confusion = np.zeros((len(messages), len(messages)))
    for counts, orderings in _counts(deck - passed, messages):
        by_family = np.add.reduceat(counts, starts)
        counted += by_family @ orderings
        classes.append(by_family * orderings / (hands * sizes[:, None]))
        spread = by_family * np.log2(np.maximum(by_family, 1) / sizes[:, None])
        detail = np.add.reduceat(counts * np.log2(np.maximum(counts, 1)), starts)
        within += (detail - spread) @ orderings / (hands * sizes)
        most = counts.max(axis=0)
        right += int(most @ orderings)
        likeliest = counts == most
        guessed = np.flatnonzero(likeliest.any(axis=1, where=most > 0))
        confusion[:, guessed] += counts * (orderings / likeliest.sum(axis=0)) @ likeliest[guessed].T
    if (counted != hands * sizes).any():
        raise Undecided("The channel does not account for every hand exactly once.")
    guess = Channel(_over_all_orderings(confusion, messages) / hands)
    return Channel(np.hstack(classes), within), guess, 1 - Fraction(right, hands * len(messages))


def _messages(hand: int, passed: int) -> tuple[Integers, Integers]:
    """The kept cards in each gap, family by family, and the size of each family."""
    kept = [
        [after - before - 1 for before, after in pairwise((-1, *positions, hand))]
        for positions in combinations(range(hand), passed)
    ]
    kept.sort(key=sorted)
    return np.array(kept), np.array(list(Counter(tuple(sorted(message)) for message in kept).values()))


def _counts(rest: int, messages: Integers) -> Iterator[tuple[Integers, Integers]]:
    """In chunks: the hands for each message and sorted gaps, and how many orderings those gaps have."""
    parts = messages.shape[1]
    choose = np.array([[comb(gap, kept) for gap in range(rest + 1)] for kept in range(messages.max() + 1)])
    every = _sorted_gaps(rest, parts)
    step = _CHUNK_CELLS // len(messages)
    for start in range(0, every.shape[1], step):
        gaps = every[:, start : start + step]
        counts = np.ones((len(messages), gaps.shape[1]), np.int64)
        for message, row in zip(messages, counts, strict=True):
            for at in np.flatnonzero(message):
                row *= choose[message[at]][gaps[at]]
        run, repeats = np.ones_like(counts[0]), np.ones_like(counts[0])
        for before, after in pairwise(gaps):
            run = np.where(before == after, run + 1, 1)
            repeats *= run
        yield counts, factorial(parts) // repeats


def _sorted_gaps(total: int, parts: int) -> NDArray[np.int32]:
    """A column for each ascending way to write `total` as a sum of `parts` numbers."""
    gaps, left = np.zeros((1, 1), np.int32), np.array([total], np.int32)
    for remaining in range(parts, 1, -1):
        choices = left // remaining - gaps[-1] + 1
        parent = np.repeat(np.arange(len(left)), choices)
        extra = np.arange(len(parent)) - (np.cumsum(choices) - choices)[parent]
        gaps = np.vstack([gaps[:, parent], gaps[-1, parent] + extra], dtype=np.int32)
        left = left[parent] - gaps[-1]
    return np.vstack([gaps[1:], left])


def _over_all_orderings(confusion: Floats, messages: Integers) -> Floats:
    """Averages each (message, guess) with the pairs that a reordering of the gaps turns it into."""
    pairs = np.sort(messages[:, None] * (messages.max() + 1) + messages[None], axis=2)
    alike: dict[bytes, int] = {}
    kinds = np.array([alike.setdefault(pair.tobytes(), len(alike)) for row in pairs for pair in row])
    means = np.bincount(kinds, confusion.ravel()) / np.bincount(kinds)
    return np.asarray(means[kinds].reshape(confusion.shape), np.float64)
