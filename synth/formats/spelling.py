"""Forgiving how a name is spelt, and offering the nearest one."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from synth.kernel.errors import abridge


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists a few."""
    words = list(known)
    folded = {name.casefold(): name for name in words}
    if near := get_close_matches(word.casefold(), folded, n=1):
        return f"Did you mean {folded[near[0]]}?"
    return f"Choose from: {abridge(words)}." if words else "There are none to choose from."


def loosen(text: str) -> str:
    """What is left of a name once letter case, spaces and the composition of accents are forgiven."""
    return "".join(unicodedata.normalize("NFC", text).casefold().split())
