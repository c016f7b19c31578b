"""The Game of Chaos: two players bet their lives on a coin, at doubling stakes (for `synth value`)

From P. and E. van Emde Boas, "The Game of Chaos" (1999). The loser of each flip pays the ante in full,
even below zero lives. The winner then stops the game, or goes on at twice the ante.
"""

from fractions import Fraction

PLAYERS = ("first", "second")
UTILITIES = {
    "gain": lambda mine, theirs, start: mine - start,
    "kill": lambda mine, theirs, start: int(theirs <= 0) - int(mine <= 0),
    "win": lambda mine, theirs, start: int(theirs <= 0),
}


def rules(game, lives=(5, 5), utilities=("gain", "gain")):
    if not (is_pair(lives) and all(type(count) is int and count > 0 for count in lives)):
        raise ValueError("lives must be two positive integers, such as [5, 5]")
    if not (is_pair(utilities) and all(utility in UTILITIES for utility in utilities)):
        raise ValueError(f"utilities must be a list of two of {', '.join(UTILITIES)}")
    first, second = lives
    ante = 1
    while True:
        winner = game.chance("flip", dict.fromkeys(PLAYERS, Fraction(1, 2)))
        won = ante if winner == "first" else -ante
        first, second, ante = first + won, second - won, 2 * ante
        if min(first, second) <= 0:
            break
        seen = {"first_lives": first, "second_lives": second, "next_ante": ante}
        if game.player(winner).decide(winner, ["go", "stop"], **seen) == "stop":
            break
    return {
        "first": UTILITIES[utilities[0]](first, second, lives[0]),
        "second": UTILITIES[utilities[1]](second, first, lives[1]),
    }


def is_pair(value):
    return isinstance(value, list | tuple) and len(value) == 2
