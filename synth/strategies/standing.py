"""How a strategy stands with the referee in one part of a game, whether it wins, loses or has gaps."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from synth.frontend.traces import Moves
from synth.kernel.cells import Cell
from synth.kernel.errors import Rejected
from synth.kernel.game import Part
from synth.kernel.referee import Replay
from synth.kernel.tables import Schema, Situation, Strategy, Table, is_wildcard
from synth.prose.story import story_of


@dataclass(frozen=True)
class Standing:
    """`arising` has a row, without wildcards, for each situation in which the tables gave a move.

    There is no `replay` if the referee refused the tables unplayed, and then `refusal` says why.
    """

    part: Part
    written: Strategy
    arising: Strategy
    replay: Replay | None
    refusal: str = ""

    @property
    def wins(self) -> bool:
        return self.replay is not None and self.replay.loss is None

    @property
    def has_gaps(self) -> bool:
        loss = self.replay and self.replay.loss
        return bool(loss and (loss.gap or len(self.written) < len(self.arising)))

    def intended(self) -> Strategy:
        """The arising rows. If the tables fail, also those that the failure may have cut off."""
        if self.wins:
            return self.arising
        spelt_out = _spelt_out({name: t.schema for name, t in self.arising.items()}, self.written)
        return {name: Table(t.schema, spelt_out[name].rows | t.rows) for name, t in self.arising.items()}


def schemas_in(part: Part, strategy: Strategy) -> Mapping[str, Schema]:
    """The part's tables, as far as they are known without exploring."""
    return part.schemas if part.declares_tables else {name: table.schema for name, table in strategy.items()}


def moves_of(part: Part, strategy: Strategy) -> Moves:
    return Moves(schemas_in(part, strategy), story_of(part).policy(strategy))


def judge(part: Part, strategy: Strategy, schemas: Mapping[str, Schema] | None = None) -> Standing:
    """`arising` has a table for each of the `schemas`, which by default are all of the part's."""
    schemas = part.schemas if schemas is None else schemas
    written = {name: strategy[name] for name in schemas if name in strategy}
    watched = {name: _Watched(t.schema, t.rows, t.source, t.lines) for name, t in written.items()}
    try:
        replay = part.verify(watched)
    except Rejected as rejected:
        return Standing(part, written, _spelt_out(schemas, written), None, str(rejected))
    used = {name: Table(schema) for name, schema in schemas.items()} | replay.used
    arising = {
        name: Table(table.schema, (watched[name].given if name in watched else {}) | table.rows)
        for name, table in used.items()
    }
    return Standing(part, written, arising, replay)


@dataclass
class _Watched(Table):
    """Notes each move that it gives, as the referee notes only the legal ones."""

    given: dict[Situation, Cell] = field(default_factory=dict)

    def move(self, situation: Situation) -> Cell | None:
        if (move := super().move(situation)) is not None:
            self.given[situation] = move
        return move


def _spelt_out(schemas: Mapping[str, Schema], written: Strategy) -> dict[str, Table]:
    tables = {name: Table(schema) for name, schema in schemas.items()}
    for name, table in written.items():
        tables[name].rows = {row: move for row, move in table.rows.items() if not any(map(is_wildcard, row))}
    return tables
