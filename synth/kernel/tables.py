"""Decision tables, and the schemas that say which tables a game has."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import starmap
from typing import TypeAlias

from synth.kernel.cells import LITERAL_OPENERS, Cell
from synth.kernel.errors import InputError
from synth.kernel.literals import cell_order

ANY, ONE_PLAY = "*", "?"
# The last column of a rules file's table.
MOVE = "move"
Situation: TypeAlias = tuple[Cell, ...]
# Where a row's wildcards stand: None for `*`, else the positions of each `?`.
_Shape: TypeAlias = tuple[tuple[int, ...] | None, ...]


@dataclass(frozen=True)
class Column:
    """`cells` are the known values in their written order; a column of plays gives `lengths` instead.

    A `closed` column admits no other value.
    """

    name: str
    cells: tuple[Cell, ...] = ()
    lengths: range | None = None
    closed: bool = True


@dataclass(frozen=True)
class Schema:
    """`name` is the table's path within a result folder, less `.csv`."""

    name: str
    seen: tuple[Column, ...]
    move: Column

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(column.name for column in (*self.seen, self.move))

    def describe(self, situation: Situation) -> str:
        pairs = zip(self.seen, situation, strict=True)
        return ", ".join(f"{column.name}={cell or '(empty)'}" for column, cell in pairs) or "(nothing seen)"


@dataclass
class Table:
    """Rows by what is seen, wildcards included. They must not change after the first look-up."""

    schema: Schema
    rows: dict[Situation, Cell] = field(default_factory=dict)
    source: str = ""
    lines: dict[Situation, int] = field(default_factory=dict)
    _shapes: list[_Shape] | None = field(default=None, init=False, repr=False, compare=False)

    def move(self, situation: Situation) -> Cell | None:
        move = self.rows.get(situation)
        if move is None and (row := self.row_for(situation)) is not None:
            return self.rows[row]
        return move

    def row_for(self, situation: Situation) -> Situation | None:
        """The most specific row that fits: the fewest `*`, and then the fewest `?`."""
        if situation in self.rows:
            return situation
        if not self.has_wildcards:
            return None
        best: Situation | None = None
        for row in self._fitting(situation):
            if best is None:
                best = row
            elif _vagueness(_shape(row)) > _vagueness(_shape(best)):
                break
            elif self.rows[row] != self.rows[best]:
                raise InputError(
                    f"{self.place(best)} and {self.place(row)} both fit {self.schema.describe(situation)}, "
                    "are equally specific, and give different moves. Add a more specific row."
                )
        return best

    @property
    def has_wildcards(self) -> bool:
        if self._shapes is None:
            cells = {cell for row in self.rows for cell in row}
            wild = {cell for cell in cells if is_wildcard(cell)}
            shapes = dict.fromkeys(_shape(row) for row in self.rows if not wild.isdisjoint(row))
            self._shapes = sorted(shapes, key=_vagueness)
        return bool(self._shapes)

    def place(self, row: Situation) -> str:
        """Where the user will find a row."""
        file = self.source or f"{self.schema.name}.csv"
        if row in self.lines:
            return f"{file} row {self.lines[row]}"
        return f"{file} at {self.schema.describe(row)}"

    def _fitting(self, situation: Situation) -> Iterator[Situation]:
        for shape in self._shapes or ():
            row = tuple(map(_mask, situation, shape))
            if row in self.rows and _shape(row) == shape:
                yield row


Strategy: TypeAlias = Mapping[str, Table]


def open_schema(name: str, seen: Mapping[str, Iterable[Cell]], moves: Iterable[Cell] = ()) -> Schema:
    """A rules file's table, whose columns list the values that were met, and admit others."""

    def column(title: str, cells: Iterable[Cell]) -> Column:
        return Column(title, tuple(sorted(set(cells), key=cell_order)), closed=False)

    return Schema(name, tuple(starmap(column, seen.items())), column(MOVE, moves))


def is_wildcard(cell: Cell) -> bool:
    return cell == ANY or (ONE_PLAY in cell and not cell.startswith(LITERAL_OPENERS))


def _shape(row: Situation) -> _Shape:
    return tuple(
        None
        if cell == ANY
        else tuple(at for at, letter in enumerate(cell) if letter == ONE_PLAY and is_wildcard(cell))
        for cell in row
    )


def _vagueness(shape: _Shape) -> tuple[int, int]:
    return shape.count(None), sum(len(holes) for holes in shape if holes)


def _mask(cell: Cell, holes: tuple[int, ...] | None) -> Cell:
    if holes is None:
        return ANY
    if not holes or cell.startswith(LITERAL_OPENERS):
        return cell
    return "".join(ONE_PLAY if at in holes else letter for at, letter in enumerate(cell))
