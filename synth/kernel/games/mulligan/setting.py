"""One part of a Mulligan game, as plain data.

Where a part has no card, telling or guess, it has a single silent one instead: the card `None`, held by
a case with no name. Formulations then need no special cases.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

from synth.kernel.game import MAIN

Card: TypeAlias = str | int | None
COLOURS = ("R", "B")
OTHER_COLOUR = {"R": "B", "B": "R"}
NO_CARDS: tuple[Card, ...] = (None,)


class Case(NamedTuple):
    """Something that may be told or guessed. Telling it grants `mulligans`; guessing it takes `cost`."""

    name: str = ""
    tier: str = ""
    cards: frozenset[Card] = frozenset(NO_CARDS)
    mulligans: int = 0
    cost: int = 0


@dataclass(frozen=True, eq=False)
class Setting:
    """The cases of `told` hold the Master's `picks`, and those of `guesses` hold `bob_cards`."""

    rounds: int
    told: tuple[Case, ...]
    picks: tuple[Card, ...] = NO_CARDS
    guesses: tuple[Case, ...] = (Case(),)
    bob_cards: tuple[Card, ...] = NO_CARDS
    name: str = MAIN

    @property
    def has_pick(self) -> bool:
        return self.picks != NO_CARDS

    @property
    def has_guess(self) -> bool:
        return self.bob_cards != NO_CARDS

    @property
    def tiers(self) -> list[str]:
        return list(dict.fromkeys(case.tier for case in self.told))

    def table(self, kind: str) -> str:
        return kind if self.name == MAIN else f"{self.name}/{kind}"

    def moves(self, kind: str) -> tuple[Card, ...]:
        """The options of a kind of table."""
        others = {"master_card": self.picks, "slave_play": COLOURS, "slave_guess": self.guess_names}
        return sequences(self.rounds) if kind == "master_plays" else others[kind]

    @cached_property
    def told_by_name(self) -> dict[str, Case]:
        return {case.name: case for case in self.told}

    @cached_property
    def guess_by_name(self) -> dict[str, Case]:
        return {case.name: case for case in self.guesses}

    @cached_property
    def guess_names(self) -> tuple[str, ...]:
        return tuple(self.guess_by_name)

    @cached_property
    def tellable(self) -> dict[Card, tuple[str, ...]]:
        """For each pick, the names of the cases that Bob may tell."""
        return {card: tuple(case.name for case in self.told if card in case.cards) for card in self.picks}


@cache
def sequences(rounds: int) -> tuple[str, ...]:
    return tuple(map("".join, product(COLOURS, repeat=rounds)))
