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
    return {} if reference is None else load_strategy(game, reference, strict=True)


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
