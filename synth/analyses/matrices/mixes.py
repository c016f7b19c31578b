"""Reading a mix of moves from the command line: `1/2,1/2`, `0,4; 0,6` or `rock=40%, paper=60%`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from synth.analyses.matrices.numbers import readings
from synth.formats.spelling import loosen, suggest
from synth.kernel.analyses.matrix import Mix
from synth.kernel.errors import InputError, abridge, counted
from synth.prose.analyses import spoken

# A bare comma comes late, since it may be a decimal mark.
_SEPARATORS = (r";", r",\s+", r"\s+(?![\s%])", r",", r"(?<=%),")
_NAMED = re.compile(r"\s*([^=]+?)\s*=\s*([^=;]+?)\s*(?:(?:;|,(?!\d+(?:[%,;\s]|$))|\s+(?=[^\W\d]))\s*|$)")


def read_mix(text: str, moves: Sequence[str], source: str) -> Mix:
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1].strip()
    parts = _by_name(text, moves, source) if "=" in text else _in_order(text, moves, source)
    mix = tuple(_probability(part, source) for part in parts)
    if (total := sum(mix, Fraction())) != 1:
        raise InputError(
            f"{source}: the probabilities sum to {spoken(total)}, not to 1. "
            "Write them exactly, such as 1/3, 0.25 or 40%."
        )
    return mix


def _in_order(text: str, moves: Sequence[str], source: str) -> list[str]:
    splits = [parts for gap in _SEPARATORS if len(parts := re.split(gap, text)) == len(moves)]
    if not splits:
        raise InputError(f"{source}: give {counted(len(moves), 'number')}, one for each of {abridge(moves)}.")
    return max(splits, key=lambda parts: sum(bool(readings(part)) for part in parts))


def _by_name(text: str, moves: Sequence[str], source: str) -> list[str]:
    given: dict[str, str] = {}
    at = 0
    while at < len(text):
        pair = _NAMED.match(text, at)
        if not pair:
            raise InputError(f"{source}: write each part as MOVE=PROBABILITY, not {text[at:]!r:.60}.")
        name, at = pair[1], pair.end()
        fitting = [name] if name in moves else [move for move in moves if loosen(move) == loosen(name)]
        if len(fitting) != 1:
            raise InputError(f"{source}: there is no move {name!r:.60}. {suggest(name, moves)}")
        if fitting[0] in given:
            raise InputError(f"{source}: {name} is given twice.")
        given[fitting[0]] = pair[2]
    return [given.get(move, "0") for move in moves]


def _probability(text: str, source: str) -> Fraction:
    found = readings(text).values()
    if not found or min(found) < 0:
        raise InputError(f"{source}: {text.strip()!r:.60} is no probability.")
    # No probability has thousands, so the smaller reading is the one meant.
    return min(found)
