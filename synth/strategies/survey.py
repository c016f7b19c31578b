"""Learning a rules game's tables from the plays of one strategy, which spares exploring the game."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import PurePosixPath

from synth.formats.tables import cell_reader, loose_lookup, match_files, read_strategy
from synth.kernel.calls import Call, Options
from synth.kernel.cells import Cell, decode, order
from synth.kernel.game import Part
from synth.kernel.referee import MOVE
from synth.kernel.tables import Column, Schema, Situation, Strategy, Table
from synth.kernel.walk import Walker
from synth.prose.hints import stray_note


def must_explore(part: Part) -> bool:
    """Whether asking for `part.schemas` runs the whole game."""
    return part.family == "rules"


class Survey(Walker[bool]):
    """Plays the moves that `choose` gives, and notes what each table sees. It judges nothing.

    Where `choose` gives no move, the play stops, unless the call `is_free`: then it takes every option.
    """

    def __init__(
        self,
        part: Part,
        choose: Callable[[Call, Situation], Cell | None],
        is_free: Callable[[Call], bool] = lambda call: False,
    ) -> None:
        super().__init__()
        self.choose, self.is_free = choose, is_free
        self._declared = {} if must_explore(part) else part.schemas
        self.columns = {name: schema.header[:-1] for name, schema in self._declared.items()}
        self.moves: dict[str, dict[Situation, Cell | None]] = {}
        self._options: dict[str, set[tuple[Cell, ...]]] = {}
        self.won = self.walk(part.start)

    def tables(self) -> dict[str, Table]:
        """The moves that were made. Unless the part declares them, columns hold only the values met."""
        tables = {}
        for name in [name for name in self._declared if name in self.moves] or sorted(self.moves):
            rows = self.moves[name]
            schema = self._declared.get(name) or Schema(
                name,
                tuple(_column(each, {row[at] for row in rows}) for at, each in enumerate(self.columns[name])),
                _column(MOVE, set().union(*self._options[name])),
            )
            tables[name] = Table(schema, {row: move for row, move in rows.items() if move is not None})
        return tables

    def branches(self, call: Call) -> Sequence[int]:
        if call.kind != "decide":
            return range(len(call.options.cells))
        if call.name not in self.moves:
            self.columns.setdefault(call.name, tuple(sorted(call.seen)))
            self.moves[call.name], self._options[call.name] = {}, set()
        # Rules that change a table's columns are the referee's to refuse.
        situation = tuple([call.seen.get(name, "") for name in self.columns[call.name]])
        moves = self.moves[call.name]
        if situation not in moves:
            self._options[call.name].add(call.options.cells)
            moves[situation] = self.choose(call, situation)
        if (move := moves[situation]) in call.options.index:
            return (call.options.index[move],)
        if move is not None or not self.is_free(call):
            return ()
        earlier = self.earlier_choice(call)
        return range(len(call.options.cells)) if earlier is None else (earlier,)

    def stopped(self) -> bool:
        return False

    def leaf(self, outcome: object) -> bool:
        return outcome is True

    def join(self, call: Call, results: list[bool]) -> bool:
        return all(results)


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

    survey = Survey(part, choose)
    tables = read_strategy(files, {name: table.schema for name, table in survey.tables().items()}, folder)
    as_played = all(
        name in tables and tables[name].move(row) == move
        for name, moves in survey.moves.items()
        for row, move in moves.items()
    )
    # A loss cuts plays short, so only the whole game can tell a slip from a value that was not reached.
    return tables, as_played and (survey.won or not stray_note(tables))


def _column(name: str, cells: set[Cell]) -> Column:
    return Column(name, tuple(sorted(cells, key=lambda cell: order(decode(cell)))), closed=False)
