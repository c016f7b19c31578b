"""From wherever a strategy is kept to a game's tables, or to its certificate."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeAlias

from synth.families.family import family_of
from synth.formats.certificates import CERTIFICATE, read_certificate
from synth.formats.folders import RECORD, read_folder, stored_record, table_folders
from synth.formats.spelling import suggest
from synth.formats.tables import TABLE_SUFFIXES, match_files, read_strategy, squash, strategy_files
from synth.kernel.certificate import Certificate
from synth.kernel.checker import KINDS
from synth.kernel.errors import InputError, Rejected, TooLarge
from synth.kernel.game import Game
from synth.kernel.games.casino.rules import MAX_FLAT_ROUNDS
from synth.kernel.goal import Goal, Ignored
from synth.kernel.tables import Strategy, Table
from synth.prose.hints import forgotten_flags, mismatch_hint, refuse_slips

PUBLISHED = "published"
LEAST = "least"


class HasFiles(Protocol):
    """A result that is still in memory."""

    @property
    def files(self) -> Mapping[str, bytes]: ...


# A path is that of a folder, of a Python file of functions, or of an IBM answer file.
StrategySource: TypeAlias = str | Path | HasFiles | Mapping[str, Callable[..., object]]


def source_path(source: StrategySource | None) -> Path | None:
    return Path(source) if isinstance(source, str | PathLike) and source != PUBLISHED else None


def source_name(source: StrategySource) -> str:
    if source == PUBLISHED or source_path(source):
        return str(source_path(source) or source)
    return "the mapping" if isinstance(source, Mapping) else "result"


def stored_files(game: Game, source: StrategySource) -> Mapping[str, bytes] | None:
    """The files of a folder or a result. Any other source has none."""
    if path := source_path(source):
        if path.is_file():
            return None
        nested = [] if not game.parts[0].declares_tables else table_folders(game)
        return read_folder(path, [*nested, *(f"{LEAST}/{part.name}" for part in game.parts)])
    if isinstance(source, Mapping):
        tables = {
            name: t for name, each in source.items() if isinstance(t := getattr(each, "table", 0), Table)
        }
        return strategy_files(tables) if tables and len(tables) == len(source) else None
    if isinstance(source, str):
        return None
    if not isinstance(files := getattr(source, "files", None), Mapping):
        raise InputError(
            'A strategy is a path, "published", a result, or a mapping from tables\' names to functions, '
            f"not {source!r:.60}."
        )
    if not files and getattr(source, "verdict", None) != "strategy":
        raise InputError("This result has no verdict, and so neither tables nor a certificate.")
    return files


def load_strategy(game: Game, source: StrategySource, strict: bool = False) -> Strategy:
    """Tables may be missing, but not all of them. With `strict`, a misnamed table is an error."""
    if (files := stored_files(game, source)) is not None:
        return tables_among(game, files, source_name(source), strict)
    if source == PUBLISHED:
        from synth.strategies.published import published_strategy

        return published_strategy(game)
    from synth.strategies.functions import Functions

    if functions := Functions.of(source):
        return functions.played(game)
    path = Path(source_name(source))
    if path.suffix.lower() in TABLE_SUFFIXES and match_files([path.name], game.schemas, ""):
        raise InputError(f"{path} is one table. Give the folder that holds it.")
    from synth.families.casino.ibm import read_answer

    return read_answer(game, path)


def load_rows(game: Game, source: StrategySource | None, arising_only: bool = False) -> Strategy:
    """The rows of `--given` or `--near`, where a row that was passed over would change the question."""
    if source is None:
        return {}
    if stored_files(game, source) is None:
        from synth.strategies.functions import Functions

        if functions := Functions.of(source):
            return functions.rows(game, arising_only)
    rows = load_strategy(game, source, strict=True)
    if (path := source_path(source)) and path.is_dir():
        _refuse_strays(game, path, rows)
    for table in rows.values():
        refuse_slips(table)
    return rows


def load_given(game: Game, source: StrategySource | None) -> Strategy:
    """A move that is legal nowhere is a slip, and would make any game "impossible"."""
    given = load_rows(game, source, arising_only=True)
    for table in given.values():
        legal = table.schema.move.cells
        for move in sorted(set(table.rows.values()) - set(legal)) if legal else ():
            row = next(row for row in table.rows if table.rows[row] == move)
            raise InputError(f"{table.place(row)}: {move} is never an option. {suggest(move, legal)}")
    return given


def written_rows(rows: Strategy) -> Strategy:
    """The tables that were not worked out from functions."""
    if not rows:
        return rows
    from synth.strategies.functions import Computed

    return {name: table for name, table in rows.items() if not isinstance(table, Computed)}


def stored_certificate(game: Game, source: StrategySource) -> Certificate:
    """A certificate that rests on constraints. What no other parameters would mend is refused first."""
    files, name = stored_files(game, source) or {}, source_name(source)
    record = stored_record(files.get(RECORD))
    certificate = read_certificate(files) if CERTIFICATE in files else None
    if not certificate and record.get("command") != "sweep":
        raise InputError(
            f"{name} holds no certificate. Leave it out to export the whole game, or name a subfolder that "
            "proves a game lost. For the casino's flat tables, add --format ibm. "
            + _how_to_check(game, files)
        )
    if certificate and certificate.kind not in KINDS:
        raise InputError(
            f"The certificate in {name} rests on no constraints, so it has no form for outside solvers. "
            + _how_to_check(game, files)
        )
    if certificate and (certificate.within is not None or certificate.recipe.get("name") == "odds"):
        raise InputError(
            f"The certificate in {name} shows that tables are the nearest or the best, and export cannot "
            "rebuild its constraints. To confirm it, run `synth check` on the folder that holds those tables."
        )
    if (hint := mismatch_hint(game, record)) or not certificate:
        raise (Rejected if certificate else InputError)(hint)
    return certificate


def has_tables(files: Mapping[str, bytes]) -> bool:
    """Matching them to a game's tables would explore it."""
    return any(name.lower().endswith(TABLE_SUFFIXES) for name in files)


def tables_among(game: Game, files: Mapping[str, bytes], folder: str, strict: bool = False) -> Strategy:
    """A rules game is explored only for `strict`, or to say what is wrong with tables that do not win."""
    if CERTIFICATE in files and not has_tables(files):
        raise InputError(
            f"{folder} holds a proof of impossibility, and no tables. {_how_to_check(game, files)}"
        )
    try:
        if strict or game.parts[0].declares_tables:
            return _read_all(game, files, folder, strict)
        from synth.strategies.survey import read_by_playing

        with suppress(InputError):
            tables, sure = read_by_playing(game.parts[0], files, folder)
            if sure:
                return tables
        with suppress(TooLarge):
            return _read_all(game, files, folder, strict)
        return read_by_playing(game.parts[0], files, folder)[0]
    except InputError as error:
        hint = mismatch_hint(game, stored_record(files.get(RECORD)))
        raise InputError(f"{hint}\nIf this is the game that you meant: {error}") if hint else error from None


def _read_all(game: Game, files: Mapping[str, bytes], folder: str, strict: bool) -> Strategy:
    expected = [f"{name}.csv" for name in game.schemas]
    matched = match_files(list(files), game.schemas, folder).values()
    for name in files:
        if name.lower().endswith(TABLE_SUFFIXES) and name not in matched and (strict or not matched):
            raise InputError(
                f"{Path(folder, name)} is no table of {game.name}. Rename it, or move it away. "
                + suggest(name, expected)
            )
    if expected and not matched and not strict:
        raise _no_table(game, folder)
    return read_strategy(files, game.schemas, folder)


def _how_to_check(game: Game, files: Mapping[str, bytes]) -> str:
    flags = forgotten_flags(game, stored_record(files.get(RECORD)))
    adding = f", adding {flags}" if flags else ""
    return f"To confirm it and read what it proves, run `synth check` on it{adding}."


def _refuse_strays(game: Game, folder: Path, rows: Strategy) -> None:
    """A file that was not read, though its name is that of a table which is absent."""
    absent = [name for name in game.schemas if name not in rows]
    read = {Path(table.source) for table in rows.values()}
    files = [path for path in sorted([*folder.glob("*"), *folder.glob("*/*")]) if path.is_file()]
    for path in files:
        meant = [name for name in absent if squash(Path(name).name) == squash(path.name.partition(".")[0])]
        if meant and path not in read:
            names = " or ".join(str(folder / f"{name}.csv") for name in meant)
            raise InputError(f"{path} would not be read. Save it as {names}, or move it away.")
    if not rows and any(not path.name.startswith(".") for path in files):
        raise _no_table(game, folder)


def _no_table(game: Game, folder: str | Path) -> InputError:
    expected = ", ".join(f"{name}.csv" for name in game.schemas)
    programs = " A folder is never run: to use a Python file, name that file." * any(
        Path(folder).glob("*.py")
    )
    return InputError(f"{folder} holds no table of {game.name}. Expected {expected}.{programs}")


def load_goal(game: Game, given: StrategySource | None = None, ignore: Iterable[str] = ()) -> Goal:
    """What `--given` and `--ignore` ask for."""
    return Goal(load_given(game, given), ignore=ignored_columns(game, ignore))


def ignored_columns(game: Game, names: Iterable[str]) -> Ignored:
    """Each name is TABLE.COLUMN, and either half may have dots of its own."""
    return frozenset(_column(game, name) for name in names)


def _column(game: Game, name: object) -> tuple[str, str]:
    if not isinstance(name, str):
        raise InputError(f"--ignore takes text of the form TABLE.COLUMN, not {name!r:.60}.")
    if any(not family_of(part).has_rows for part in game.parts):
        raise InputError(f"--ignore needs flat tables, which stop at {MAX_FLAT_ROUNDS} rounds.")
    columns = {table: schema.header[:-1] for table, schema in game.schemas.items()}
    tables = sorted((table for table in columns if f"{name}.".startswith(f"{table}.")), key=len, reverse=True)
    for table in tables:
        if (column := name[len(table) + 1 :]) in columns[table]:
            return table, column
    if tables:
        valid = ", ".join(f"{tables[0]}.{column}" for column in columns[tables[0]])
        choice = f"Choose from {valid}." if valid else "It sees nothing."
        raise InputError(f"--ignore {name!r:.80} names no column that {tables[0]} sees. {choice}")
    raise InputError(
        f"--ignore {name!r:.80} names no table of this game. Write TABLE.COLUMN, "
        f"with one of these tables: {', '.join(columns) or 'none'}."
    )
