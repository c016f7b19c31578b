"""The account of Mysterium's capacity."""

from dataclasses import asdict
from math import comb

from synth.analyses.account import Account, aligned, table_file
from synth.analyses.capacity.bounds import PLACES, capacities

MODELS = {
    "rounded": "A single card is taken for the other one 25% of the time, whatever the deck.",
    "guess": "The medium keeps only the likeliest positions of the cards in the hand.",
    "cards": "The medium keeps the numbers on the cards, and so loses nothing.",
}


def capacity_account(deck: int, hand: int) -> Account:
    found = capacities(deck, hand)
    counts = range(1, hand + 1)
    meanings = dict(MODELS)
    if hand == 2:
        hands = comb(deck, 2)
        mistaken = float(found.confusion[0] * hands)
        meanings["guess"] += f" A single card is mistaken {mistaken:.12g}/{hands} of the time."
    rows = [
        (
            each.model,
            f"{each.lower:.3f}",
            f"{each.lower:.{PLACES}f} to {each.upper:.{PLACES}f}",
            *(f"{share:.1%}" for share in each.passes),
        )
        for each in found.models
    ]
    lines = [
        f"Bits a turn with a hand of {hand} from {deck:,} cards, and how often to pass each number of cards:",
        *aligned([("model", "bits", "bounds", *(f"pass {count}" for count in counts)), *rows]),
        "In each model the ghost sorts the hand and picks positions, without regard to the cards in them.",
        *aligned([(each.model, meanings[each.model]) for each in found.models]),
    ]
    content = {
        "deck": deck,
        "hand": hand,
        "models": [asdict(each) for each in found.models],
        "confusion": [str(share) for share in found.confusion],
    }
    header = ("model", "lower", "upper", *(f"pass_{count}" for count in counts))
    table = table_file(
        [header, *((each.model, each.lower, each.upper, *each.passes) for each in found.models)]
    )
    return Account(content, lines, {"capacity.csv": table})
