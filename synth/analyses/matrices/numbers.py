"""Exact numbers as people type them: 3/4, 75%, -1., 2.0e+00, 0,75, −1½, 1 250."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

Mark: TypeAlias = Literal["point", "comma"]

MAX_LENGTH = 400
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-") | dict.fromkeys("\u00a0\u202f\u2009", " ") | {"⁄": "/", "’": "'"}
) | dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_SIGNED = re.compile(r"'?(?:[$€£¥] ?)?([+-]?) ?[$€£¥]? ?(.+?) ?([%$€£¥]?)")
_FRACTION = re.compile(r"(?:(\d+) +)?(\d+) ?/ ?(\d+)")
_MARKS: dict[Mark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
_DECIMAL: dict[Mark, re.Pattern[str]] = {
    mark: re.compile(
        rf"(?=\{point}?\d)(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{thousands} '])\d{{3}}(?:(?P=gap)\d{{3}})*)"
        rf"(?:\{point}(?P<part>\d{'*' if point == '.' else '+'}))?(?:[eE](?P<power>[+-]?\d{{1,3}}))?"
    )
    for mark, (point, thousands) in _MARKS.items()
}
_NUMBERISH = re.compile(
    r"[^\w#]*(?:[\d¼-¾⅐-⅞∞](?!.*(?:[^\W\d]{2}|:)).*|(?:nan|inf(?:inity)?)\W*)", re.IGNORECASE
)


def is_mistyped(text: str) -> bool:
    """Whether it is no number, though it starts like one and holds no word: 1O, 3* or nan, but not 1st."""
    return bool(_NUMBERISH.fullmatch(text)) and not readings(text)


@lru_cache(1 << 16)
def readings(text: str) -> dict[Mark, Fraction]:
    """The number under each decimal mark that fits. Empty if the text is no number."""
    text = _VULGAR.sub(lambda found: " " + unicodedata.normalize("NFKC", found[0]), text)
    text = text.translate(_PLAIN).strip()
    if text.startswith("(") and text.endswith(")") and "," not in text:
        # An accountant's minus. With a comma it may as well be a pair of payoffs.
        text = "-" + text[1:-1]
    signed = _SIGNED.fullmatch(text) if len(text) <= MAX_LENGTH else None
    if not signed:
        return {}
    sign, digits, unit = signed.groups()
    scale = Fraction(-1 if sign == "-" else 1, 100 if unit == "%" else 1)
    if fraction := _FRACTION.fullmatch(digits):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        return dict.fromkeys(_DECIMAL, scale * (whole + Fraction(above, below))) if below else {}
    return {
        mark: scale * _decimal(found)
        for mark, pattern in _DECIMAL.items()
        if (found := pattern.fullmatch(digits))
    }


def _decimal(found: re.Match[str]) -> Fraction:
    part = found["part"] or ""
    digits = int(re.sub(r"\D", "", found["whole"]) + part)
    return digits * Fraction(10) ** (int(found["power"] or 0) - len(part))
