"""How many bits a turn of Mysterium can carry, by the Blahut–Arimoto algorithm.

The medium always sees how many cards were passed. So each number of cards is a channel of its own, and
2**capacity is the sum of their 2**capacity.
"""

from collections.abc import Sequence
from math import ceil, comb, floor, log2
from pathlib import Path

import numpy as np

from synth.analyses.capacity.channel import SILENT, Channel, Floats, cells_to_count, passing
from synth.analyses.evidence import Stored, table_file
from synth.analyses.records import PLACES, Capacity, CapacityAnswer
from synth.kernel.errors import InputError, Rejected, TooLarge, Undecided

MAX_DECK, MAX_HAND, MAX_CELLS = 100_000, 12, 150_000_000
# The bounds close to within GAP. ROUNDING is far more than floating point can cost them.
GAP, ROUNDING = 1e-7, 1e-9
MAX_STEPS = 100_000
SOURCE_CONFUSION = 0.25


def capacities(deck: int, hand: int) -> CapacityAnswer:
    _require_countable(deck, hand)
    bounds: dict[str, list[tuple[float, float]]] = {"guess": [], "cards": []}
    confusion = []
    for passed in range(1, hand + 1):
        cards, guess, wrong = passing(deck, hand, passed)
        bounds["guess"].append(blahut_arimoto(guess))
        bounds["cards"].append(blahut_arimoto(cards))
        confusion.append(wrong)
    if hand == 2:
        one_card = Channel(np.where(np.eye(2), 1 - SOURCE_CONFUSION, SOURCE_CONFUSION))
        bounds = {"rounded": [blahut_arimoto(one_card), blahut_arimoto(SILENT)], **bounds}
    models = tuple(_combined(model, each) for model, each in bounds.items())
    header = ("model", "lower", "upper", *(f"pass_{count + 1}" for count in range(hand)))
    files = {"capacity.csv": table_file([header, *((m.model, m.lower, m.upper, *m.passes) for m in models)])}
    return CapacityAnswer(deck=deck, hand=hand, models=models, confusion=tuple(confusion), files=files)


def confirm(game: object, stored: Stored) -> CapacityAnswer:
    deck, hand = stored.record.get("deck"), stored.record.get("hand")
    if not isinstance(game, str | Path) or Path(game).stem != "mysterium":
        raise Rejected(f"{stored.folder} holds a capacity of Mysterium. Give mysterium as the game.")
    if type(deck) is not int or type(hand) is not int or not 1 <= hand <= deck:
        raise Rejected(f"{stored.folder} does not say which deck and hand it is about.")
    return capacities(deck, hand)


def _require_countable(deck: int, hand: int) -> None:
    if not 1 <= hand <= deck:
        raise InputError(f"A hand needs at least 1 card and at most the whole deck, not {hand} of {deck}.")
    if deck > MAX_DECK:
        raise TooLarge(f"A deck may have at most {MAX_DECK:,} cards.")
    for size in range(2, hand + 1):
        cells = sum(cells_to_count(deck, size, passed) for passed in range(1, size))
        if size > MAX_HAND or cells > MAX_CELLS or comb(deck, size) << size >= 1 << 63:
            raise TooLarge(
                f"A hand of {hand} is too large to count exactly. With {deck:,} cards the most is {size - 1}."
            )


def blahut_arimoto(channel: Channel) -> tuple[float, float]:
    """Bounds that hold for any shares of the families, however they were found.

    Below: the information that they carry. Above: the furthest that any message's output diverges from their
    output, which no other shares can beat. Steps lengthen while they gain; a step of 1 always does.
    """
    rows = channel.transitions
    own = channel.within + (rows * _log(rows)).sum(axis=1)
    shares, step = np.full(len(rows), 1 / len(rows)), 1.0
    gains = own - rows @ _log(shares @ rows)
    for _ in range(MAX_STEPS):
        if gains.max() - shares @ gains <= GAP:
            return float(shares @ gains), float(gains.max())
        trial = np.maximum(shares * np.exp2(step * (gains - gains.max())), 1e-30)
        trial /= trial.sum()
        trial_gains = own - rows @ _log(trial @ rows)
        if step == 1 or trial @ trial_gains > shares @ gains:
            shares, gains, step = trial, trial_gains, step * 1.5
        else:
            step = 1
    raise Undecided(f"The bounds on the capacity did not meet: {shares @ gains} and {gains.max()}.")


def _combined(model: str, bounds: Sequence[tuple[float, float]]) -> Capacity:
    lowers, uppers = np.exp2(bounds).T
    passes, scale = lowers / lowers.sum(), 10**PLACES
    return Capacity(
        model,
        max(0, floor((log2(lowers.sum()) - ROUNDING) * scale)) / scale,
        ceil((log2(uppers.sum()) + ROUNDING) * scale) / scale,
        tuple(round(float(share), PLACES) for share in passes),
        round(abs(float(passes @ _log(passes))), PLACES),
    )


def _log(shares: Floats) -> Floats:
    return np.log2(np.maximum(shares, 1e-300))
