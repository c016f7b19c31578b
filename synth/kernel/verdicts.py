"""The referee's finding on a strategy, and how it stands to other rows."""

from collections.abc import Hashable
from dataclasses import dataclass

from synth.kernel.errors import Rejected, counted, figure
from synth.kernel.game import Game, Part
from synth.kernel.goal import Ignored
from synth.kernel.referee import Loss, Replay
from synth.kernel.tables import Situation, Strategy, Table


class Lost(Rejected):
    """The tables lose. `loss` is the first losing play of `part`."""

    def __init__(self, reason: str, part: Part, loss: Loss) -> None:
        super().__init__(reason)
        self.part, self.loss = part, loss


@dataclass(frozen=True)
class Departure:
    """A situation that arises, in which the move is not the one that a row of other tables gives."""

    table: str
    situation: str
    row: str
    old: str
    new: str


def verify_part(
    game: Game, part: Part, strategy: Strategy, given: Strategy, ignore: Ignored = frozenset()
) -> Replay:
    """Raises Rejected unless the strategy wins every play, keeps the given rows and ignores those columns."""
    replay = part.verify(strategy)
    if replay.loss is not None:
        where = f" of the {part.title}" if len(game.parts) > 1 else ""
        raise Lost(
            f"The tables fail in {figure(replay.lost)} of {counted(replay.plays, 'play')}{where}.",
            part,
            replay.loss,
        )
    for broken in departures(replay.used, given):
        raise Rejected(
            f"The tables play {broken.new} for {broken.situation}, but {broken.row} gives {broken.old}."
        )
    require_ignored(part, replay.used, strategy, ignore)
    return replay


def require_ignored(part: Part, used: Strategy, written: Strategy, ignore: Ignored) -> None:
    """Raises Rejected if two situations arise that differ only in ignored columns, and in their moves."""
    for name in sorted(used.keys() & {table for table, _ in ignore}):
        table = used[name]
        columns = table.schema.header[:-1]
        kept = [at for at, column in enumerate(columns) if (name, column) not in ignore]
        first: dict[Hashable, Situation] = {}
        for one, move in table.rows.items():
            other = first.setdefault((part.always_known(name, one), *[one[at] for at in kept]), one)
            if table.rows[other] != move:
                differing = [column for column, a, b in zip(columns, one, other, strict=True) if a != b]
                shown = [_cite(written[name], situation, table.rows[situation]) for situation in (other, one)]
                raise Rejected(
                    f"The tables win, but {name} depends on {' or '.join(differing)}, which it must ignore: "
                    f"{shown[0]}, and {shown[1]}."
                )


def _cite(table: Table, situation: Situation, move: str) -> str:
    row = table.row_for(situation)
    place = table.place(row) if row is not None and row in table.lines else table.source or table.schema.name
    return f"{place} gives {move} for {table.schema.describe(situation)}"


def departures(used: Strategy, rows: Strategy) -> list[Departure]:
    found = []
    for name, table in used.items():
        if (other := rows.get(name)) is None:
            continue
        for situation, move in table.rows.items():
            row = other.row_for(situation)
            if row is not None and other.rows[row] != move:
                found.append(
                    Departure(name, table.schema.describe(situation), other.place(row), other.rows[row], move)
                )
    return found
