"""What else a person may have meant by the numbers in a matrix: margins, numbering, or pairs of payoffs."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from statistics import mean
from typing import Any, NamedTuple, TypeAlias

from synth.kernel.analyses.matrix import Payoffs
from synth.kernel.errors import abridge

Line: TypeAlias = Sequence[Fraction]

_CORNER = re.compile(r".*\\.*|moves?|strateg(y|ies)|actions?|players?|payoffs?|index|id|unnamed: 0", re.I)
_SUMMARY = re.compile(
    r"((grand|row|col|column)\W*)?(total|sum|(min|max)(imum|ima)?|m(axi?min|ini?max)|average|avg|mean|mix"
    r"|prob(abilit(y|ies))?|expected( value| payoff)?|value|security level)s?\W*",
    re.I,
)
_PAIR = re.compile(r"(0|-?[1-9]\d*),(0|[1-9]\d{0,2})")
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


def layout_doubts(
    payoffs: Payoffs, rows: Sequence[str], columns: Sequence[str], headed: bool
) -> Iterator[Doubt]:
    """`rows` and `columns` are the labels, if any. `headed` says that those of the columns are no title."""
    across, down = payoffs, list(zip(*payoffs, strict=True))
    both = not rows and not columns and counts(across[0][1:]) and counts(down[0][1:])
    top = not headed and len(across) > 2 and len(down) > 1 and _heads(across[0], rows, both)
    left = not rows and len(down) > 2 and len(across) > 1 and _heads(down[0], columns, both)
    ask = "may be labels or payoffs. Say which sides have labels with --labels none, rows, columns or both."
    given = [["none", "columns"], ["rows", "both"]][bool(rows)][bool(columns)]
    if top and columns:
        title = f"If the row above is a title, start it with #. If not, confirm with --labels {given}."
        yield Doubt(f"The first row ({abridge(across[0])}) may be labels or payoffs. {title}", rows=[0])
    elif top:
        yield Doubt(f"The first row ({abridge(across[0])}) {ask}", rows=[0])
    if left:
        yield Doubt(f"The first column ({abridge(down[0])}) {ask}", columns=[0])
    ask = f"Delete it, or if it is a move, confirm that with --labels {given}."
    for side, lines, labels, skip in (
        ("row", across, rows, (top, left)),
        ("column", down, columns, (left, top)),
    ):
        for label in filter(_SUMMARY.fullmatch, labels[-1:]):
            yield Doubt(f"The {side} {label!r:.60} looks like a summary. {ask}")
            break
        else:
            found = {
                at: "figures on the other moves" for at, it in enumerate(labels) if _SUMMARY.fullmatch(it)
            }
            for first, start in {(0, 0), skip}:
                found |= {first + at: kind for at, kind in _margins([it[start:] for it in lines[first:]])}
            for at, kind in found.items():
                if not labels or not _in_series(labels[at], labels[at - 1 if at else 1]):
                    name = (
                        f"The {side} {labels[at]!r:.60}"
                        if labels
                        else f"{side.title()} {at + 1} of the matrix"
                    )
                    place = ([at], []) if side == "row" else ([], [at])
                    yield Doubt(f"{name} may be a margin of {kind}. {ask}", *place)
    sums = {one + other for row in across for one, other in zip(row[::2], row[1::2], strict=False)}
    if not columns and len(across) > 1 and len(down) in range(4, len(down) + 1, 2) and len(sums) == 1:
        yield Doubt(
            f"Every two cells sum to {sums.pop()}, so they may be pairs of payoffs. Give the row player's "
            f"alone, or confirm that each is a payoff with --labels {given}.",
            columns=range(1, len(down), 2),
        )


def pair_doubts(cells: Sequence[Sequence[str]], spaced: bool) -> Iterator[Doubt]:
    """Textbooks write a payoff for each player, as in 5,0, which is also a decimal."""
    if spaced and not any("," in row[0] + row[-1] for row in cells):
        # As in `3 3,0 5`, where a comma parts the pairs.
        cells = [row[1:-1] for row in cells]
    every = [cell for row in cells for cell in row]
    ask = "Give the row player's alone, or confirm that it is one number with --decimal"
    if cells[1:] and all(map(_PAIR.fullmatch, every)) and any(not cell.startswith("0,") for cell in every):
        yield Doubt(f"{every[0]} may be a pair of payoffs. {ask} comma.")
    # Nobody writes a fraction so.
    odd = [cell for cell in every if re.fullmatch(r"-?(\d+)/(1|\1)", cell)]
    if odd and all("/" in cell for cell in every):
        yield Doubt(f"{odd[0]} may be a pair of payoffs. {ask} point.")


def _heads(line: Line, labels: Sequence[str], after_corner: bool) -> bool:
    return after_corner or counts(line) or bool(labels and _CORNER.fullmatch(labels[0]))


def _margins(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """The lines at an end that sum up the others, which must leave a game of at least 2×2."""
    if len(lines) < 3 or len(lines[0]) < 2:
        return
    if _are_probabilities(lines[0]) and not _are_probabilities(lines[1]):
        yield 0, "probabilities"
    for moves in range(max(2, len(lines) - 2), len(lines)):
        if all(kinds := [_summary(line, lines[:moves]) for line in lines[moves:]]):
            yield from enumerate(kinds, moves)
    # Where two margins meet, the corner may hold anything.
    inner = [line[:-1] for line in lines[:-1]]
    other = [line[-1] for line in lines[:-1]]
    if (
        len(inner[0]) > 1
        and (kind := _summary(lines[-1][:-1], inner))
        and _summary(other, [*zip(*inner, strict=True)])
    ):
        yield len(lines) - 1, kind


def _summary(line: Line, others: Sequence[Line]) -> str:
    if _are_probabilities(line) and not all(map(_are_probabilities, others)):
        return "probabilities"
    for kind, summarise in _SUMMARIES.items():
        exact = map(summarise, zip(*others, strict=True))
        if all(
            cell in (it, round(it, 2), round(it, 3)) or 0 < abs(cell - it) * 10**9 < 1
            for cell, it in zip(line, exact, strict=True)
        ):
            return kind
    return ""


def _are_probabilities(line: Line) -> bool:
    return min(line) >= 0 and max(line) < 1 and 0.98 <= sum(line) <= 1.02


def _in_series(label: str, neighbour: str) -> bool:
    """Such as C after B, or `plan 3` after `plan 2`. But p and q often head probabilities."""
    return bool(re.fullmatch(r"(?![pq])[a-z]|\d+", label, re.I)) or (
        label.rstrip("0123456789") == neighbour.rstrip("0123456789")
    )
