"""Hints at a user's likely slip: other parameters, stray values, or a flag where a keyword is wanted."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from synth.formats.folders import RECORD
from synth.formats.privacy import without_paths
from synth.formats.specs import flattened, set_flags
from synth.formats.spelling import suggest
from synth.kernel.cells import Cell
from synth.kernel.errors import InputError, TooLarge, abridge
from synth.kernel.game import Game
from synth.kernel.literals import decode
from synth.kernel.tables import ANY, Column, Schema, Situation, Strategy, Table, is_wildcard

_FLAGS = (
    "set out given near ignore simple time-limit solver workers seed work scheduler format diff unmerged "
    "games max-cards overlapping ties row-mix column-mix labels decimal deck hand"
)


def mismatch_hint(game: Game, record: Mapping[str, Any], by_digest: bool = True) -> str | None:
    """A rules game's digest costs a whole exploration. Without it, only the parameters are compared."""
    if record.get("command") == "sweep":
        return "This folder is a sweep. Each result is in a folder of its own, under cells."
    with suppress(TooLarge):
        if record.get("digest") is None or (by_digest and record["digest"] == game.digest):
            return None
    if flags := forgotten_flags(game, record):
        return f"{RECORD} records other parameters. Did you forget {flags}?"
    other = f"{RECORD} says that this was solved for a different game, named {record.get('game')!r:.60}."
    return other if by_digest else None


def forgotten_flags(game: Game, record: Mapping[str, Any]) -> str:
    """What would turn this game's parameters into the recorded ones."""
    stored = record.get("parameters")
    if record.get("game") != game.name or not isinstance(stored, dict):
        return ""
    now = dict(flattened(game.parameters))
    # A record has lists for tuples, and hides paths unless it is old.
    public = without_paths(now)
    return set_flags({key: it for key, it in flattened(stored) if it not in (now.get(key), public.get(key))})


def stray_note(*strategies: Strategy | None, source: str = "the game never produces") -> str:
    """A sentence, after a space, that names each row with a value that its column lacks. It may be empty."""
    named = {
        table.place(row): f"{table.place(row)} ({table.schema.header[at]}={cell or '(empty)'})"
        for strategy in strategies
        for table in (strategy or {}).values()
        for row, at, cell in _strays(table)
    }
    rows = "This row holds" if len(named) == 1 else "These rows hold"
    return f" {rows} a value that {source}: {abridge(named.values())}." if named else ""


def refuse_slips(table: Table) -> None:
    """Stray values may be meant, as in the rows of a larger game. Those that cannot be are errors."""
    for row, at, cell in _strays(table):
        if at < len(row) and not is_wildcard(cell) and _is_slip(table, row, at):
            column = table.schema.seen[at]
            raise InputError(
                f"{table.place(row)}: the game never shows {cell or '(empty)'} as {column.name}. "
                + suggest(cell, column.cells)
            )


def _is_slip(table: Table, row: Situation, at: int) -> bool:
    """Text in a column that holds none, or a misspelling in a row that is otherwise missing."""
    cell, cells = row[at], table.schema.seen[at].cells
    if isinstance(decode(cell), str) and not any(isinstance(decode(each), str) for each in cells):
        return True
    letters = {re.sub(r"[-\d\s,()]", "", each): each for each in cells}
    if (typed := re.sub(r"[-\d\s,()]", "", cell)) in letters or not isinstance(decode(cell), str):
        return False
    near = get_close_matches(typed, letters, n=1)
    return bool(near) and (*row[:at], letters[near[0]], *row[at + 1 :]) not in table.rows


def _strays(table: Table) -> Iterator[tuple[Situation, int, Cell]]:
    """Each row with a cell that its column lacks, the place of that column, and the cell."""
    for at, column in enumerate((*table.schema.seen, table.schema.move)):
        if column.cells and not column.closed:
            cells = {row: (*row, move)[at] for row, move in table.rows.items()}
            stray = {cell for cell in set(cells.values()) - {ANY, *column.cells} if not _fits(cell, column)}
            yield from ((row, at, cell) for row, cell in cells.items() if cell in stray)


def _fits(cell: Cell, column: Column) -> bool:
    pattern = Table(Schema("", (column,), column), {(cell,): ""})
    return is_wildcard(cell) and any(pattern.row_for((each,)) for each in column.cells)


def keyword_notes(message: str) -> list[str]:
    """What Python calls a message's flags. It is not rewritten, since it may quote the user's own text."""
    named = dict.fromkeys(re.findall(r"(?<![\w-])--([a-z-]+)", message))
    return [
        f"In Python, --{flag} is {'parameters' if flag == 'set' else flag.replace('-', '_')}=."
        for flag in named
        if flag in _FLAGS.split()
    ]
