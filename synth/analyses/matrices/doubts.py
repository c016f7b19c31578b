"""What else a person may have meant by a rectangle of numbers: labels, margins, or two cells for one."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from statistics import mean
from typing import Any, NamedTuple, TypeAlias

from synth.analyses.matrices.numbers import is_mistyped, readings
from synth.kernel.analyses.matrix import Payoffs
from synth.kernel.errors import abridge

Line: TypeAlias = Sequence[Fraction]

ASK = "Say which sides have labels with --labels none, rows, columns or both."
_DELETE = "Delete it, or if it is a move, say which sides have labels with --labels."
_FAULTY = re.compile(r"(?i)\d|[#?/]|^(nan?|inf)$")
_CORNER = re.compile(r"(?i).*\\.*|moves?|strateg(y|ies)|actions?|players?|payoffs?|index|id|unnamed: 0|game")
NO_MOVE = re.compile(
    r"(?i)((grand|row|col|column)\W*)?(total|sum|(min|max)(imum|ima)?|m(axi?min|ini?max)|average|avg|mean|mix"
    r"|prob(abilit(y|ies))?|expected( value| payoff)?|value|security level|exercise|problem|page)s?\W*"
)
# Labels such as A and B, or `plan 2` and `plan 3`, differ only in this. But p and q often head probabilities.
_SERIAL = re.compile(r"(?i)^((?![pq])[a-z]|left|middle|cent(re|er)|right|top|bottom|up|down)$|\d+$")
_SUMMARIES: dict[str, Callable[..., Any]] = {"minima": min, "maxima": max, "totals": sum, "means": mean}


class Doubt(NamedTuple):
    """If these `rows` or `columns` are all that is in doubt, an answer that uses none of them is safe."""

    question: str
    rows: Sequence[int] = ()
    columns: Sequence[int] = ()


def counts(cells: Sequence[object]) -> bool:
    """Whether they run 0, 1, … or 1, 2, …, or are years in a row."""
    texts = [str(cell).removesuffix(".") for cell in cells]
    starts = (0, 1, *range(1900, 2100))
    return len(texts) > 1 and any(texts == [str(at + n) for n in range(len(texts))] for at in starts)


def cell_doubts(rows: Sequence[str], cells: list[list[str]], delimiter: str, text: str) -> Iterator[Doubt]:
    """Rows that are commented out, pairs of payoffs such as 5,0, and numbers cut in two such as 1,000."""
    numbered = all(label.startswith("#") for label in rows)
    for label in rows:
        if re.match(r"#|%|//|--|;", label) and not (numbered and label[1:].isalnum()):
            ask = "Delete it, or if it is a move, start its label with a letter."
            yield Doubt(f"The row {label!r:.60} may be a move, or commented out. {ask}")
    # In `3 3,0 5`, a comma parts the pairs.
    trim = int(delimiter == " " and not any("," in row[0] + row[-1] for row in cells))
    every = [cell for row in cells for cell in row[trim : len(row) - trim]]
    joined, ask = f" {' '.join(every)} ", "Give the row player's alone, or confirm one number with --decimal"
    if (
        cells[1:]
        and re.fullmatch(r"( (0|-?[1-9]\d*),(0|[1-9]\d{0,2}))+ ", joined)
        and re.search(" [^0]", joined)
    ):
        yield Doubt(f"{every[0]} may be a pair of payoffs. {ask} comma.")
    # Nobody writes a fraction so.
    if (odd := re.search(r" -?(\d+)/(1|\1) ", joined)) and all("/" in it for row in cells for it in row):
        yield Doubt(f"{odd[0].strip()} may be a pair of payoffs. {ask} point.")
    bracketed = len(re.findall(r"(?m)^[^#\n]*[\])}][ ,;\t]*[\[({]", text))
    if cells and not delimiter and bracketed > 1 and len(cells[0]) == 2 and len(cells) % bracketed == 0:
        yield Doubt("The brackets may hold pairs of payoffs. If they are rows, put each on its own line.")
    thousands = cells[1:] and all(re.fullmatch(r"(-?\d\d?,\d{3},){2,}", ",".join(row) + ",") for row in cells)
    if delimiter == "," and every and (thousands or re.search(r" 0\d+ ", joined)):
        ask = "Write such numbers without commas, or confirm that commas part the cells with --decimal point."
        yield Doubt(f"A comma may stand inside a number, as in 1,000. {ask}")


def layout_doubts(
    payoffs: Payoffs, rows: Sequence[str], header: Sequence[str], sure: bool
) -> Iterator[Doubt]:
    """`rows` and `header` hold the labels, if any. `sure` says that the header is no title."""
    across, down = payoffs, list(zip(*payoffs, strict=True))
    height, width, columns = len(across), len(down), header[-len(down) :]
    for odd in filter(is_mistyped, [] if rows and columns else [*rows, *columns]):
        yield Doubt(f"{odd!r:.60} may be a label, or a payoff that is no plain number. {ASK}")
    if rows and columns and all(map(readings, rows)):
        stakes = _rises([min(readings(it).values()) for it in rows]) and not _FAULTY.search(header[0])
        if width == 1 or (list(rows) == columns and not stakes):
            yield Doubt(f"The labels may be payoffs under a title, or a row may lack a payoff. {ASK}")
    sums = {one + other for row in across for one, other in zip(row[::2], row[1::2], strict=False)}
    if not columns and height > 1 and width > 2 and width % 2 == 0 and len(sums) == 1:
        yield Doubt(
            f"Every two cells have one sum, and may be pairs of payoffs. {ASK}", [], range(1, width, 2)
        )
    if width == 3 and len({*down[0]}) * len({*down[1]}) == len({row[:2] for row in across}) == height > 3:
        yield Doubt(f"Each line may give a row, a column and a payoff. Lay those out as a matrix. {ASK}")

    upper, side, bare = across[0][1:], down[0][1:], not rows and not columns
    framed = bare and _rises(upper) and _rises(side) and (upper == side or not across[0][0])
    size = bare and list(across[0]) == [height - 1, width]
    top = height > 2 and not sure and (framed or size or _heads(across[0], rows, _rises(across[0])))
    left = width > 2 and not rows and (framed or _heads(down[0], columns, _rises(sorted(down[0]))))
    if top := top and width > 1:
        title = " If the row above is a title, start it with #." * bool(columns)
        yield Doubt(f"The first row ({abridge(across[0])}) may be a heading or payoffs. {ASK}{title}", [0])
    if left := left and height > 1:
        yield Doubt(f"The first column ({abridge(down[0])}) may be labels or payoffs. {ASK}", [], [0])
    margins = _margins(across, down, top, left)
    for axis, (kind, labels) in enumerate([("row", rows), ("column", columns)]):
        for at in range((height, width)[axis]):
            name = f"The {kind} {labels[at]!r:.60}" if labels else f"{kind.title()} {at + 1} of the matrix"
            place = ([], [at]) if axis else ([at], [])
            if labels and NO_MOVE.fullmatch(labels[at]):
                yield Doubt(f"{name} looks like a summary or a remark. {_DELETE}", *place)
            elif (axis, at) in margins and (not labels or _differ(labels[at], labels[at - 1 if at else 1])):
                yield Doubt(f"{name} may be a margin of {margins[axis, at]}. {_DELETE}", *place)


def _heads(line: Line, labels: Sequence[str], like_stakes: bool) -> bool:
    """Whether the first line may name the other player's moves, so that its own label is the corner."""
    corner = labels[1:] and (_CORNER.fullmatch(labels[0]) or (like_stakes and _differ(*labels[:2])))
    return counts(line) or bool(corner)


def _rises(line: Line) -> bool:
    """As stakes, prices and other numbers that name moves do."""
    return len(line) > 1 and line[0] >= 0 and all(one < other for one, other in pairwise(line))


def _differ(label: str, other: str) -> bool:
    return _SERIAL.sub("", label) != _SERIAL.sub("", other)


def _margins(across: Payoffs, down: Payoffs, top: bool, left: bool) -> dict[tuple[int, int], str]:
    """By axis and place, the lines that sum up a game of at least 2×2 which they frame."""
    found: dict[tuple[int, int], str] = {}
    ends = ((len(it), len(it) - 1, len(it) - 2) for it in (across, down))
    for first, start, last, stop in product({0, top}, {0, left}, *ends):
        if last - first > 1 < stop - start:
            game = [row[start:stop] for row in across[first:last]]
            kinds = {
                (0, r): _summary(across[r][start:stop], [*zip(*game, strict=True)])
                for r in range(last, len(across))
            }
            kinds |= {(1, c): _summary(down[c][first:last], game) for c in range(stop, len(down))}
            found |= kinds if all(kinds.values()) else {}
    for axis, lines in enumerate((across, down)):
        if len(lines) > 2 and _are_probabilities(lines[0]) and not _are_probabilities(lines[1]):
            found[axis, 0] = "probabilities"
    return found


def _summary(margin: Line, lines: Sequence[Line]) -> str:
    """What `margin` tells of each of the `lines` that cross it, perhaps rounded."""
    if _are_probabilities(margin) and not all(map(_are_probabilities, zip(*lines, strict=True))):
        return "probabilities"
    for kind, summarise in _SUMMARIES.items():
        pairs = zip(margin, map(summarise, lines), strict=True)
        if all(cell in (round(it, 2), round(it, 3)) or abs(cell - it) * 10**9 < 1 for cell, it in pairs):
            return kind
    return ""


def _are_probabilities(line: Line) -> bool:
    return min(line) >= 0 and max(line) < 1 and 0.98 <= sum(line) <= 1.02
