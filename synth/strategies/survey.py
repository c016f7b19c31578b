"""Learning a rules game's tables from the plays of one strategy, which spares exploring the game."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import PurePosixPath

from synth.formats.tables import cell_reader, loose_lookup, match_files, read_strategy
from synth.frontend.names import schemas_of
from synth.frontend.traces import is_won, trace
from synth.kernel.calls import Call, Options
from synth.kernel.cells import Cell
from synth.kernel.game import Part
from synth.kernel.games.rules.graph import Explored
from synth.kernel.tables import MOVE, Column, Schema, Situation, Strategy, Table
from synth.prose.hints import stray_note


def survey(
    part: Part,
    choose: Callable[[Call, Situation], Cell | None],
    is_free: Callable[[Call], bool] = lambda call: False,
) -> tuple[dict[str, Table], Explored]:
    """The moves that `choose` makes, and their trace. It is asked once about each situation.

    Where it gives no move, the play stops, unless the call `is_free`: then every option is followed.
    Unless the part declares them, the tables' columns hold only the values that were met.
    """
    moves: dict[str, dict[Situation, Cell | None]] = {}
    declared = part.schemas if part.declares_tables else {}

    def branches(call: Call) -> Sequence[int]:
        columns = declared[call.name].header[:-1] if call.name in declared else sorted(call.seen)
        situation, rows = tuple([call.seen[name] for name in columns]), moves.setdefault(call.name, {})
        if situation not in rows:
            rows[situation] = choose(call, situation)
        if (move := rows[situation]) is None:
            return range(len(call.options.cells)) if is_free(call) else ()
        return () if (option := call.options.find(move)) is None else (option,)

    traced = trace(part.start, branches)
    schemas = {name: declared[name] for name in declared if name in moves} or schemas_of(traced)
    tables = {
        name: Table(schema, {row: move for row, move in moves[name].items() if move is not None})
        for name, schema in schemas.items()
    }
    return tables, traced


def read_by_playing(part: Part, files: Mapping[str, bytes], folder: str) -> tuple[Strategy, bool]:
    """The tables that the plays consult, read against the values met, and whether that reading is sure."""
    lookups: dict[str, Callable[[Situation], str | None]] = {}

    @cache
    def move_reader(options: Options) -> Callable[[str], Cell]:
        return cell_reader(Column(MOVE, options.cells, closed=False), False)

    def choose(call: Call, situation: Situation) -> Cell | None:
        if call.name not in lookups:
            name: str | None = f"{call.name}.csv"
            if name not in files:
                name = match_files(list(files), [call.name], folder).get(call.name)
            if name is None:
                return None
            schema = Schema(call.name, tuple(map(Column, sorted(call.seen))), Column(MOVE))
            lookups[call.name] = loose_lookup(files[name], schema, str(PurePosixPath(folder, name)))
        text = lookups[call.name](situation)
        try:
            return text if text is None or text in call.options.index else move_reader(call.options)(text)
        except ValueError:
            return None

    played, traced = survey(part, choose)
    tables = read_strategy(files, {name: table.schema for name, table in played.items()}, folder)
    as_played = all(
        name in tables and tables[name].move(row) == played[name].rows.get(row)
        for name, row, _ in traced.decisions
    )
    # A loss cuts plays short, so only the whole game can tell a slip from a value that was not reached.
    return tables, as_played and (is_won(traced) or not stray_note(tables))
