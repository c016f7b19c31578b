"""One part of a Mulligan game in words, made from its setting."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from synth.formats.document import Document, Items, Paragraph, listed
from synth.kernel.errors import counted
from synth.kernel.game import MAIN
from synth.kernel.games.mulligan.setting import Card, Case, Setting

COLOUR_NAMES = {"R": "Red", "B": "Black"}
_PUZZLE = "puzzling.stackexchange.com/questions/73445"
_CASINO = "IBM Ponder This, September 2013"


def summary(setting: Setting) -> str:
    rounds = f"{counted(setting.rounds, 'round')} of Red or Black"
    if not setting.has_pick:
        return f"{rounds}, with {counted(setting.told[0].mulligans, 'Mulligan')}."
    tiers = [f"{len(cases)} {tier}" for tier, cases in _tiers(setting.told, lambda case: case.tier)]
    return f"{rounds}, and {counted(len(setting.picks), 'card')} told as one of {listed(tiers, 'or')} cases."


def rules_in_words(setting: Setting) -> Document:
    steps = [
        f"Bob shows only the Master {'a card and ' * setting.has_guess}his plays for "
        f"{counted(setting.rounds, 'round')}, each Red (R) or Black (B)."
    ]
    if setting.has_pick:
        grants = _offers(setting.told, lambda case: f"granting {counted(case.mulligans, 'Mulligan')}")
        steps.append(
            f"The Master picks a card. Bob tells both of them a case of his choice that holds it: {grants}."
        )
    else:
        steps[0] += f" The team has {counted(setting.told[0].mulligans, 'Mulligan')}."
    steps.append(
        "In each round all three play at once, and then see the plays. Unless all three match, it is a "
        "miss and costs a Mulligan. A miss with none left loses."
    )
    if setting.has_guess:
        costs = _offers(
            setting.guesses,
            lambda case: f"paying {counted(case.cost, 'Mulligan') if case.cost else 'nothing'}",
        )
        steps.append(f"The Slave must name a case that holds Bob's card, and be able to pay for it: {costs}.")
    source = _PUZZLE if setting.has_pick or setting.has_guess else _CASINO
    opening = f"A Master and a Slave agree on a plan, and then play Bob without talking ({source})."
    if setting.name != MAIN:
        opening += f" The {setting.name} is a separate game, which they must win too."
    return [Paragraph(" ".join([opening, *_cards(setting)])), Items(steps, numbered=True)]


def _cards(setting: Setting) -> Iterable[str]:
    sides = [("Bob's cards", setting.bob_cards, setting.guesses)] * setting.has_guess
    sides += [("The Master's cards", setting.picks, setting.told)] * setting.has_pick
    decks = {whose: _deck(cards, cases) for whose, cards, cases in sides}
    if len(decks) > len(set(decks.values())):
        decks = {"The cards": decks["Bob's cards"]}
    return [f"{whose} are {deck}" for whose, deck in decks.items()]


def _deck(cards: Sequence[Card], cases: Sequence[Case]) -> str:
    sentences = [f"{listed(cards)}."]
    for tier, members in _tiers(cases, lambda case: case.tier):
        held = {case.name: [str(card) for card in cards if card in case.cards] for case in members}
        if all(each == [name.partition(":")[2]] for name, each in held.items()):
            sentences.append(f"Each is a {tier} case by itself, such as {members[0].name}.")
        else:
            contents = [f"{name} = {{{', '.join(each)}}}" for name, each in held.items()]
            sentences.append(f"The {tier} cases are {listed(contents)}.")
    return " ".join(sentences)


def _offers(cases: Sequence[Case], terms: Callable[[Case], str]) -> str:
    return ", or ".join(offer for offer, _ in _tiers(cases, lambda case: f"a {case.tier} one, {terms(case)}"))


def _tiers(cases: Sequence[Case], key: Callable[[Case], str]) -> list[tuple[str, list[Case]]]:
    return [(name, list(members)) for name, members in groupby(cases, key)]
