"""How a value is spelt in a table's cell. No two are spelt alike.

A value's cell is also its identity throughout the program, because Python finds `1 == True`.
"""

import re
from functools import lru_cache
from typing import Any, TypeAlias

Value: TypeAlias = int | str | bool | tuple["Value", ...] | frozenset["Value"] | None
Cell: TypeAlias = str

LITERAL_OPENERS = ("'", '"', "(", "{", "[", "set(", "frozenset(")
_MISTAKABLE = re.compile(
    r"[=+\-@].*|.*[*?].*|true|false|none|(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE
)


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that it is. Anything else is left alone."""
    return (
        value.item() if type(value).__module__ == "numpy" and getattr(value, "shape", None) == () else value
    )


def encode(value: object) -> Cell:
    """Raises TypeError for anything that is no `Value`."""
    value = plain(value)
    return _encode_string(value) if type(value) is str else _literal(value)


@lru_cache(maxsize=1 << 16)
def _encode_string(text: str) -> Cell:
    plain = (
        text.isprintable()
        and text == text.strip()
        and not text.startswith(LITERAL_OPENERS)
        and not _MISTAKABLE.fullmatch(text)
    )
    return text if plain else repr(text)


def _literal(value: object) -> str:
    if value is None or type(value) in (int, bool, str):
        return repr(value)
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(map(_literal, sorted(value, key=order)))}}}" if value else "set()"
    if (number := plain(value)) is not value:
        return _literal(number)
    raise TypeError(f"{value!r:.60} is of type {type(value).__name__}")


def order(value: object) -> tuple[int, Any]:
    """A sort key under which any two values compare."""
    if type(value) is int:
        return 2, value
    if isinstance(value, bool):
        return 1, value
    if isinstance(value, int):
        return 2, value
    if isinstance(value, str):
        return 3, value
    if isinstance(value, tuple):
        return 4, tuple(map(order, value))
    if isinstance(value, frozenset):
        return 5, tuple(sorted(map(order, value)))
    return (0, 0) if (number := plain(value)) is value else order(number)
