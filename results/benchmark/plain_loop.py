"""What a user would write to test Cheney's method on 52 cards: a loop that runs the rules on every hand.

With `bare`, it does without the rules, and tests what this one trick needs.
"""

import runpy
import sys
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

ROOT = Path(__file__).parents[2]
METHOD = runpy.run_path(str(ROOT / "results" / "methods" / "cheney.py"))


class Play:
    def __init__(self, hand: tuple[int, ...]) -> None:
        self.hand = hand

    def adversary(self, name: str, options: object) -> object:
        return self.hand

    def decide(self, table: str, options: Iterable[object], **seen: object) -> object:
        move = METHOD[table](**seen)
        assert move in options
        return move


def main(bare: bool) -> None:
    rules = runpy.run_path(str(ROOT / "encodings" / "fitch-cheney.py"))["rules"]
    assistant, magician = METHOD["assistant"], METHOD["magician"]
    for hand in combinations(range(52), 5):
        if bare:
            shown = assistant(hand)
            assert len(shown) == 4 and set(hand) - set(shown) == {magician(shown)}
        else:
            assert rules(Play(hand), hand=5, deck=52)


if __name__ == "__main__":
    main("bare" in sys.argv)
