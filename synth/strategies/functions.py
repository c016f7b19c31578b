"""A strategy as Python functions. They are called with what their tables see, and with nothing else."""

import inspect
import keyword
import marshal
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from itertools import count, islice, product
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from synth.formats.spelling import suggest
from synth.formats.text import read_text
from synth.frontend.blame import Stalled, at_line, blame, code_of, last_return
from synth.frontend.load import run_file
from synth.kernel.calls import Call, cell_of
from synth.kernel.cells import Cell
from synth.kernel.errors import InputError, Mistake, TooLarge, abridge
from synth.kernel.game import Game, Part
from synth.kernel.games.mulligan.setting import sequences
from synth.kernel.literals import decode
from synth.kernel.tables import Column, Schema, Situation, Strategy, Table
from synth.strategies.audit import Audit
from synth.strategies.survey import survey

Function: TypeAlias = Callable[..., object]
# A table with more situations than this has rows only for those that the functions can reach.
MAX_LISTED = 200_000
_BARE = frozenset({int, str, bool, type(None)})
MAX_ROWS = 400_000
_TOO_MANY = f"These functions meet over {MAX_ROWS:,} situations, which are too many to hold as tables."
_GRAPH = "This game is so long that its strategy is a graph, and functions cannot stand for one."


class Computed(Table):
    """Nobody wrote these rows, so they have no numbers, and none is unused by mistake."""


@dataclass(frozen=True)
class Functions:
    """Functions by name. A file may hold others than the tables', and surely means its `helpers`."""

    named: Mapping[str, Function]
    source: str
    helpers: frozenset[str] | None = None

    @classmethod
    def of(cls, source: object) -> "Functions | None":
        if isinstance(source, Mapping):
            return cls({str(name): function for name, function in source.items()}, "the mapping")
        is_file = isinstance(source, str | PathLike) and Path(source).suffix.lower() == ".py"
        return cls.in_file(Path(str(source))) if is_file else None

    @classmethod
    def in_file(cls, path: Path) -> "Functions":
        named = {name: value for name, value in vars(run_file(path)).items() if callable(value)}
        text = re.sub(r"(?m)^\s*def \w+|#.*", "", read_text(path))
        # A function that the file imports, or calls itself, is no misspelt table.
        return cls(named, str(path), frozenset(re.findall(r"\w+", text)))

    @property
    def are_tables(self) -> bool:
        """Whether any is a result's table, which may lack a row."""
        return any(isinstance(getattr(each, "table", None), Table) for each in self.named.values())

    def played(self, game: Game) -> Strategy:
        """A row for each situation that arises. Every table that a play consults needs a function."""
        tables: dict[str, Table] = {}
        for part in game.parts:
            tables |= self._survey(part, ())
        if missing := [name for name in tables if self._name_for(name) is None]:
            self._refuse_missing(missing, tables)
        return {name: self._table(table.schema, table.rows) for name, table in tables.items()}

    def rows(self, game: Game, arising_only: bool) -> Strategy:
        """Rows for `--given` or `--near`. A table with no function is free, so anything may arise."""
        schemas = game.schemas
        free = [name for name in schemas if self._name_for(name) is None]
        self._refuse_misspelt(free, schemas)
        if self.named and len(free) == len(schemas):
            expected = abridge(map(identifier, schemas))
            raise InputError(f"{self.source} has no function for any table. Expected {expected}.")
        tables: dict[str, Table] = {}
        for part in game.parts:
            names = [name for name in part.schemas if name not in free]
            rows: dict[str, dict[Situation, Cell]] = {name: {} for name in names}
            # Functions that fill every table decide what arises, and binding them elsewhere adds nothing.
            filled = arising_only and len(names) == len(part.schemas)
            if filled or sum(not self._list(part, part.schemas[name], rows[name]) for name in names):
                # A declared part consults its tables in order, so nothing after the last function matters.
                order = list(part.schemas)
                ahead = order if not part.declares_tables or not names else order[: order.index(names[-1])]
                for name, table in self._survey(part, ahead).items():
                    rows.get(name, {}).update(table.rows)
            tables |= {name: self._table(schemas[name], rows[name]) for name in names}
        return tables

    def _list(self, part: Part, schema: Schema, rows: dict[Situation, Cell]) -> bool:
        """Fills in the situations, and says if each had a move. A fault counts only if it can arise."""
        situations = list(islice(_situations(part, schema), MAX_LISTED + 1))
        if len(situations) > MAX_LISTED:
            return False
        audit = self.audit(part)
        mover = self.mover(schema.name, schema.header[:-1], audit)

        def fill() -> None:
            for situation, options in reversed(situations):
                try:
                    if (move := mover.cell(situation, options)) is not None:
                        rows[situation] = move
                except InputError as error:
                    if isinstance(error.__context__, Stalled):
                        raise

        audit.run(fill)
        return len(rows) == len(situations)

    def _survey(self, part: Part, free: Iterable[str]) -> dict[str, Table]:
        movers: dict[str, Mover] = {}
        audit, asked = self.audit(part), count()

        def choose(call: Call, situation: Situation) -> Cell | None:
            if next(asked) > MAX_ROWS:
                raise TooLarge(_TOO_MANY)
            if call.name not in movers:
                if part.declares_tables and call.name not in part.schemas:
                    raise TooLarge(_GRAPH)
                if self._name_for(call.name) is None:
                    return None
                columns = part.schemas[call.name].header[:-1] if part.declares_tables else sorted(call.seen)
                movers[call.name] = self.mover(call.name, tuple(columns), audit)
            return movers[call.name].cell(situation, call.options.index)

        try:
            return audit.run(lambda: survey(part, choose, lambda call: call.name in free)[0])
        except TooLarge as refusal:
            check = "\n`synth check` can test them at this size, with no other flags." * (
                not part.declares_tables
            )
            raise TooLarge(f"{refusal}{check}") from None

    def audit(self, part: Part) -> Audit:
        return Audit([each for each in self.named.values() if callable(each)], part.start.function)

    def _name_for(self, table: str) -> str | None:
        return next((name for name in (table, identifier(table)) if name in self.named), None)

    def mover(self, table: str, columns: tuple[str, ...], audit: Audit, met: Iterable[str] = ()) -> "Mover":
        """`met` are the other tables that are known."""
        if (name := self._name_for(table)) is None:
            self._refuse_missing([table], [*met, table])
        return Mover(self.named[name], name, columns, audit)

    def _table(self, schema: Schema, rows: dict[Situation, Cell]) -> Table:
        return Computed(schema, rows, f"{self._name_for(schema.name)} in {self.source}")

    def _refuse_missing(self, missing: list[str], tables: Iterable[str]) -> NoReturn:
        self._refuse_misspelt(missing, tables)
        raise InputError(f"{self.source} has no function {identifier(missing[0])}. Add one.")

    def _refuse_misspelt(self, missing: Iterable[str], tables: Iterable[str]) -> None:
        wanted, taken = list(map(identifier, missing)), set(map(self._name_for, tables))
        for name, function in self.named.items():
            close = get_close_matches(name.lower(), [each.lower() for each in wanted])
            if name not in taken and (self.helpers is None or (close and name not in self.helpers)):
                advice = suggest(name, wanted or map(identifier, tables))
                raise _at_definition(function, f"{name} is no table of this game. {advice}")


def identifier(name: str) -> str:
    """A table's or a column's name as Python allows it."""
    return re.sub(r"\W|^\d", "_", name) + "_" * keyword.iskeyword(name)


class Mover:
    """Calls one table's function with the columns that it asks for."""

    def __init__(self, function: Function, name: str, columns: tuple[str, ...], audit: Audit) -> None:
        self.function, self.name, self.columns, self.audit = function, name, columns, audit
        try:
            parameters = inspect.signature(function).parameters.values()
        except (TypeError, ValueError):
            raise InputError(f"{name} should be a function of its columns, not {function!r:.60}.") from None
        self.names = frozenset(columns)
        known = {identifier(column): column for column in columns}
        # The column for each of its keywords.
        self.takes: dict[str, str] = {}
        for each in parameters:
            if each.kind == each.VAR_KEYWORD:
                self.takes |= {column: column for column in columns if column not in self.takes.values()}
            elif each.name in known:
                self.takes[each.name] = known[each.name]
            elif each.default is each.empty or get_close_matches(each.name, known, cutoff=0.85):
                advice = suggest(each.name, known) if known else "This table sees nothing."
                raise _at_definition(function, f"{name} sees no column {each.name}. {advice}")
        self.takes_all = self.takes == {column: column for column in columns}

    def arguments(self, seen: dict[str, Any]) -> dict[str, Any]:
        """Plain values, since a class of the rules' own could carry more than a table shows."""
        given = seen if self.takes_all else {name: seen[column] for name, column in self.takes.items()}
        for value in given.values():
            if not (_BARE.issuperset(map(type, value)) if type(value) is tuple else type(value) in _BARE):
                given = {name: decode(cell_of(each)) for name, each in given.items()}
                break
        # Whether two equal values are one object is in no table. This version of marshal copies each afresh.
        return marshal.loads(marshal.dumps(given, 2)) if self.audit.sees_identity else given

    def move(self, given: dict[str, Any]) -> Any:
        audited = self.audit.is_due()
        try:
            move = self.function(**given)
        except MemoryError:
            raise
        except (Exception, SystemExit, Stalled) as error:
            called = f"It was called as {self.spelt(given)}."
            with suppress(AttributeError):
                code = code_of(self.function)
                raise InputError(f"{blame(error, code.co_filename, code.co_firstlineno)}\n{called}") from None
            raise InputError(f"{type(error).__name__}: {error}\n{called}") from None
        if audited:
            self.audit.note(self, given, move)
        return move

    def cell(self, situation: Situation, options: Mapping[Cell, int]) -> Cell | None:
        stored = getattr(self.function, "table", None)
        if isinstance(stored, Table) and stored.schema.header[:-1] == self.columns:
            # A result's table may lack a row, as any table may.
            return stored.move(situation)
        given = self.arguments(dict(zip(self.columns, map(decode, situation), strict=True)))
        move = self.move(given)
        with suppress(Mistake):
            if (cell := cell_of(move)) in options:
                return cell
        raise self.illegal(given, move, options)

    def illegal(self, given: dict[str, Any], move: object, options: Iterable[Cell] | None) -> InputError:
        try:
            cell_of(move)
            but = f"the options are {abridge(options)}" if options else "that is not among the options"
            problem = f"{self.spelt(given)} returns {move!r:.60}, but {but}"
        except Mistake as mistake:
            problem = f"{self.spelt(given)} returns no move: {mistake}"
        with suppress(AttributeError):
            code = code_of(self.function)
            line = last_return(partial(self.function, **given), [code.co_filename])
            return at_line(*line or (code.co_filename, code.co_firstlineno), problem)
        return InputError(f"{problem}.")

    def spelt(self, given: dict[str, Any]) -> str:
        return f"{self.name}({', '.join(f'{name}={value!r:.60}' for name, value in given.items())})"

    def refusal(self, message: str) -> InputError:
        return _at_definition(self.function, message)


def _at_definition(function: Function, message: str) -> InputError:
    try:
        code = code_of(function)
    except AttributeError:
        return InputError(message)
    first, newline, source = str(at_line(code.co_filename, code.co_firstlineno, message)).partition("\n")
    # The message has its own last stop.
    return InputError(first.removesuffix(".") + newline + source)


def _situations(part: Part, schema: Schema) -> Iterator[tuple[Situation, Mapping[Cell, int]]]:
    """All that a table might see, with the options there."""
    if explored := part.explored:
        yield from ((it.situation, it.options.index) for it in explored.decisions if it.table == schema.name)
        return
    if not schema.move.closed:
        raise TooLarge(_GRAPH)

    def cells(column: Column, now: int) -> Iterable[Cell]:
        return column.cells if column.lengths is None else sequences(max(now, column.lengths.start))

    options = dict.fromkeys(cells(schema.move, 0), 0)
    # The plays so far are equally long in each column.
    for now in range(max(len(column.lengths or [0]) for column in (*schema.seen, schema.move))):
        yield from ((row, options) for row in product(*(cells(column, now) for column in schema.seen)))
