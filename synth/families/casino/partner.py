"""The best table for a Slave whose Master's plays are fixed.

The Slave's situations form a tree, and a move in one of them affects no other. So working back from the last
round finds the table whose worst play has the fewest misses.
"""

from collections.abc import Mapping
from typing import NamedTuple

from synth.kernel.games.casino.part import Rows
from synth.kernel.games.mulligan.setting import COLOURS


class Worst(NamedTuple):
    """Whatever the Slave does from here on, one of Bob's `sequences` brings this many more misses."""

    misses: int
    sequences: tuple[str, ...]


def best_partner(master: Mapping[str, str]) -> tuple[Rows, Worst]:
    """`master` has the Master's plays for each sequence of Bob's."""
    rows: Rows = {}
    layer = {(bob, plays): Worst(0, (bob,)) for bob, plays in master.items()}
    while ("", "") not in layer:
        worst: dict[tuple[str, str], dict[str, Worst]] = {}
        for (bob, plays), after in layer.items():
            by_colour = worst.setdefault((bob[:-1], plays[:-1]), {})
            for colour in COLOURS:
                misses = after.misses + (not bob[-1] == plays[-1] == colour)
                if colour not in by_colour or misses > by_colour[colour].misses:
                    by_colour[colour] = Worst(misses, after.sequences)
        layer = {}
        for situation, by_colour in worst.items():
            red, black = (by_colour[colour] for colour in COLOURS)
            rows[situation] = "R" if red.misses <= black.misses else "B"
            sequences = tuple(dict.fromkeys(red.sequences + black.sequences))
            layer[situation] = Worst(min(red.misses, black.misses), sequences)
    return rows, layer["", ""]
