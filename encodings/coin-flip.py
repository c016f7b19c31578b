"""Flip exactly one coin in a row, so that a partner who sees only the result can name the chosen coin."""

# Source: math.stackexchange.com/questions/3292668.

from itertools import product


def rules(game, coins=4):
    row = "".join(game.adversary("row", product("HT", repeat=coins)))
    chosen = game.adversary("chosen", range(coins))
    flip = game.decide("flip", range(coins), row=row, chosen=chosen)
    turned = "T" if row[flip] == "H" else "H"
    return game.then(name, row[:flip] + turned + row[flip + 1 :], chosen)


def name(game, row, chosen):
    return game.decide("name", range(len(row)), row=row) == chosen
