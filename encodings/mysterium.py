"""Mysterium: the ghost passes some cards of any hand, and the medium must name the suspect from them."""

# Source: the board game Mysterium, cut down to one vision. The ghost knows the hand; the medium does not.

from itertools import combinations


def rules(game, deck=84, hand=2, suspects=2):
    cards = game.adversary("hand", combinations(range(deck), hand))
    return game.then(haunt, cards, suspects)


def haunt(game, cards, suspects):
    suspect = game.adversary("suspect", range(suspects))
    visions = [vision for size in range(1, len(cards) + 1) for vision in combinations(cards, size)]
    vision = game.decide("ghost", visions, hand=cards, suspect=suspect)
    return game.then(interpret, vision, suspect, suspects)


def interpret(game, vision, suspect, suspects):
    return game.decide("medium", range(suspects), vision=vision) == suspect
