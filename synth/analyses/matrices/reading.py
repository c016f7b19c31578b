"""Reading a payoff matrix from a sheet's cells: which are labels, and what numbers the others hold."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal, TypeAlias

from synth.analyses.matrices.doubts import Doubt, counts, layout_doubts, pair_doubts
from synth.analyses.matrices.numbers import Mark, is_mistyped, readings
from synth.analyses.matrices.sheet import Sheet
from synth.kernel.analyses.matrix import Payoffs
from synth.kernel.errors import counted

Labels: TypeAlias = Literal["none", "rows", "columns", "both"]

_ASK = "Say which sides have labels with --labels none, rows, columns or both."


@dataclass(frozen=True)
class Matrix:
    """`payoffs` go to the row player. With `doubts`, a person may have meant another game."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    payoffs: Payoffs
    skipped: tuple[int, ...]
    doubts: tuple[Doubt, ...]


def read_matrix(path: Path, labels: Labels | None = None, decimal: Mark | None = None) -> Matrix:
    sheet = Sheet(path, labelled=labels in ("rows", "both"))
    above, body, layout = [*sheet.above], [*sheet.body], labels or _layout(sheet)
    header = None
    if layout in ("columns", "both"):
        header = above.pop() if sheet.header else body.pop(0)
    start = int(layout in ("rows", "both"))
    if not body or not (width := len(body[0][1]) - start):
        sheet.refuse(None, "there are no payoffs besides the labels.")
    for number, cells in above:
        if len(cells) == width + start > 2 and all(cells[1:]) and sheet.delimiter != " ":
            sheet.refuse(number, "this looks like the labels, but no payoffs follow. Start a title with #.")
    for number, cells in body:
        if len(cells) - start != width:
            sizes = f"This row has {counted(len(cells) - start, 'payoff')}, and row {body[0][0]} has {width}."
            sheet.refuse(number, f"the matrix is ragged. {sizes} Start a title or a remark with #.")
    if header and not (len(header[1]) == width + start or (len(header[1]) == width and header[1][0])):
        sheet.refuse(header[0], f"these labels do not fit the {counted(width, 'column')} of payoffs.")
    rows = _checked_labels(sheet, "row", [cells[0] for _, cells in body] * start)
    columns = _checked_labels(sheet, "column", header[1][-width:] if header else [])
    texts = [cells[start:] for _, cells in body]
    mark = decimal or _decimal_mark([cell for row in texts for cell in row], sheet.delimiter)
    payoffs = tuple(tuple(_payoff(sheet, n, cell, mark) for cell in cells[start:]) for n, cells in body)

    doubts = [*sheet.doubts, *_commented(rows)]
    if header and labels and not sheet.header and len(sheet.comments.get(header[0] - 1, ())) >= width > 1:
        ask = "If it holds the labels, remove the #. If not, delete it."
        doubts.append(Doubt(f"Row {header[0] - 1} may be a comment, or the labels. {ask}"))
    if not decimal:
        doubts += pair_doubts(texts, sheet.delimiter == " ")
    if not labels and not sheet.pasted:
        # Any title of the right number of words or cells passes for labels.
        headed = header and (not header[1][0] or (sheet.delimiter != " " and header[0] + 1 == body[0][0]))
        doubts += layout_doubts(payoffs, rows, columns, bool(headed) and "\\" not in body[0][1][0])
        if layout == "both" and width == 1 and readings(rows[0]):
            doubts.append(Doubt(f"The first column may be labels, or payoffs under a title. {_ASK}"))
        if layout != "both" and (odd := next(filter(is_mistyped, rows + columns), None)):
            doubts.append(Doubt(f"{odd!r:.60} may be a label or a mistyped number. {_ASK}"))
        if header and not sheet.header and rows == columns and not _may_be_stakes(*header[1]):
            doubts.append(Doubt(f"The first row and column may be labels, or lack a payoff. {_ASK}"))
        if (gap := sheet.gap(body)) and len(body) != width:
            ask = f"Delete the empty row or what follows it, or confirm one matrix with --labels {layout}."
            doubts.append(Doubt(f"Row {gap} follows a gap, and may be no part of the matrix. {ask}"))
    return Matrix(
        rows or tuple(f"row {at + 1}" for at in range(len(body))),
        columns or tuple(f"column {at + 1}" for at in range(width)),
        payoffs,
        tuple(number for number, _ in above + sheet.below),
        tuple(doubts),
    )


def _layout(sheet: Sheet) -> Labels:
    if sheet.pasted:
        return "none"
    (number, top), header = sheet.body[0], sheet.header
    side = [cells[0] for _, cells in sheet.body]
    named = [not readings(cell) for cell in side]
    if header and (all(named) or (not header[0] and len(header) == len(top))):
        return "both"
    if not header and named[0] and len(side) > 1:
        # With spaces between the cells, only a printed table has an empty corner.
        printed = sheet.delimiter == " " and not top[0]
        numbered = (counts(top[1:]) and counts(side[1:])) or (len(top) > 2 and top[1:] == side[1:])
        if numbered or printed or (all(named) and (not top[0] or "\\" in top[0])):
            return "both"
    if not header and not top[0]:
        sheet.refuse(number, f"the first cell is empty: a payoff is missing, or these are labels. {_ASK}")
    if any(named) and not all(named):
        number, cells = sheet.body[named.index(True)]
        problem = f"{cells[0]!r:.60} is no number, but other rows start with one."
        sheet.refuse(number, f"{problem} {_ASK} Start a title or a remark with #.")
    return "columns" if header else "rows" if named[0] else "none"


def _may_be_stakes(corner: str, *cells: str) -> bool:
    """Numbers that label both sides alike rise from 0 or more, beside a corner that is no faulty payoff."""
    stakes = [min(found.values()) for found in map(readings, cells) if found]
    return (
        stakes == sorted(stakes)
        and min(stakes, default=0) >= 0
        and not re.search(r"(?i)\d|[#?/]|^(nan?|inf)$", corner)
    )


def _checked_labels(sheet: Sheet, side: str, labels: list[str]) -> tuple[str, ...]:
    if not all(labels):
        sheet.refuse(None, f"{side} {labels.index('') + 1} of the matrix has no label.")
    for label, times in Counter(labels).items():
        if times > 1:
            sheet.refuse(None, f"{times} {side}s have the label {label!r:.60}. Give each its own.")
    return tuple(labels)


def _commented(rows: Sequence[str]) -> Iterator[Doubt]:
    marked = [label for label in rows if re.match(r"#|%|//|--|;", label)]
    if len(marked) == len(rows):
        marked = [label for label in rows if not re.fullmatch(r"#\w+", label)]
    if marked:
        ask = "Delete it, or if it is a move, start its label with a letter."
        yield Doubt(f"The row {marked[0]!r:.60} may be a move, or commented out. {ask}")


def _decimal_mark(cells: list[str], delimiter: str) -> Mark | None:
    """The one that the file shows, if it does."""
    shown = {mark for marks in map(readings, cells) if len(marks) == 1 for mark in marks}
    if not shown and delimiter != ";" and "," not in "".join(cells):
        return "point"
    return shown.pop() if len(shown) == 1 else None


def _payoff(sheet: Sheet, number: int, cell: str, mark: Mark | None) -> Fraction:
    found = readings(cell)
    if mark in found:
        return found[mark]
    if not found:
        problem = f"{cell!r:.60} is no number" if cell else "a payoff is missing"
        sheet.refuse(number, f"{problem}. Each cell holds the row player's payoff, such as -2, 0.5 or 1/3.")
    if mark:
        sheet.refuse(number, f"{cell} is no number with a decimal {mark}.")
    small, large = min(found.values(), key=abs), max(found.values(), key=abs)
    if small != large:
        ask = "Say which with --decimal point or --decimal comma."
        sheet.refuse(number, f"{cell} may be {float(small)} or {large}. {ask}")
    return small
