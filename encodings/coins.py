"""Twelve coins: find the odd one, and whether it is heavy or light, in three weighings on a balance."""

# Source: folklore.

from itertools import product

# A result is the pan that sinks, Left or Right, or Even.
PANS = {"left": 1, "off": 0, "right": -1}
RESULTS = {1: "L", 0: "E", -1: "R"}


def rules(game, coins=12, weighings=3):
    if game.adversary("audit", [False, True]):
        pasts = ["".join(past) for done in range(weighings) for past in product("LER", repeat=done)]
        return game.then(count_pans, game.adversary("results", pasts), coins, 0)
    odd = game.adversary("odd", range(coins))
    heavy = game.adversary("heavy", [False, True])
    results = ""
    for _ in range(weighings):
        # Only the odd coin's place moves the balance, provided that the pans hold as many coins each.
        pan = game.decide("place", PANS, results=results, coin=odd)
        results += RESULTS[PANS[pan] if heavy else -PANS[pan]]
    answers = product(range(coins), ["heavy", "light"])
    return game.decide("verdict", answers, results=results) == (odd, "heavy" if heavy else "light")


def count_pans(game, results, coins, excess):
    """The audit of one weighing: the team loses unless the pans hold as many coins each."""
    if coins == 0:
        return excess == 0
    pan = game.decide("place", PANS, results=results, coin=coins - 1)
    return game.then(count_pans, results, coins - 1, excess + PANS[pan])
