"""The checker of covers: groups of decks, each with a certificate, that together hold every deck.

A case is a set of cards, as a bit mask. A definition of a tier is a set of cases that holds every card, with
no case inside another. A group gives some tiers a definition and leaves the others free, as None. Its game is
at least as easy as that of each deck in it, so one certificate rules them all out, however their cards are
named. docs/soundness.md has the argument.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cache, reduce
from itertools import permutations
from math import prod
from operator import or_
from typing import Any, TypeAlias

from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.errors import Rejected, counted
from synth.kernel.game import Game
from synth.kernel.goal import Goal

Definition: TypeAlias = tuple[int, ...]
Group: TypeAlias = tuple[Definition | None, ...]
# What each case becomes.
Renaming: TypeAlias = tuple[int, ...]

# A tier has 6,894 definitions on five cards, and 7,785,062 on six.
MAX_CARDS = 5


def check_cover(
    rules: Mapping[str, Any],
    sizes: Sequence[Sequence[Group]],
    certificate_of: Callable[[Group], Certificate],
    load: Callable[[dict[str, Any]], Game],
) -> None:
    """Raises Rejected unless every deck of 1 to `len(sizes)` cards loses. `load` reads a spec."""
    tiers = len(rules["information"])
    for cards, groups in enumerate(sizes, 1):
        if left := uncovered([definitions(cards)] * tiers, images(groups, cards)):
            decks = f"{counted(left, 'deck')} of {counted(cards, 'card')}"
            raise Rejected(f"The groups leave out {decks}, counting each naming of the cards.")
    for cards, groups in enumerate(sizes, 1):
        for group in groups:
            try:
                check_certificate(load(relaxed_spec(rules, cards, group)), certificate_of(group), Goal())
            except Rejected as rejected:
                raise Rejected(f"The group {group_name(group)} is not ruled out. {rejected}") from None


def relaxed_spec(rules: Mapping[str, Any], cards: int, group: Group) -> dict[str, Any]:
    """A free tier has one case, the whole deck: the best guess, and told with Mulligans enough to survive."""
    information: dict[str, Any] = {}
    spec = {**rules, "deck": {"card": list(range(1, cards + 1))}, "information": information}
    for (name, tier), definition in zip(rules["information"].items(), group, strict=True):
        cases = {_word(case): _cards(case) for case in definition or [(1 << cards) - 1]}
        information[name] = {**tier, "cases": cases}
        if definition is None:
            information[name]["mulligans"] = rules["rounds"] + tier["guess_cost"]
            if epilogue := spec.get("epilogue"):
                granted = {**epilogue["mulligans"], name: epilogue["rounds"]}
                spec["epilogue"] = {**epilogue, "mulligans": granted}
    return spec


@cache
def definitions(cards: int) -> frozenset[Definition]:
    deck = (1 << cards) - 1
    families: list[Definition] = [()]
    # In rising order, a case cannot lie inside an earlier one.
    for case in range(1, deck + 1):
        families += [(*family, case) for family in families if all(other & ~case for other in family)]
    return frozenset(family for family in families if reduce(or_, family, 0) == deck)


@cache
def renamings(cards: int) -> list[Renaming]:
    return [
        tuple(sum(1 << order[card - 1] for card in _cards(case)) for case in range(1 << cards))
        for order in permutations(range(cards))
    ]


def renamed(definition: Definition, renaming: Renaming) -> Definition:
    return tuple(sorted([renaming[case] for case in definition]))


def images(groups: Iterable[Group], cards: int) -> set[Group]:
    return {
        tuple(definition and renamed(definition, renaming) for definition in group)
        for group in groups
        for renaming in renamings(cards)
    }


def uncovered(choices: Sequence[Set[Definition]], groups: Set[Group]) -> int:
    """How many decks, with a definition from each of `choices`, lie in no group."""
    if not groups:
        return prod(map(len, choices))
    if (None,) * len(choices) in groups:
        return 0
    rests: dict[Definition | None, set[Group]] = defaultdict(set)
    for group in groups:
        rests[group[0]].add(group[1:])
    free = rests.pop(None, set())
    named = [rest for definition, rest in rests.items() if definition in choices[0]]
    unnamed = (len(choices[0]) - len(named)) * uncovered(choices[1:], free)
    return unnamed + sum(uncovered(choices[1:], free | rest) for rest in named)


def group_name(group: Group) -> str:
    """A word for each tier, which lists the cards of each case: 12.23.4-any."""
    return "-".join(".".join(sorted(map(_word, tier))) if tier else "any" for tier in group)


def _cards(case: int) -> list[int]:
    return [card + 1 for card in range(case.bit_length()) if case >> card & 1]


def _word(case: int) -> str:
    return "".join(map(str, _cards(case)))
