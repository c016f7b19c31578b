"""Drawing one of a call's options, or finding a move among them, without listing them."""

import gc
from collections.abc import Callable, Iterator
from itertools import chain, combinations, combinations_with_replacement, permutations, product
from math import comb, perm, prod
from operator import getitem, is_, le, lt
from random import Random
from typing import Any

from synth.kernel.calls import NO_OPTIONS, as_sequence, cell_of
from synth.kernel.cells import order, plain
from synth.kernel.errors import Mistake
from synth.kernel.host import ITERATORS
from synth.kernel.referee import MISSING, among

# Given how many there are to choose from, the index of one.
Draw = Callable[[int], int]


def drawing(seed: int, number: int) -> Draw:
    """How play `number` picks. Slips gather at the edges, so some plays keep to first or last options."""
    random = Random(f"{seed} {number}")
    if number < 2:
        return lambda size: (size - 1) * number
    if number % 4:
        return random.randrange
    edge, last = random.choice([0.5, 0.9, 0.98]), random.choice([0, 0.5, 1])
    return lambda size: (
        (size - 1) * (random.random() < last) if random.random() < edge else random.randrange(size)
    )


def drawn(options: Any, draw: Draw) -> tuple[Any, int]:
    """An option, and how many there are."""
    if type(options) in ITERATORS:
        pool, first, twin = _opened(options)
        if twin:
            return _from_pool(type(options), pool, len(first), draw)
        options = chain([first], options)
    if type(options) not in (range, tuple, list, str):
        options = sorted(as_sequence(options), key=order)
    if not options:
        raise Mistake(NO_OPTIONS)
    size = options.index(options[-1]) + 1 if type(options) is range else len(options)
    return plain(options[draw(size)]), size


def _opened(options: Any) -> tuple[tuple[Any, ...], tuple[Any, ...], Iterator[Any] | None]:
    """An iterator's pool, its next item, and a twin unless the rules have read from it already.

    It does not tell its pool, but holds it first.
    """
    kind, held = type(options), gc.get_referents(options)
    pool = held[0] if type(held[0]) is tuple else held[1]
    if (first := next(options, None)) is None:
        raise Mistake(NO_OPTIONS)
    twin = product(*pool) if kind is product else kind(pool, len(first))
    return pool, first, twin if first == next(twin) else None


def found_in(options: Any, move: Any) -> tuple[object, Any, object]:
    """An iterator's first item, the one that is the move or else MISSING, and the item that it is left at."""
    kind, (pool, first, twin) = type(options), _opened(options)
    if not twin:
        return *among(move, chain([first], options)), None
    if not isinstance(move, tuple) or len(move) != len(first):
        return first, MISSING, next(twin, None)
    pools = pool if kind is product else [pool] * len(move)
    try:
        places = list(map(tuple.index, pools, move))
        if type(move) is not tuple or not all(map(is_, map(getitem, pools, places), move)):
            # Python finds 1 equal to True.
            places = [_place(each, item, at) for each, item, at in zip(pools, move, places, strict=True)]
            move = tuple(map(getitem, pools, places))
    except (ValueError, Mistake):
        return first, MISSING, next(twin, None)
    if kind is permutations:
        legal = len(set(places)) == len(places)
    else:
        legal = kind is product or all(map(lt if kind is combinations else le, places, places[1:]))
    if not legal and len(set(map(cell_of, pool))) < len(pool):
        # Another copy of an item may serve.
        return *among(move, chain([first], options)), None
    return first, move if legal else MISSING, next(twin, None)


def _place(pool: tuple[Any, ...], item: object, at: int) -> int:
    """From `at` on, the first that is written as the item is."""
    while cell_of(pool[at]) != cell_of(item):
        at = pool.index(item, at + 1)
    return at


def _from_pool(kind: type, pool: tuple[Any, ...], length: int, draw: Draw) -> tuple[tuple[Any, ...], int]:
    if kind is product:
        return tuple([each[draw(len(each))] for each in pool]), prod(map(len, pool))
    # With repeats, the items are the gaps between distinct places in a longer row.
    repeats = kind is combinations_with_replacement
    places = list(range(size := len(pool) + repeats * (length - 1)))
    taken = [places.pop(draw(len(places))) for _ in range(length)]
    if kind is permutations:
        return tuple([pool[at] for at in taken]), perm(size, length)
    return tuple([pool[at - n * repeats] for n, at in enumerate(sorted(taken))]), comb(size, length)
