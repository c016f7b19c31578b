"""Cards, their attributes, and the ways in which a spec names sets of them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from synth.formats.spelling import suggest
from synth.kernel.errors import abridge
from synth.kernel.games.mulligan.setting import Card

MAX_CARDS = 1_000


class SpecMistake(Exception):
    def __init__(self, key: str, problem: str, too_large: bool = False) -> None:
        super().__init__(f"{key}: {problem}")
        self.too_large = too_large


class Deck(NamedTuple):
    """`attributes` gives each attribute's value for each card."""

    cards: list[Card]
    attributes: dict[str, dict[Card, str]]

    def values_of(self, attribute: str, key: str) -> dict[Card, str]:
        if attribute not in self.attributes:
            raise SpecMistake(key, f"unknown attribute {attribute!r}. {suggest(attribute, self.attributes)}")
        return self.attributes[attribute]

    def select(self, choice: object, key: str) -> frozenset[Card]:
        """The cards of a list of names, or of a selector."""
        if isinstance(choice, list):
            chosen = {_card(name) for name in _names(choice, key, "card")}
            for card in sorted(chosen.difference(self.cards), key=str):
                raise SpecMistake(key, f"unknown card {card}. {suggest(str(card), map(str, self.cards))}")
        elif isinstance(choice, dict):
            chosen = set(self.cards)
            for attribute, wanted in choice.items():
                values, inner = self.values_of(attribute, key), f"{key}.{attribute}"
                names = _names(wanted if isinstance(wanted, list) else [wanted], inner, "value")
                known = dict.fromkeys(values.values())
                for name in (name for name in names if name not in known):
                    raise SpecMistake(inner, f"unknown value {name}. {suggest(name, known)}")
                chosen = {card for card in chosen if values[card] in names}
        else:
            raise SpecMistake(key, 'it should be a list of cards, or a selector such as { rank = ["K"] }.')
        if not chosen:
            raise SpecMistake(key, "this holds no card. Give it one, or remove it.")
        return frozenset(chosen)


def read_deck(listed: Mapping[str, list[Any]], derived: Mapping[str, Mapping[str, Any]]) -> Deck:
    if not listed:
        raise SpecMistake("deck", 'there are no cards. Add an attribute, such as card = ["a", "b"].')
    if "classes" in listed and len(listed) > 1:
        raise SpecMistake("deck.classes", "it must stand alone under [deck]. Remove the other attributes.")
    deck = _classes(listed["classes"]) if "classes" in listed else _combinations(listed)
    for attribute, choices in derived.items():
        key = f"derived.{attribute}"
        if attribute in deck.attributes:
            raise SpecMistake(key, "the deck has this attribute already. Choose another name.")
        values: dict[Card, str] = {}
        for value, choice in zip(_names(list(choices), key, "value"), choices.values(), strict=True):
            for card in sorted(deck.select(choice, f"{key}.{value}"), key=str):
                if values.setdefault(card, value) != value:
                    raise SpecMistake(
                        key, f"{card} is both {values[card]} and {value}. Give each card one value."
                    )
        if missing := [card for card in deck.cards if card not in values]:
            raise SpecMistake(key, f"there is no value for {abridge(missing)}. Give each card one value.")
        deck.attributes[attribute] = values
    return deck


def tier_cases(
    deck: Deck, key: str, by: Sequence[str] | None, listed: Mapping[str, Any]
) -> list[tuple[str, frozenset[Card]]]:
    """A tier's cases, each with the name that follows the tier's own."""
    if not by and not listed:
        raise SpecMistake(key, "the tier has no cases. Give it `by`, with an attribute or more, or `cases`.")
    grouped: dict[tuple[str, ...], list[Card]] = {}
    if by:
        _names(by, f"{key}.by", "attribute")
        columns = [deck.values_of(attribute, f"{key}.by") for attribute in by]
        for card in deck.cards:
            grouped.setdefault(tuple(column[card] for column in columns), []).append(card)
    cases = [("-".join(values), frozenset(cards)) for values, cards in grouped.items()]
    cases += [(name, deck.select(choice, f"{key}.cases.{name}")) for name, choice in listed.items()]
    covered = frozenset().union(*(cards for _, cards in cases))
    if missing := [card for card in deck.cards if card not in covered]:
        raise SpecMistake(f"{key}.cases", f"no case holds {abridge(missing)}. Each tier must cover the deck.")
    return cases


def _combinations(listed: Mapping[str, list[Any]]) -> Deck:
    _check_size(prod(map(len, listed.values())))
    columns = [_names(values, f"deck.{attribute}", "value") for attribute, values in listed.items()]
    combinations: dict[Card, tuple[str, ...]] = {}
    for values in product(*columns):
        card = _card("-".join(values))
        if (other := combinations.setdefault(card, values)) != values:
            raise SpecMistake(
                "deck", f"{other} and {values} are both named {card} once joined. Rename a value."
            )
    attributes = {
        name: {card: row[at] for card, row in combinations.items()} for at, name in enumerate(listed)
    }
    return Deck(list(combinations), attributes)


def _classes(sizes: list[Any]) -> Deck:
    """Classes are A, B, ..., and their cards A1, A2, ..., B1, ..."""
    if not sizes or any(type(size) is not int or size < 1 for size in sizes):
        raise SpecMistake(
            "deck.classes", f"it should list sizes of 1 or more, such as [3, 4], not {sizes!r:.60}."
        )
    _check_size(sum(sizes))
    classes: dict[Card, str] = {
        f"{_letters(at)}{number}": _letters(at)
        for at, size in enumerate(sizes)
        for number in range(1, size + 1)
    }
    return Deck(list(classes), {"class": classes, "card": {card: str(card) for card in classes}})


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _check_size(cards: int) -> None:
    if cards > MAX_CARDS:
        raise SpecMistake("deck", f"{cards:,} cards is past the limit of {MAX_CARDS:,}.", too_large=True)


def _names(items: Sequence[object], key: str, noun: str) -> list[str]:
    if not items:
        raise SpecMistake(key, f"the list is empty. Give it a {noun} or more.")
    for item in items:
        if type(item) not in (str, int) or not str(item).strip():
            raise SpecMistake(key, f"{item!r:.60} is no name. Use text in quotes, or a whole number.")
    names = [unicodedata.normalize("NFC", str(item)) for item in items]
    for name in (name for name, times in Counter(names).items() if times > 1):
        raise SpecMistake(key, f"the {noun} {name} is repeated. List it once.")
    return names


def _card(name: str) -> Card:
    """A card that is named by a number is that number, so that tables show it bare."""
    return int(name) if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) else name
