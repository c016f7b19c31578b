"""From a folder, the word `published` or an IBM answer file, to a game's tables."""

from pathlib import Path

from synth.core.errors import InputError, suggest
from synth.core.game import Game
from synth.core.table import Strategy
from synth.files.results import read_folder, table_folders
from synth.files.tables import TABLE_SUFFIXES, match_files, read_strategy

PUBLISHED = "published"


def load_rows(game: Game, reference: str | Path | None) -> Strategy:
    """The rows of `--given` or `--near`, where a table that was passed over would change the question."""
    if reference is None:
        return {}
    if reference != PUBLISHED and Path(reference).is_dir():
        _refuse_strays(game, Path(reference))
    return load_strategy(game, reference, strict=True)


def load_given(game: Game, reference: str | Path | None) -> Strategy:
    """A move that is legal nowhere is a slip, and would make any game "impossible"."""
    given = load_rows(game, reference)
    for table in given.values():
        legal = table.schema.move.cells
        for move in sorted(set(table.rows.values()) - set(legal)) if legal else ():
            row = next(row for row in table.rows if table.rows[row] == move)
            raise InputError(f"{table.place(row)}: {move} is never an option. {suggest(move, legal)}")
    return given


def _refuse_strays(game: Game, folder: Path) -> None:
    """Files with a table's name that would not be read: of another type, or in a misspelt subfolder."""
    subfolders = table_folders(game)
    names = {name.rpartition("/")[2].casefold() for name in game.schemas}
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        if path.stem.casefold() not in names or path.is_dir():
            continue
        if path.parent != folder and path.parent.name not in subfolders:
            if subfolders and not all((folder / name).is_dir() for name in subfolders):
                advice = suggest(path.parent.name, subfolders)
                raise InputError(f"{path} is in a folder that {game.name} does not read. {advice}")
        elif not any(path.with_suffix(suffix).exists() for suffix in TABLE_SUFFIXES) and (
            path.suffix.lower() not in TABLE_SUFFIXES
        ):
            raise InputError(f"{path} cannot be read. Save it as {path.stem}.csv.")


def load_strategy(game: Game, reference: str | Path, strict: bool = False) -> Strategy:
    """Tables may be missing, but not all of them. With `strict`, a misnamed table is an error."""
    if reference == PUBLISHED:
        from synth.games.published import published_strategy

        return published_strategy(game)
    if Path(reference).is_file():
        from synth.games.casino.ibm import read_answer

        return read_answer(game, Path(reference))
    files = read_folder(Path(reference), table_folders(game))
    expected = [f"{name}.csv" for name in game.schemas]
    matched = match_files(list(files), game.schemas, str(reference)).values()
    for name in files:
        if name.lower().endswith(TABLE_SUFFIXES) and name not in matched and (strict or not matched):
            raise InputError(f"{Path(reference, name)} is no table of {game.name}. {suggest(name, expected)}")
    if expected and not matched and not strict:
        raise InputError(f"{reference} holds no table of {game.name}. Expected {', '.join(expected)}.")
    return read_strategy(files, game.schemas, str(reference))
