"""From CaDiCaL's binary LRAT trace to a text proof with only the lemmas that the contradiction needs.

Numbers stay encoded for as long as they can, since decoding each occurrence would take most of the time.
"""

import re
from collections import Counter
from functools import cache
from itertools import count, islice

# Seven bits to a byte, and the last byte lacks the eighth.
_NUMBER = re.compile(rb"[\x80-\xff]*[\x00-\x7f]")


def trimmed(trace: bytes, originals: int) -> str | None:
    """None if the trace is not whole."""
    try:
        return _needed(_lemmas(trace), originals)
    except (LookupError, StopIteration):
        return None


def active_variables(trace: bytes) -> list[int]:
    """Those in the most lemmas come first."""
    # A list of hints may start with the letter too, which only adds a little noise.
    lemmas = (entry for entry in trace.split(b"\0") if entry.startswith(b"a"))
    counts: Counter[int] = Counter()
    for literal, times in Counter(x for lemma in lemmas for x in _NUMBER.findall(lemma)[2:]).items():
        counts[abs(_decoded(literal))] += times
    return [variable for variable, _ in counts.most_common()]


def _needed(lemmas: dict[bytes, tuple[bytes, bytes]], originals: int) -> str:
    needed = {next(name for name, (literals, _) in lemmas.items() if not literals)}
    cited = {}
    for name in filter(needed.__contains__, reversed(lemmas)):
        cited[name] = hints = _NUMBER.findall(lemmas[name][1])
        needed.update(hints)
    order = list(reversed(cited))

    # CaDiCaL numbers the clauses as they come, between lemmas that it derives while reading them.
    derived = set(map(_decoded, lemmas))
    inputs = dict(zip(islice((name for name in count(1) if name not in derived), originals), count(1)))
    renamed = {name: str(inputs[_decoded(name)]) for name in needed - lemmas.keys()}
    renamed |= {name: str(number) for number, name in enumerate(order, originals + 1)}
    spelled = cache(lambda literal: str(_decoded(literal)))
    return "".join(
        " ".join(
            [
                renamed[name],
                *map(spelled, _NUMBER.findall(lemmas[name][0])),
                "0",
                *map(renamed.__getitem__, cited.pop(name)),
                "0\n",
            ]
        )
        for name in order
    )


def _lemmas(trace: bytes) -> dict[bytes, tuple[bytes, bytes]]:
    """Each lemma's literals and hints, by its name. No number holds a zero byte, so lists end at one."""
    lemmas = {}
    lists = iter(trace.split(b"\0")[:-1])
    for entry in lists:
        if entry.startswith(b"a"):
            end = 1
            while entry[end] & 0x80:
                end += 1
            lemmas[entry[1 : end + 1]] = entry[end + 1 :], next(lists)
    return lemmas


def _decoded(number: bytes) -> int:
    """Low bits come first, and the lowest is the sign."""
    value = 0
    for byte in reversed(number):
        value = value << 7 | byte & 0x7F
    return -(value >> 1) if value & 1 else value >> 1
