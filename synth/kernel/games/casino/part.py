"""The casino game: flat tables while they fit, and then a graph."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from synth.kernel.calls import Then
from synth.kernel.cells import Cell
from synth.kernel.games.casino import bounds, rules
from synth.kernel.games.casino.graph import CasinoGraph, read_splits
from synth.kernel.games.casino.rules import NoModel
from synth.kernel.games.mulligan.rules import MulliganPart
from synth.kernel.games.mulligan.setting import COLOURS, Case, Setting, sequences
from synth.kernel.model import Recipe, require_recipe
from synth.kernel.referee import Replay
from synth.kernel.tables import Schema, Situation, Strategy, Table

Rows: TypeAlias = dict[Situation, Cell]
MAX_ROUNDS = 200
_FLAT_TABLES = ("master_plays", "slave_play")


class Casino(MulliganPart):
    family = "casino"

    def __init__(self, rounds: int, mulligans: int) -> None:
        super().__init__(Setting(rounds, (Case(mulligans=mulligans),)))
        self.rounds, self.mulligans = rounds, mulligans

    def check_own(self, kind: str, recipe: Recipe, proof: str) -> int | None:
        if kind != bounds.KIND:
            return super().check_own(kind, recipe, proof)
        require_recipe(recipe, bounds.RECIPE)
        return bounds.check_bounds(proof, self.rounds, self.mulligans)


class FlatCasino(Casino):
    def strategy(self, master: Rows, slave: Rows) -> dict[str, Table]:
        pairs = zip(_FLAT_TABLES, (master, slave), strict=True)
        return {name: Table(self.schemas[name], rows) for name, rows in pairs}

    def verify(self, strategy: Strategy, weigh: bool = False) -> Replay:
        """A quick replay, which only ever confirms a win. Wildcards, gaps and losses go to the referee."""
        master, slave = (strategy[name].rows if name in strategy else {} for name in _FLAT_TABLES)
        master_used: Rows = {}
        slave_used: Rows = {}
        legal = set(sequences(self.rounds))
        for bob in sequences(self.rounds):
            if (plays := master.get((bob,))) not in legal:
                return super().verify(strategy, weigh)
            master_used[bob,], misses = plays, 0
            for now in range(self.rounds):
                if (colour := slave.get(seen := (bob[:now], plays[:now]))) not in COLOURS:
                    return super().verify(strategy, weigh)
                slave_used[seen] = colour
                misses += not bob[now] == plays[now] == colour
            if misses > self.mulligans:
                return super().verify(strategy, weigh)
        return Replay(1 << self.rounds, 0, None, self.strategy(master_used, slave_used), Fraction(weigh))


class GraphCasino(Casino):
    encoding: Any = NoModel(f"a casino of over {rules.MAX_FLAT_ROUNDS} rounds", bounds.KIND)

    def __init__(self, rounds: int, mulligans: int, start: Then) -> None:
        super().__init__(rounds, mulligans)
        self.start = start

    @cached_property
    def schemas(self) -> Mapping[str, Schema]:
        return {rules.GRAPH.name: rules.GRAPH}

    def verify(self, strategy: Strategy, weigh: bool = False) -> Replay:
        """Raises Rejected for a graph that fails, since the plays that it loses cannot be counted."""
        return Replay(1 << self.rounds, 0, None, {rules.GRAPH.name: self.graph(strategy).table()})

    def graph(self, strategy: Strategy) -> CasinoGraph:
        table = strategy.get(rules.GRAPH.name, Table(rules.GRAPH))
        return CasinoGraph(read_splits(table), self.rounds, self.mulligans)
