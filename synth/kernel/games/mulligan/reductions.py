"""Dominance and pooling: the deck as the counting model sees it. docs/soundness.md proves both."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from synth.kernel.games.mulligan.setting import Card, Case, Setting


@dataclass(frozen=True, eq=False)
class BobGroup:
    """Cards of Bob's that lie in the same `shared` cases, and each have an `own` case of the same cost."""

    label: str
    cards: tuple[Card, ...]
    shared: tuple[Case, ...]
    own: tuple[Case, ...]


@dataclass(frozen=True, eq=False)
class Listener:
    """The Slave once told one of `cases`. Several cases make a pool, with one count vector between them."""

    label: str
    cases: tuple[Case, ...]

    @property
    def mulligans(self) -> int:
        return self.cases[0].mulligans


@dataclass(frozen=True, eq=False)
class PickGroup:
    """Interchangeable picks. If there are several, `listeners[0]` pools their own cases, in order."""

    label: str
    cards: tuple[Card, ...]
    listeners: tuple[Listener, ...]


class ReducedDeck(NamedTuple):
    """`stand_ins` maps each of Bob's cards to the card that the team treats it as."""

    bob_groups: list[BobGroup]
    pick_groups: list[PickGroup]
    listeners: list[Listener]
    stand_ins: dict[Card, Card]


def reduce_deck(
    setting: Setting, tiers: Sequence[str], dominance: bool, pooling: bool, pool_picks: bool = True
) -> ReducedDeck:
    """Bob may tell only the cases of `tiers`. The Slave keeps every guess."""
    told = [case for case in setting.told if case.tier in tiers]
    stand_ins, bob_cases = _undominated(setting.bob_cards, setting.guesses, dominance)
    _, pick_cases = _undominated(setting.picks, told, dominance)
    pick_groups = _pick_groups(pick_cases, pooling and pool_picks)
    listeners = dict.fromkeys(listener for group in pick_groups for listener in group.listeners)
    return ReducedDeck(_bob_groups(bob_cases, pooling), pick_groups, list(listeners), stand_ins)


def _undominated(
    cards: Sequence[Card], cases: Sequence[Case], dominance: bool
) -> tuple[dict[Card, Card], dict[Card, list[Case]]]:
    """Each card's stand-in, and the cases that hold each card that is kept."""
    holding = {card: [case for case in cases if card in case.cards] for card in cards}
    stand_ins = {card: card for card in cards}
    if dominance:
        names = {card: {case.name for case in holding[card]} for card in cards}
        kept: list[Card] = []
        # Fewest cases first, so that a card meets all that dominate it, and the first of two twins stays.
        for card in sorted(cards, key=lambda card: len(names[card])):
            stand_ins[card] = next((other for other in kept if names[other] <= names[card]), card)
            if stand_ins[card] == card:
                kept.append(card)
    return stand_ins, {card: holding[card] for card in cards if stand_ins[card] == card}


def _pools(
    holding: dict[Card, list[Case]], price: Callable[[Case], int], poolable: Callable[[list[Case]], bool]
) -> Iterator[tuple[tuple[Card, ...], tuple[Case, ...], tuple[Case, ...]]]:
    """Groups of cards, with the cases that they share and the cheapest that holds each card alone.

    A card whose own cases are not `poolable` is a group by itself, and all of its cases count as shared.
    """
    sizes = Counter(case for cases in holding.values() for case in cases)
    pools: dict[tuple[tuple[Case, ...], int], dict[Card, Case]] = {}
    for card, cases in holding.items():
        if poolable(own := [case for case in cases if sizes[case] == 1]):
            shared, cheapest = tuple(case for case in cases if sizes[case] > 1), min(own, key=price)
            pools.setdefault((shared, price(cheapest)), {})[card] = cheapest
        else:
            yield (card,), tuple(cases), ()
    for (shared, _), members in pools.items():
        yield tuple(members), shared, tuple(members.values())


def _bob_groups(holding: dict[Card, list[Case]], pooling: bool) -> list[BobGroup]:
    pools = _pools(holding, lambda case: case.cost, lambda own: pooling and bool(own))
    return [BobGroup(_label(cards), cards, shared, own) for cards, shared, own in pools]


def _pick_groups(holding: dict[Card, list[Case]], pooling: bool) -> list[PickGroup]:
    listener = cache(lambda *cases: Listener(_label([case.name for case in cases]), cases))
    # With two cases of its own, a card would have to suit both at once, which counts cannot say.
    pools = _pools(holding, lambda case: case.mulligans, lambda own: pooling and len(own) == 1)
    return [
        PickGroup(_label(cards), cards, (*([listener(*own)] if own else []), *map(listener, shared)))
        for cards, shared, own in pools
    ]


def _label(members: Sequence[Hashable]) -> str:
    first = "" if members[0] is None else str(members[0])
    return first if len(members) == 1 else f"{first} and {len(members) - 1} like it"
