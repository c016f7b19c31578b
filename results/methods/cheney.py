"""Fitch Cheney's own method, for a hand of 5 from a deck of 52. A card's suit is its number modulo 4."""

from itertools import permutations

ORDERS = list(permutations(range(3)))


def assistant(hand):
    suits = {}
    for card in hand:
        if card % 4 in suits:
            base, hidden = suits[card % 4], card
            break
        suits[card % 4] = card
    # One of the two is at most six ranks above the other, counting round.
    if (hidden // 4 - base // 4) % 13 > 6:
        base, hidden = hidden, base
    rest = [card for card in hand if card not in (base, hidden)]
    return (base, *[rest[at] for at in ORDERS[(hidden // 4 - base // 4) % 13 - 1]])


def magician(shown):
    base, *rest = shown
    ranked = sorted(rest)
    steps = ORDERS.index(tuple(ranked.index(card) for card in rest)) + 1
    return (base + 4 * steps) % 52
