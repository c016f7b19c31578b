"""Decision tables as CSV: written one way, and read as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache
from pathlib import PurePosixPath

from synth.formats.spelling import loosen, suggest
from synth.formats.text import Row, csv_bytes, decode_text, split_best
from synth.kernel.cells import Cell, encode, order
from synth.kernel.errors import InputError, Rejected, abridge
from synth.kernel.literals import decode
from synth.kernel.tables import ANY, Column, Schema, Situation, Strategy, Table, is_wildcard

TABLE_SUFFIXES = (".csv", ".tsv")
# What may part the cells of a saved table, and so may stand in no column's name.
DELIMITERS = ",;\t|"
# Spreadsheets may save the integer 3 as 3.0.
_SAVED_INTEGER = re.compile(r"^(-?[0-9]+)[.,]0+$")
_SHOWN_NUMBER = re.compile(r"([-−－]?)(\d{1,30}(?:\.\d{1,30})?(?:[eE]\+?\d\d?)?)(-?)")


def strategy_files(strategy: Strategy) -> dict[str, bytes]:
    return {
        f"{name}.csv": csv_bytes([table.schema.header, *sorted_rows(table)])
        for name, table in strategy.items()
    }


def sorted_rows(table: Table) -> list[tuple[Cell, ...]]:
    ranks = [cache(_rank(column)) for column in table.schema.seen]
    situations = sorted(
        table.rows, key=lambda row: [rank(cell) for rank, cell in zip(ranks, row, strict=True)]
    )
    # An empty move is spelt out, or its row might pass for a blank one.
    return [(*situation, table.rows[situation] or "''") for situation in situations]


def _rank(column: Column) -> Callable[[Cell], tuple[int, object]]:
    if column.lengths is not None:
        return lambda cell: (len(cell), cell)
    known = {cell: at for at, cell in enumerate(column.cells)}
    return lambda cell: (known[cell], ()) if cell in known else (len(known), order(decode(cell)))


def match_files(names: Sequence[str], tables: Iterable[str], folder: str) -> dict[str, str]:
    """For each table that is there, the file that holds it."""
    found: dict[str, str] = {}
    known = list(tables)
    for name in names:
        path = PurePosixPath(name)
        if path.suffix.lower() in TABLE_SUFFIXES:
            table = _match_name(name.removesuffix(path.suffix), known)
            if table is not None and found.setdefault(table, name) != name:
                raise InputError(f"{folder} holds both {found[table]} and {name}. Remove one.")
    return found


def read_strategy(files: Mapping[str, bytes], schemas: Mapping[str, Schema], folder: str) -> dict[str, Table]:
    """The tables among `files`; any may be missing."""
    return {
        table: read_table(files[name], schemas[table], str(PurePosixPath(folder, name)))
        for table, name in match_files(list(files), schemas, folder).items()
    }


def read_table(data: bytes, schema: Schema, source: str) -> Table:
    readers = [*(cell_reader(column, True) for column in schema.seen), cell_reader(schema.move, False)]
    table = Table(schema, source=source)
    for number, texts, above in _typed_rows(data, schema, source):
        try:
            *seen, move = [read(text) for read, text in zip(readers, texts, strict=True)]
        except ValueError as problem:
            if above or list(map(squash, texts)) == list(map(squash, schema.header)):
                continue
            raise InputError(f"{source} row {number}: {problem}") from None
        if above:
            if move in schema.move.cells or schema.move.closed:
                raise InputError(f"{source} row {number} holds a move, above the header. Move it down.")
            continue
        situation = tuple(seen)
        first = table.lines.setdefault(situation, number)
        if table.rows.setdefault(situation, move) != move:
            raise InputError(
                f"{source} rows {first} and {number} give different moves "
                f"for {schema.describe(situation)}: {table.rows[situation]} and {move}. Remove one."
            )
    return table


def loose_lookup(data: bytes, schema: Schema, source: str) -> Callable[[Situation], str | None]:
    """The move as typed for a situation, before the game's values are known. `read_table` may differ."""
    key = cache(_likeness)
    alike: dict[Situation, list[tuple[str, ...]]] = {}
    for _, texts, above in _typed_rows(data, schema, source):
        if not above:
            alike.setdefault(tuple(map(key, texts[:-1])), []).append(texts)
    keys = Table(schema, dict.fromkeys(alike, ""))

    def move(situation: Situation) -> str | None:
        def exactness(texts: tuple[str, ...]) -> int:
            pairs = zip(texts, situation, strict=False)
            return sum(2 if text == cell else encode(text) == cell for text, cell in pairs)

        if (row := keys.row_for(tuple(map(key, situation)))) is None:
            return None
        return (max(alike[row], key=exactness) if len(alike[row]) > 1 else alike[row][0])[-1]

    return move


def _likeness(text: str) -> str:
    """The same for a cell and for each spelling of it that reading forgives."""
    if is_wildcard(text):
        return loosen(text)
    with suppress(ValueError):
        # Twice, since a number may be a name that has lost its quotes.
        for _ in range(2):
            value = decode(_shown_integer(text) or _SAVED_INTEGER.sub(r"\1", text))
            text = value if isinstance(value, str) else encode(value)
    return "'" * is_wildcard(loosen(text)) + loosen(text)


def _shown_integer(text: str) -> str | None:
    """An integer that is written with an exponent, other digits, or another kind of minus."""
    if (found := _SHOWN_NUMBER.fullmatch(text)) and not (found[1] and found[3]):
        top, bottom = Decimal(found[2]).as_integer_ratio()
        return str(-top if found[1] or found[3] else top) if bottom == 1 else None
    return None


def _typed_rows(data: bytes, schema: Schema, source: str) -> Iterator[tuple[int, tuple[str, ...], bool]]:
    """Each row's number, its texts in the schema's order, and whether it stands above the header."""
    rows, at = _find_header(decode_text(data, source), schema, source)
    places = _column_places(rows[at], schema, source)
    width = max(len(cells) for _, cells in rows)
    unheaded = [place for place in range(width) if place not in places]
    heading = rows.pop(at)[0]
    for number, cells in rows:
        cells = cells + [""] * (width - len(cells))
        if not unheaded or not (stray := [cells[place] for place in unheaded if cells[place]]):
            yield number, tuple([cells[place] for place in places]), number < heading
        elif number > heading:
            raise InputError(f"{source} row {number}: {stray[0]!r} is under no column's name.")


def _match_name(text: str, names: Sequence[str]) -> str | None:
    if text in names:
        return text
    fitting = [name for name in names if squash(name) == squash(text)]
    return fitting[0] if len(fitting) == 1 else None


def squash(name: str) -> str:
    """What is left of a table's or a column's name once its spelling is forgiven."""
    return loosen(name).replace("_", "").replace("-", "")


def _find_header(text: str, schema: Schema, source: str) -> tuple[list[Row], int]:
    """The rows under the delimiter that shows most of the columns' names, and where those stand."""
    wanted = set(map(squash, schema.header))

    def best_row(rows: list[Row]) -> tuple[int, int]:
        best = 0, 0
        for at, (_, cells) in enumerate(rows):
            if (found := len(wanted.intersection(map(squash, cells)))) > best[0]:
                best = found, at
            if found == len(wanted):
                break
        return best

    _, rows = split_best(text, source, DELIMITERS, lambda rows, _: best_row(rows)[0])
    found, at = best_row(rows)
    if not found:
        raise InputError(f"{source} has no header. Its first row should be: {','.join(schema.header)}")
    return rows, at


def _column_places(header: Row, schema: Schema, source: str) -> list[int]:
    number, cells = header
    places: dict[str, int] = {}
    expected = f"The columns are {', '.join(schema.header)}."
    for place, text in enumerate(cells):
        if text:
            name = _match_name(text, schema.header)
            if name is None:
                raise InputError(
                    f"{source} row {number}: the player cannot see a column {text!r}. {expected}"
                )
            if places.setdefault(name, place) != place:
                raise InputError(f"{source} row {number}: the column {name} appears twice. Remove one.")
    if missing := [name for name in schema.header if name not in places]:
        raise InputError(
            f"{source} row {number}: there is no column {missing[0]}. {expected} Use * for any value."
        )
    return [places[name] for name in schema.header]


def cell_reader(column: Column, wildcards: bool) -> Callable[[str], Cell]:
    """Turns what was typed into the cell that it means, or raises ValueError."""
    known = set(column.cells)

    @cache
    def loosened() -> dict[str, list[Cell]]:
        index: dict[str, list[Cell]] = {}
        for cell in column.cells:
            index.setdefault(loosen(cell), []).append(cell)
        return index

    @cache
    def read(text: str) -> Cell:
        if text in known or (wildcards and text == ANY):
            return text
        if not wildcards and is_wildcard(text):
            raise ValueError(f"{column.name} is the move, and cannot be a wildcard.")
        if not wildcards and not text:
            raise ValueError(f"{column.name} is empty. Give the move, or remove the row.")
        if column.lengths is not None:
            return _plays(text, column.name, column.lengths)
        if is_wildcard(text) and not column.closed:
            return text
        if encode(text) in known:
            # A name such as '0110', typed without its quotes.
            return encode(text)
        if re.fullmatch(r"\(\d+\)", text):
            number = text[1:-1]
            raise ValueError(f"{column.name} {text} could be {number}, -{number} or ({number},). Write one.")
        cell = encode(decode(_SAVED_INTEGER.sub(r"\1", text)))
        if (shown := _shown_integer(text)) in known and loosen(text) not in loosened():
            cell = shown
        if re.fullmatch(r"-?[1-9][0-9]{0,2}[.,]000", text) and f"{cell}000" in known:
            raise ValueError(f"{column.name} {text!r} could be {cell} or {cell}000. Write it exactly.")
        fitting = (
            [cell] if cell in known else loosened().get(loosen(text)) or loosened().get(loosen(cell), [])
        )
        if len(fitting) > 1:
            raise ValueError(f"{column.name} {text!r} could be {abridge(fitting)}. Write it exactly.")
        if not fitting and column.closed:
            raise ValueError(f"{text!r} is no value of {column.name}. {suggest(text, column.cells)}")
        return fitting[0] if fitting else cell

    return read


def _plays(text: str, column: str, lengths: range) -> Cell:
    plays = "" if text in ("''", "(empty)") else loosen(text).upper()
    if plays.strip("RB?") or len(plays) not in lengths:
        size = f"{lengths.start}" if len(lengths) == 1 else f"up to {lengths.stop - 1}"
        raise ValueError(f"{column} should be {size} plays, each R or B, not {text!r}.")
    return plays


def read_csv(name: str, data: bytes, schema: Schema | None = None) -> Table:
    """Reads a table exactly as synth writes it. A cell that is spelt otherwise matches nothing."""
    try:
        header, *rows = map(tuple, csv.reader(io.StringIO(data.decode(), newline=""), strict=True))
        *seen, move = (Column(column, closed=False) for column in header)
    except (ValueError, csv.Error) as error:
        raise Rejected(f"{name}.csv is not as synth writes a table: {error}.") from None
    schema = schema or Schema(name, tuple(seen), move)
    # An empty move is spelt out, or its row might pass for a blank one.
    moves = {row[:-1]: "" if row[-1] == "''" else row[-1] for row in rows if len(row) == len(header)}
    if header != schema.header or len(moves) < len(rows):
        raise Rejected(f"{name}.csv has other columns than the game's, or a row that is ragged or repeated.")
    return Table(schema, moves, f"{name}.csv", {row: line for line, row in enumerate(moves, 2)})
