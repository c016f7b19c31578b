"""Drawing one of a call's options, or finding a move among them, without listing them."""

import gc
from collections.abc import Callable, Iterator
from itertools import combinations, combinations_with_replacement, permutations, product
from math import comb, perm, prod
from operator import is_, le, lt
from random import Random
from typing import Any

from synth.kernel.calls import NO_OPTIONS, Mistake, Unrepeatable, as_sequence, cell_of
from synth.kernel.cells import order, plain
from synth.kernel.host import ITERATORS
from synth.kernel.referee import MISSING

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
        return _from_pools(options, draw)
    if type(options) not in (range, tuple, list, str):
        options = sorted(as_sequence(options), key=order)
    if not options:
        raise Mistake(NO_OPTIONS)
    size = options.index(options[-1]) + 1 if type(options) is range else len(options)
    return plain(options[draw(size)]), size


def _opened(options: Any) -> tuple[tuple[Any, ...], tuple[Any, ...], Iterator[Any]]:
    """An iterator's pool, its first item, and a twin. It does not tell its pool, but holds it first."""
    kind, held = type(options), gc.get_referents(options)
    pool = held[0] if type(held[0]) is tuple else held[1]
    if (first := next(options, None)) is None:
        raise Mistake(NO_OPTIONS)
    twin = product(*pool) if kind is product else kind(pool, len(first))
    if first != next(twin):
        raise Unrepeatable("an iterator is read before it is given to game")
    return pool, first, twin


def found_in(options: Any, move: Any) -> tuple[object, Any, object]:
    """An iterator's first item, the one that is the move or else MISSING, and the item that it is left at."""
    kind, (pool, first, twin) = type(options), _opened(options)
    option = MISSING
    try:
        if kind is product:
            option = tuple([each[each.index(item)] for each, item in zip(pool, move, strict=True)])
        elif len(places := list(map(pool.index, move))) == len(first) and (
            len(set(places)) == len(first)
            if kind is permutations
            else all(map(lt if kind is combinations else le, places, places[1:]))
        ):
            option = tuple(map(pool.__getitem__, places))
    except (TypeError, ValueError):
        pass
    # Python finds 1 equal to True.
    same = type(move) is tuple and all(map(is_, option, move)) if option is not MISSING else False
    return (
        first,
        option if same or (option == move and cell_of(option) == cell_of(move)) else MISSING,
        next(twin, None),
    )


def _from_pools(options: Any, draw: Draw) -> tuple[tuple[Any, ...], int]:
    kind, (pool, first, _) = type(options), _opened(options)
    if kind is product:
        return tuple([each[draw(len(each))] for each in pool]), prod(map(len, pool))
    # With repeats, the items are the gaps between distinct places in a longer row.
    repeats = kind is combinations_with_replacement
    places = list(range(size := len(pool) + repeats * (len(first) - 1)))
    taken = [places.pop(draw(len(places))) for _ in first]
    if kind is permutations:
        return tuple([pool[at] for at in taken]), perm(size, len(first))
    return tuple([pool[at - n * repeats] for n, at in enumerate(sorted(taken))]), comb(size, len(first))
