"""Fitch Cheney's card trick: hide one card of a hand and order the rest, so that a partner can name it."""

# Source: William Fitch Cheney's trick. The largest deck for a hand of n is n! + n - 1 (OEIS A370888).

from itertools import combinations, permutations


def rules(game, hand=3, deck=8):
    cards = game.adversary("hand", combinations(range(deck), hand))
    return game.then(show, cards, deck)


def show(game, cards, deck):
    shown = game.decide("assistant", permutations(cards, len(cards) - 1), hand=cards)
    [hidden] = set(cards) - set(shown)
    return game.then(name, shown, hidden, deck)


def name(game, shown, hidden, deck):
    return game.decide("magician", range(deck), shown=shown) == hidden
