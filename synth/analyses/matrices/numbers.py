"""Exact numbers as people type them: 3/4, 75%, -1., 2.0e+00, 0,75, −1½, 1 250."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

from synth.formats.text import Row
from synth.kernel.analyses.matrix import Payoffs
from synth.kernel.errors import InputError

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
    r"[^\w#]*(?:[\d¼-¾⅐-⅞∞π](?!.*(?:[^\W\d]{2}|:)).*|(?:nan|inf(?:inity)?|pi)\W*)"
    r"|=.+|.*(?:\b(?:sqrt|exp|log\d*|ln|sin|cos|tan|frac)[({]|\w[*^]+[\w(]|\bpi/).*",
    re.IGNORECASE,
)


class MarkInDoubt(InputError):
    """A cell is one number under a decimal point, and another under a comma."""


def is_mistyped(text: str) -> bool:
    """Whether it is a formula, or no number though it starts like one: 1O, 3* or nan, but not 1st."""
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


def read_payoffs(rows: list[Row], mark: Mark | None, delimiter: str) -> Payoffs:
    """With no decimal `mark` given, it is the one that the cells show, if they do."""
    every = [cell for _, cells in rows for cell in cells]
    shown = {each for marks in map(readings, every) if len(marks) == 1 for each in marks}
    if not shown and delimiter != ";" and "," not in "".join(every):
        shown = {"point"}
    mark = mark or (shown.pop() if len(shown) == 1 else None)
    return tuple(tuple(_payoff(f"row {number}", cell, mark) for cell in cells) for number, cells in rows)


def _payoff(place: str, cell: str, mark: Mark | None) -> Fraction:
    if mark in (found := readings(cell)):
        return found[mark]
    if not found:
        problem = f"{cell!r:.60} is no number" if cell else "a payoff is missing"
        ask = "Keep at most one row and one column of labels. Each other cell holds one payoff"
        raise InputError(f"{place}: {problem}. {ask}, such as -2, 0.5 or 1/3.")
    if mark:
        raise InputError(f"{place}: {cell} is no number with a decimal {mark}.")
    small, *large = sorted(set(found.values()), key=abs)
    if large:
        ask = "Say which with --decimal point or --decimal comma."
        raise MarkInDoubt(f"{place}: {cell} may be {float(small)} or {large[0]}. {ask}")
    return small
