"""Winning a game that is too large to explore. The referee needs only the plays that the tables allow."""

from synth.families.rules.lazy import lazy_strategy
from synth.formats.tables import strategy_files
from synth.kernel.game import Game
from synth.kernel.tables import read_csv
from synth.kernel.verdicts import verify_part
from synth.prose.search import Stage, searching
from synth.runtime.progress import report
from synth.search.portfolio import Won

NAME = "lazy belief-state search"


def won_unexplored(game: Game, time_limit: float | None = None) -> dict[str, Won] | None:
    """As in the portfolio, what is replayed is what the kernel reads from the bytes that will be stored."""
    part = game.parts[0]
    if part.family != "rules":
        return None
    report(searching([NAME]), step=Stage.SEARCHING)
    if (found := lazy_strategy(part.start, time_limit or 0)) is None:
        return None
    files = strategy_files(found)
    written = {name: read_csv(name, files[f"{name}.csv"], table.schema) for name, table in found.items()}
    rows = {name: len(table.rows) for name, table in written.items()}
    return {part.name: Won(files, verify_part(game, part, written, {}), rows, NAME)}
