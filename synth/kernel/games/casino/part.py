"""The casino game: flat tables while they fit, and then a graph."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from synth.kernel.calls import Then
from synth.kernel.encoding import Recipe, require_recipe
from synth.kernel.games.casino import bounds, rules
from synth.kernel.games.casino.flat import Rows, winning_rows
from synth.kernel.games.casino.graph import CasinoGraph, read_splits
from synth.kernel.games.mulligan.part import MulliganPart
from synth.kernel.games.mulligan.setting import Setting
from synth.kernel.referee import Replay
from synth.kernel.tables import Schema, Strategy, Table

if TYPE_CHECKING:
    from synth.kernel.games.casino.encoding import CasinoEncoding

MAX_ROUNDS = 200
_FLAT_TABLES = ("master_plays", "slave_play")


class Casino(MulliganPart):
    family = "casino"

    def __init__(self, rounds: int, mulligans: int) -> None:
        super().__init__(Setting.without_cards(rounds, mulligans))
        self.rounds, self.mulligans = rounds, mulligans

    @cached_property
    def encoding(self) -> "CasinoEncoding":
        from synth.kernel.games.casino.encoding import CasinoEncoding

        return CasinoEncoding(self.setting)

    def check_own(self, kind: str, recipe: Recipe, proof: str) -> int | None:
        if kind != bounds.KIND:
            return super().check_own(kind, recipe, proof)
        require_recipe(recipe, bounds.NAME, bounds.VERSION)
        return bounds.check_bounds(proof, self.rounds, self.mulligans)


class FlatCasino(Casino):
    def strategy(self, master: Rows, slave: Rows) -> dict[str, Table]:
        pairs = zip(_FLAT_TABLES, (master, slave), strict=True)
        return {name: Table(self.schemas[name], rows) for name, rows in pairs}

    def verify(self, strategy: Strategy) -> Replay:
        master, slave = (strategy[name].rows if name in strategy else {} for name in _FLAT_TABLES)
        if used := winning_rows(master, slave, self.rounds, self.mulligans):
            return Replay(1 << self.rounds, 0, None, self.strategy(*used))
        return super().verify(strategy)


class GraphCasino(Casino):
    def __init__(self, rounds: int, mulligans: int, start: Then) -> None:
        super().__init__(rounds, mulligans)
        self.start = start

    @cached_property
    def schemas(self) -> Mapping[str, Schema]:
        return {rules.GRAPH.name: rules.GRAPH}

    def verify(self, strategy: Strategy) -> Replay:
        """Raises Rejected for a graph that fails, since the plays that it loses cannot be counted."""
        return Replay(1 << self.rounds, 0, None, {rules.GRAPH.name: self.graph(strategy).table()})

    def graph(self, strategy: Strategy) -> CasinoGraph:
        table = strategy.get(rules.GRAPH.name, Table(rules.GRAPH))
        return CasinoGraph(read_splits(table), self.rounds, self.mulligans)
