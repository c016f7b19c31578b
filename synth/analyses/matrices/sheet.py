"""A matrix's file as rows of cells, with its titles, remarks and comments set apart."""

import re
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NoReturn

from synth.analyses.matrices.doubts import Doubt
from synth.analyses.matrices.numbers import is_mistyped, readings
from synth.formats.text import Row, read_text, split_best
from synth.kernel.errors import InputError

_FRACTION = re.compile(r"\b(?:Fraction|Rational)\((-?\d+), *(\d+)\)")
_SCALAR = re.compile(r"\b(?:np|numpy)\.(?:u?int|float)\d*\(([^()]*)\)")
# `A = np.array(`, and `, dtype=int);`
_WRAPPED = re.compile(r"(?:\w+ *(?::?=|<-)\s*)?(?:[A-Za-z][\w.]*\((.*?)(?:,\s*dtype=.*)?\)|(.*?))[;,]?", re.S)
_BRACKETED = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")
_PAIRS = re.compile(
    r"(-?[\d.]+ *[,/] *-?[\d.]+)[)\]\"]?(?: *[;|\t] *|[ ,]*[(\[\"]| +)[(\[\"]?-?[\d.]+ *[,/] *-?\d"
)
# A spreadsheet's error, which is no comment; and a ruled line or a fence, which is.
_ERROR, _RULE = re.compile(r"#([A-Z/0]+[!?]|N/A)"), re.compile(r"[-=:+_]{6,}|```\w*")
_ALONE = "Give the row player's payoff alone."


class Sheet:
    """`body` runs from the first row of numbers to the last. `header` is the row above, if it may be labels.

    `labelled` says that the rows are known to have labels.
    """

    def __init__(self, path: Path, labelled: bool) -> None:
        self.path, self.labelled, self.text = path, labelled, read_text(path)
        self.above, self.below, self.doubts = list[Row](), list[Row](), list[Doubt]()
        self.delimiter, self.header, self.comments = ",", list[str](), dict[int, list[str]]()
        self.pasted = _pasted_rows(self.text, str(path))
        if self.pasted:
            self.body = list(enumerate(self.pasted, 1))
            lines = re.findall(r"(?m)^[^#\n]*[\])}][ ,;\t]*[\[({]", self.text)
            if len(lines) > 1 and len(self.pasted[0]) == 2 and len(self.pasted) % len(lines) == 0:
                ask = f"{_ALONE} If they are rows, put each on its own line."
                self.doubts.append(Doubt(f"The brackets may hold pairs of payoffs. {ask}"))
        else:
            self._part(self._rows())

    def refuse(self, number: int | None, problem: str) -> NoReturn:
        if not self.pasted and (pair := _PAIRS.search(self.text)) and "--decimal" not in problem:
            problem += f" Is {pair[1]} a pair of payoffs? {_ALONE}"
        raise InputError(f"{self.path}{f' row {number}' if number else ''}: {problem}")

    def gap(self, rows: list[Row]) -> int | None:
        """The first row that is spaced further from the one before than others are."""
        steps = [self._step(*pair) for pair in pairwise(rows)]
        return rows[steps.index(max(steps)) + 1][0] if len(set(steps)) > 1 else None

    def _step(self, one: Row, other: Row) -> int:
        return len({*range(*sorted([one[0], other[0]]))} - self.comments.keys())

    def _rows(self) -> list[Row]:
        """Without the comments, and without empty cells on either side of the matrix."""
        self.delimiter, rows = split_best(self.text, str(self.path), "\t;|, ", self._fit)
        rows = [(n, cells[: max(at for at, cell in enumerate(cells) if cell) + 1]) for n, cells in rows]
        plain = [cells for _, cells in rows if not cells[0].startswith("#") and _has_neighbours(cells)]
        corner = any(not cells[0] or (cells[0] == "#" and self.delimiter != " ") for _, cells in rows)
        widths = {len(cells) for cells in plain if self.labelled or corner or not readings(cells[0])}
        for number, cells in rows:
            # A comment that would fit among labelled rows is left in, and becomes a doubt.
            is_row = _is_payoffs(cells[1:] if self.delimiter == " " and not self.labelled else cells[1:2])
            fits = is_row and (len(plain) < 2 or len(cells) in widths or _ERROR.fullmatch(cells[0]))
            if (cells[0].startswith("#") and not fits) or _RULE.fullmatch("".join(cells)):
                self.comments[number] = cells
        rows = self._with_corner([row for row in rows if row[0] not in self.comments], self.delimiter)
        if not (numeric := [cells for _, cells in rows if any(map(readings, cells))]):
            self.refuse(
                None, "there are no payoffs. Write one row of numbers for each move of the row player."
            )
        numeric = list(filter(_has_neighbours, numeric)) or numeric
        margin = min(next(at for at, cell in enumerate(cells) if cell) for cells in numeric)
        return [(n, cells if any(cells[:margin]) else cells[margin:]) for n, cells in rows]

    def _fit(self, rows: list[Row], delimiter: str) -> tuple[int, bool, int]:
        tails = [list(filter(None, cells[1:])) for _, cells in self._with_corner(rows, delimiter)]
        whole = sum(map(_is_payoffs, tails))
        # Spaces part the cells only when nothing else does: they also stand in titles, and in 1 1/2.
        usable = delimiter != " " or whole > min(1, len(tails) // 2)
        return whole * usable, delimiter != " ", sum(map(len, tails))

    def _with_corner(self, rows: list[Row], delimiter: str) -> list[Row]:
        """pandas and R print blanks for a table's corner, and pandas may name the index on the next line."""
        indented = {n for n, line in enumerate(self.text.split("\n"), 1) if line.startswith(" ")}
        at = next((at for at, row in enumerate(rows[:-1]) if row[0] in indented), None)
        if delimiter != " " or at is None or any(_has_neighbours(cells) for _, cells in rows[:at]):
            return rows
        (number, header), *body = ((n, list(filter(None, cells))) for n, cells in rows[at:])
        if len(body) > 1 and len(body[0][1]) == 1 and not readings(body[0][1][0]):
            body = body[1:]
        table = [row for row in body if _is_payoffs(row[1][1:])]
        if table and all(len(cells) == len(header) + 1 and n not in indented for n, cells in table):
            return [*rows[:at], (number, ["", *header]), *body]
        return rows

    def _part(self, rows: list[Row]) -> None:
        sure = [at for at, (_, cells) in enumerate(rows) if _has_neighbours(cells)]
        sure = sure or [at for at, (_, cells) in enumerate(rows) if any(map(readings, cells))]
        first, last = sure[0], sure[-1]
        spacing = min((self._step(*pair) for pair in pairwise(rows[first : last + 1])), default=1)

        def belongs(at: int, beside: int) -> bool:
            apart = self._step(rows[at], rows[beside]) > spacing
            return self._may_be_row(rows[at][1], rows[beside][1], apart, at > beside, len(sure) < 2)

        while first > 0 and belongs(first - 1, first):
            first -= 1
        while last + 1 < len(rows) and belongs(last + 1, last):
            last += 1
            if not any(map(readings, rows[last][1])):
                self.refuse(rows[last][0], "there are no payoffs here. Put an empty row before a remark.")
        self.above, self.body, self.below = rows[:first], rows[first : last + 1], rows[last + 1 :]
        if self.above and self._may_head(self.above[-1], self.body[0]):
            self.header = self.above[-1][1]

    def _may_be_row(self, cells: list[str], model: list[str], apart: bool, under: bool, alone: bool) -> bool:
        """Whether a line may be a faulty row like its neighbour `model`, and so no title or remark."""
        numbers, labelled = sum(map(bool, map(readings, cells))), not readings(model[0])
        if not labelled and not any(re.search(r"[^\W\d]{2}", it) and not is_mistyped(it) for it in cells):
            return numbers > 0 or (under and not apart)
        if ":" in cells[0] or "=" in cells or (apart and self.delimiter == " "):
            return False
        if len(cells) != len(model):
            return labelled and not apart and len(cells) == numbers + 1 and (under or numbers > 0)
        # Such as `Round 2`.
        phrase = not labelled and not readings(cells[0]) and (self.delimiter == " " or " " in cells[0])
        enough = 2 * numbers >= len(model) - labelled or (numbers > 0 and self.delimiter != " ")
        return (alone or not phrase) and (enough or (under and not apart and self.delimiter != " "))

    def _may_head(self, row: Row, top: Row) -> bool:
        cells, width = row[1], len(top[1]) - (self.labelled or not readings(top[1][0]))
        if len(cells) in (width, len(top[1])) or not cells[0]:
            return True
        # Labels that do not fit show a fault in the matrix, unless they read as a title.
        phrase = self.delimiter == " " or any(re.search(r"\d.* |\W.*\d|:", cell) for cell in cells)
        return len(cells) > 1 and not phrase and not readings(cells[-1]) and row[0] + 1 == top[0]


def _is_payoffs(cells: list[str]) -> bool:
    return bool(cells) and all(map(readings, cells))


def _has_neighbours(cells: list[str]) -> bool:
    """Two numbers side by side, which a title hardly has."""
    return any(readings(one) and readings(other) for one, other in pairwise(cells))


def _pasted_rows(text: str, source: str) -> list[list[str]] | None:
    """None unless brackets hold all the cells."""
    text = _SCALAR.sub(r"\1", _FRACTION.sub(r"\1/\2", re.sub("#.*", "", text))).strip()
    wrapped = _WRAPPED.fullmatch(text)
    array = (wrapped[1] or wrapped[2] or "") if wrapped else ""
    rows, between = _BRACKETED.findall(array), _BRACKETED.sub("", array)
    # Parentheses that stand alone are an accountant's minus.
    if not rows or between.strip("[]{}(),; \t\n") or not re.match(r"[\[{]|\(\s*[\[(]", array):
        return None
    depths = list(accumulate((letter in "[{(") - (letter in "]})") for letter in array))
    if depths[-1] or min(depths) < 0:
        raise InputError(f"{source}: the brackets do not match. Paste the whole matrix.")
    if max(depths) > 2:
        raise InputError(f"{source}: the cells are lists themselves. {_ALONE}")
    if len(rows) == 1 and max(depths) == 1:
        rows = [row for row in re.split("[;\n]", rows[0]) if row.strip()]
    # NumPy wraps a long row over several lines.
    return [re.split(r"\s*,\s*" if "," in row else r"\s+", row.strip().removesuffix(",")) for row in rows]
