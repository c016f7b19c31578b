"""Decides seeded random decks with three tiers as one batch, as a sweep would, and prints the counts.

`python -m results.benchmark.decks [COUNT]`. A sweep itself cannot vary the cards and the tiers together.
"""

import json
import random
import sys
from collections import Counter
from string import ascii_lowercase
from typing import Any

import tomli_w

from synth.runtime.processes import core_count
from synth.search.jobs import Effort
from synth.studies.batch import run_locally
from synth.studies.instances import Instance

SECONDS_EACH = 15


def random_deck(seed: int) -> dict[str, Any]:
    chance = random.Random(seed)
    cards = list("abcdefghij"[: chance.randint(6, 10)])

    def partition(most: int) -> dict[str, list[str]]:
        cases: dict[str, list[str]] = {}
        count = chance.randint(2, most)
        for card in cards:
            cases.setdefault(f"case{chance.randrange(count)}", []).append(card)
        return cases

    tiers = {
        "large": {"by": ["card"], "mulligans": 1, "guess_cost": 0},
        "medium": {"cases": partition(3), "mulligans": 2, "guess_cost": 1},
        "small": {"cases": partition(3), "mulligans": 3, "guess_cost": chance.randint(1, 2)},
    }
    return {"game": "mulligan", "rounds": 4, "deck": {"card": cards}, "information": tiers}


def renamed_deck(seed: int) -> str:
    """The spec of the published 4+4 deck, with its cards and colours named and ordered at random."""
    chance = random.Random(seed)
    *cards, one, other = ("".join(chance.sample(ascii_lowercase, 5)) for _ in range(10))
    colours = {one: cards[:4], other: cards[4:]}
    tiers = {
        "large": {"by": ["card"], "mulligans": 1, "guess_cost": 0},
        "small": {"cases": colours, "mulligans": 2, "guess_cost": 1},
    }
    deck = {"card": chance.sample(cards, len(cards))}
    return tomli_w.dumps({"game": "mulligan", "rounds": 4, "deck": deck, "information": tiers})


def main(count: int = 100) -> int:
    decks = [Instance(str(seed), random_deck(seed)) for seed in range(count)]
    outcomes = list(run_locally(decks, Effort(workers=core_count()), SECONDS_EACH, lambda: None))
    counts = {"unknown": 0, **Counter(outcome.verdict for _, outcome in outcomes)}
    left = sorted(int(deck.name) for deck, outcome in outcomes if not outcome.settled)
    print(json.dumps({"counts": counts, "seeds left": left}))
    return 3 if left else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
