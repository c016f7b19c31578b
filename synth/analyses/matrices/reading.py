"""A payoff matrix's file: one full rectangle of cells, between lines that are plainly remarks.

Any other line counts as a row, so that a faulty one is refused and never passed over.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Literal, TypeAlias

from synth.analyses.matrices.doubts import ASK, NO_MOVE, Doubt, cell_doubts, counts, layout_doubts
from synth.analyses.matrices.numbers import Mark, MarkInDoubt, is_mistyped, read_payoffs, readings
from synth.formats.text import Row, read_text, split_best
from synth.kernel.analyses.matrix import Payoffs
from synth.kernel.errors import InputError, abridge, counted

Labels: TypeAlias = Literal["none", "rows", "columns", "both"]

_FRACTION = re.compile(r"\b(?:Fraction|Rational)\((-?\d+), *(\d+)\)")
_SCALAR = re.compile(r"\b(?:np|numpy)\.(?:u?int|float)\d*\(([^()]*)\)")
# `A = np.array(`, and `, dtype=int);`
_WRAPPED = re.compile(r"(?:\w+ *(?::?=|<-)\s*)?(?:[A-Za-z][\w.]*\((.*?)(?:,\s*dtype=.*)?\)|(.*?))[;,]?", re.S)
_BRACKETED = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")
_PAIRS = re.compile(r"(-?[\d.]+ *[,/] *-?[\d.]+)[)\]\"]?(?:[;|\t ]+|[ ,]*[(\[\"])-?[\d.]+ *[,/] *-?\d")
# A spreadsheet's error, which is no comment; and a ruled line or a fence, which is.
_ERROR, _RULE = re.compile(r"#([A-Z/0]+[!?]|N/A)"), re.compile(r"[-=:+_]{6,}|```\w*")
_REMARK = "Start a title or a remark with #."


@dataclass(frozen=True)
class Matrix:
    """`payoffs` go to the row player. With `doubts`, a person may have meant another game."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    payoffs: Payoffs
    skipped: tuple[int, ...]
    doubts: tuple[Doubt, ...]


def read_matrix(path: Path, labels: Labels | None = None, decimal: Mark | None = None) -> Matrix:
    text = read_text(path)
    try:
        return _matrix(text, labels, decimal)
    except InputError as error:
        pair = not isinstance(error, MarkInDoubt) and _PAIRS.search(text)
        hint = f" Is {pair[1]} a pair of payoffs? Give the row player's payoff alone." if pair else ""
        raise InputError(f"{path}: {error}{hint}") from None


def _matrix(text: str, labels: Labels | None, decimal: Mark | None) -> Matrix:
    if table := _pasted_rows(text):
        delimiter, labels, lines, remarks = "", labels or "none", table, list[int]()
    else:
        delimiter, lines = _split(text)
        table, remarks = _table(lines, delimiter == " ", labels in ("rows", "both"))
    layout, (at, top) = labels or _layout(table, delimiter == " "), table[0]
    start, worded = int(layout in ("rows", "both")), not any(map(readings, top))
    header = top if layout in ("columns", "both") else []
    body = table[1:] if header or (worded and delimiter) else table
    if not body or not (width := len(body[0][1]) - start):
        raise InputError("there are no payoffs besides the labels.")
    for number, cells in body:
        if len(cells) - start != width:
            if margins := [repr(it) for it in (*top, *(row[0] for _, row in body)) if NO_MOVE.fullmatch(it)]:
                raise InputError(f"row {number} does not fit. Delete any margins: {abridge(margins)}.")
            sizes = f"This row has {counted(len(cells) - start, 'payoff')}, and row {body[0][0]} has {width}."
            raise InputError(f"row {number}: the matrix is ragged. {sizes} Delete any margins. {_REMARK}")
    if header and not (len(header) == width + start or (len(header) == width and header[0])):
        raise InputError(f"row {at}: these labels do not fit the {counted(width, 'column')} of payoffs.")
    texts = [(number, cells[start:]) for number, cells in body]
    payoffs = read_payoffs(texts, decimal, delimiter)
    rows, columns = _names("row", [it[0] for _, it in body] * start), _names("column", header[-width:])

    doubts = [*cell_doubts(rows, [] if decimal else [cells for _, cells in texts], delimiter, text)]
    comment = () if at - 1 in remarks else dict(lines).get(at - 1, ())
    if labels and header and top[0] and not worded and len(comment) >= width > 1:
        doubts.append(Doubt(f"Row {at - 1} may be a comment, or the labels. Delete it, or remove the #."))
    if not labels:
        blocks = _blocks(lines)
        # Any title of the right number of words or cells passes for labels.
        sure = header and (not top[0] or (delimiter != " " and blocks[at] == blocks[body[0][0]]))
        doubts += layout_doubts(payoffs, rows, header, bool(sure))
        if len(body) != width and (gap := [n for n, _ in body if blocks[n] != blocks[body[0][0]]]):
            ask = f"Delete the empty row or what follows it, or confirm one matrix with --labels {layout}."
            doubts.append(Doubt(f"Row {gap[0]} follows a gap, and may be no part of the matrix. {ask}"))
    return Matrix(
        rows or tuple(f"row {at + 1}" for at in range(len(body))),
        columns or tuple(f"column {at + 1}" for at in range(width)),
        payoffs,
        tuple(sorted(remarks + [at] * (not header and body is not table))),
        tuple(doubts),
    )


def _pasted_rows(text: str) -> list[Row]:
    """Empty unless brackets hold all the cells."""
    text = _SCALAR.sub(r"\1", _FRACTION.sub(r"\1/\2", re.sub("#.*", "", text))).strip()
    array = (wrapped[1] or wrapped[2] or "") if (wrapped := _WRAPPED.fullmatch(text)) else ""
    rows, between = _BRACKETED.findall(array), _BRACKETED.sub("", array)
    # Parentheses that stand alone are an accountant's minus.
    if not rows or between.strip("[]{}(),; \t\n") or not re.match(r"[\[{]|\(\s*[\[(]", array):
        return []
    depths = list(accumulate((letter in "[{(") - (letter in "]})") for letter in array))
    if depths[-1] or min(depths) < 0:
        raise InputError("the brackets do not match. Paste the whole matrix.")
    if max(depths) > 2:
        raise InputError("the cells are lists themselves, where each should be a number.")
    if len(rows) == 1 and max(depths) == 1:
        rows = [row for row in re.split("[;\n]", rows[0]) if row.strip()]
    # NumPy wraps a long row over several lines.
    cells = (re.split(r"\s*,\s*" if "," in row else r"\s+", row.strip().removesuffix(",")) for row in rows)
    return list(enumerate(cells, 1))


def _split(text: str) -> tuple[str, list[Row]]:
    """The delimiter, and the rows without the empty cells on either side of the matrix."""

    def fit(rows: list[Row], delimiter: str) -> tuple[int, bool, int]:
        tails = [list(filter(None, cells[1:])) for _, cells in rows]
        whole = sum(bool(tail) and all(map(readings, tail)) for tail in tails)
        # Spaces part the cells only when nothing else does: they also stand in titles, and in 1 1/2.
        usable = delimiter != " " or whole > min(1, len(rows) // 2)
        return whole * usable, delimiter != " ", sum(map(len, tails))

    # pandas and R print blanks for the corner, and pandas may name the index on the next line.
    frame = re.search(r"(?m)^ +(\S.*\n)([^\W\d]\S* +\n)?([^\s,;|]+( +[^\s,;|]+)+) *$(?!(?s:.*)\n +\S)", text)
    if frame and len(frame[1].split()) == len(frame[3].split()) - 1:
        text = text[: frame.start()] + "\n" * bool(frame[2]) + f'"" {frame[1]}' + text[frame.start(3) :]
    delimiter, rows = split_best(text, "the file", "\t;|, ", fit)
    rows = [(n, cells[: max(at for at, cell in enumerate(cells) if cell) + 1]) for n, cells in rows]
    margin = min((next(at for at, it in enumerate(cells) if it) for _, cells in _numeric(rows)), default=0)
    return delimiter, [(n, cells if any(cells[:margin]) else cells[margin:]) for n, cells in rows]


def _numeric(rows: list[Row]) -> list[Row]:
    """Those with two numbers side by side, which a title hardly has, or failing that with any."""
    sure = [row for row in rows if any(readings(one) and readings(other) for one, other in pairwise(row[1]))]
    return sure or [row for row in rows if any(map(readings, row[1]))]


def _blocks(rows: list[Row]) -> dict[int, int]:
    """For each row, how many gaps lie above it. A file may be double-spaced."""
    steps = [after - before for (before, _), (after, _) in pairwise(rows)]
    return dict(zip(dict(rows), accumulate((it > min(steps) for it in steps), initial=0), strict=False))


def _table(lines: list[Row], spaced: bool, labelled: bool) -> tuple[list[Row], list[int]]:
    """The rectangle with its labels, and the numbers of the remarks around it."""
    plain, blocks = _numeric([row for row in lines if not row[1][0].startswith("#")]), _blocks(lines)
    cornered = labelled or any(cells[0] == "" or (cells[0] == "#" and not spaced) for _, cells in lines)
    widths = {len(cells) for _, cells in plain if cornered or not readings(cells[0])}

    def is_comment(cells: list[str]) -> bool:
        """One that would fit among labelled rows is left in, and becomes a doubt."""
        fits = len(plain) < 2 or len(cells) in widths or _ERROR.fullmatch(cells[0])
        return cells[0].startswith("#") and not (fits and cells[1:] and all(map(readings, cells[1:])))

    def is_row(number: int, cells: list[str], beside: int, model: list[str]) -> bool:
        numbers, near = sum(map(bool, map(readings, cells))), blocks[number] == blocks[beside]
        named, headed = labelled or not readings(model[0]), not any(map(readings, model))
        if not numbers and number < beside:
            if headed:
                return len(cells) == len(model) > 2 and all(cells[1:]) and all(model) and not spaced
            # Labels that do not fit show a fault in the matrix, unless they read as a title.
            listed = near and len(cells) > 1 and not (spaced or re.search(r"\d.* |\W\d|:", "\n".join(cells)))
            short = len(model) - (named if cells[1:] else not readings(model[0]))
            return listed or len(cells) in (len(model), short) or not cells[0]
        if ":" in cells[0] or "=" in cells:
            return False
        if re.search(r"[^\W\d]{2}", cells[0]) and not is_mistyped(cells[0]) and (spaced or " " in cells[0]):
            # It opens with a phrase, such as `Round 2`, which only a labelled row may do too.
            alike = 2 * numbers >= len(cells) - 1 > 0 or len(cells) == len(model)
            return near and alike and not headed and (named or len(sure) < 2)
        return (numbers > 0 and not headed) or (near and number > beside)

    rows = [row for row in lines if not is_comment(row[1]) and not _RULE.fullmatch("".join(row[1]))]
    if not (sure := _numeric(rows)):
        raise InputError("there are no payoffs. Write one row of numbers for each move of the row player.")
    first, last = rows.index(sure[0]), rows.index(sure[-1])
    while first > 0 and is_row(*rows[first - 1], *rows[first]):
        first -= 1
    while last + 1 < len(rows) and is_row(*rows[last + 1], *rows[last]):
        last += 1
        if not any(map(readings, rows[last][1])):
            raise InputError(f"row {rows[last][0]}: there are no payoffs here. {_REMARK}")
    return rows[first : last + 1], [number for number, _ in rows[:first] + rows[last + 1 :]]


def _layout(table: list[Row], spaced: bool) -> Labels:
    (number, top), *rest = table
    side = [cells[0] for _, cells in rest]
    if worded := not any(map(readings, top)):
        table = rest
    if rest and not readings(top[0]):
        named, corner = not any(map(readings, side)), not top[0] or "\\" in top[0]
        numbered = (counts(top[1:]) and counts(side)) or (len(top) > 2 and top[1:] == side)
        if numbered or (named and (worded or corner)) or (not top[0] and (worded or spaced)):
            return "both"
    if not top[0]:
        raise InputError(f"row {number}: a payoff is missing, or these are labels. {ASK}")
    if (words := [row for row in table if not readings(row[1][0])]) and words != table:
        problem = f"{words[0][1][0]!r:.60} is no number, but other rows start with one."
        raise InputError(f"row {words[0][0]}: {problem} {ASK} {_REMARK}")
    return "columns" if worded else "rows" if words else "none"


def _names(side: str, labels: list[str]) -> tuple[str, ...]:
    if not all(labels):
        raise InputError(f"{side} {labels.index('') + 1} of the matrix has no label.")
    for label, times in Counter(labels).items():
        if times > 1:
            raise InputError(f"{times} {side}s have the label {label!r:.60}. Give each its own.")
    return tuple(labels)
