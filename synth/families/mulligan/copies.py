"""A deck made of equal copies is won by winning one: the Master answers Bob within the copy that he chose."""

from collections import defaultdict
from dataclasses import replace
from math import gcd
from typing import TypeAlias

from synth.kernel.games.mulligan.moves import Moves
from synth.kernel.games.mulligan.setting import Card, Case, Setting
from synth.solvers.drawing import Drawing

# Where the first copy's cards, and its cases' names, lie in another copy.
Embedding: TypeAlias = tuple[dict[Card, Card], dict[str, str]]
_Component: TypeAlias = tuple[list[Card], list[Case]]


def likely_copies(setting: Setting) -> list[int]:
    """The numbers of copies into which the deck may divide, greatest first."""
    if not (setting.has_pick and setting.has_guess):
        return []
    most = gcd(*map(len, _similar_components(setting)))
    return [copies for copies in range(most, 1, -1) if most % copies == 0]


def one_copy(setting: Setting, copies: int) -> tuple[Setting, list[Embedding]] | None:
    """None if components that look alike turn out to differ."""
    embeddings: list[Embedding] = [({}, {}) for _ in range(copies)]
    for similar in _similar_components(setting):
        each = len(similar) // copies
        for position, target in enumerate(similar):
            cards, cases = similar[position % each]
            images = _graph((cards, cases)).isomorphism(_graph(target))
            if images is None:
                return None
            card_images, case_images = embeddings[position // each]
            card_images.update(zip(cards, (target[0][at] for at in images[: len(cards)]), strict=True))
            names = (target[1][at - len(cards)].name for at in images[len(cards) :])
            case_images.update(zip((case.name for case in cases), names, strict=True))
    kept_cards = tuple(embeddings[0][0])
    kept = tuple(case for case in setting.told if case.name in embeddings[0][1])
    return replace(setting, picks=kept_cards, bob_cards=kept_cards, told=kept, guesses=kept), embeddings


def repeat(moves: Moves, embeddings: list[Embedding]) -> Moves:
    whole = Moves()
    for cards, cases in embeddings:
        for (card, bob), pick in moves.master_card.items():
            whole.master_card[cards[card], bob] = cards[pick]
        for (card, bob, told), plays in moves.master_plays.items():
            whole.master_plays[cards[card], bob, cases[told]] = plays
        for (told, bob, master), play in moves.slave_play.items():
            whole.slave_play[cases[told], bob, master] = play
        for (told, bob, master), guess in moves.slave_guess.items():
            whole.slave_guess[cases[told], bob, master] = cases[guess]
    return whole


def _similar_components(setting: Setting) -> list[list[_Component]]:
    """The sets of cards that cases link together, grouped by the tiers and sizes of their cases."""
    linked = {card: frozenset([card]) for card in setting.picks}
    for case in setting.told:
        merged = frozenset().union(*{linked[card] for card in case.cards})
        linked.update(dict.fromkeys(merged, merged))
    similar = defaultdict(list)
    for members in dict.fromkeys(linked.values()):
        cases = [case for case in setting.told if case.cards <= members]
        shape = len(members), *sorted((case.tier, len(case.cards)) for case in cases)
        similar[shape].append(([card for card in setting.picks if card in members], cases))
    return list(similar.values())


def _graph(component: _Component) -> Drawing:
    cards, cases = component
    drawing = Drawing([None] * len(cards))
    for case in cases:
        drawing.vertex(case.tier, *(at for at, card in enumerate(cards) if card in case.cards))
    return drawing
