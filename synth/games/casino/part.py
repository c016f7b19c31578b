"""The casino game, as the rest of the program sees it: flat tables while they fit, and then a graph."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from synth.core.calls import Play, Then
from synth.core.errors import Rejected, TooLarge, counted
from synth.core.evidence import Certificate, Recipe, require_recipe
from synth.core.game import Attempt, Formulation, Goal, Part
from synth.core.replay import Policy, Replay
from synth.core.table import Schema, Strategy, Table
from synth.games.casino import bounds, rules
from synth.games.casino.flat import Rows, winning_rows
from synth.games.mulligan import story
from synth.games.mulligan.part import MulliganPart
from synth.games.mulligan.setting import Setting

if TYPE_CHECKING:
    # Graphs need numpy, which checking tables or a certificate does not wait for.
    from synth.games.casino.graph import Graph

MAX_FLAT_ROUNDS = 14
MAX_ROUNDS = 200
_FLAT_TABLES = ("master_plays", "slave_play")
_FIND_GRAPH = Attempt({"name": "graph"}, "own", "strategy")
_FIND_BOUNDS = Attempt({"name": bounds.NAME, "version": bounds.VERSION}, "own", "proof")
# The head start that the direct searches have on the solvers.
_LEAD = 2.0


class Casino(Part):
    rounds: int
    mulligans: int

    def tables(self, graph: "Graph") -> Strategy:
        return {rules.GRAPH.name: graph.table()}

    def search(self, recipe: Recipe) -> Strategy | Certificate | None:
        # Both searches go a few calls deeper for each round.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 100 * self.rounds))
        if recipe == _FIND_BOUNDS.recipe:
            from synth.games.casino.needs import refute

            proof = refute(self.rounds, self.mulligans)
            return None if proof is None else Certificate(bounds.KIND, self.name, recipe, proof)
        from synth.games.casino.search import find_graph

        graph = find_graph(self.rounds, self.mulligans)
        return None if graph is None else self.tables(graph)

    def check_own(self, certificate: Certificate) -> str:
        if certificate.kind != bounds.KIND:
            return super().check_own(certificate)
        require_recipe(certificate.recipe, bounds.NAME, bounds.VERSION)
        if certificate.lowering is not None or certificate.symmetries or certificate.tightening:
            raise Rejected("A casino certificate has no lowering, symmetries or tightening.")
        missed = bounds.check_bounds(certificate.proof, self.rounds, self.mulligans)
        return (
            f"The team cannot play {counted(self.rounds, 'round')} on {counted(self.mulligans, 'Mulligan')}. "
            f"Whatever it does, it loses to at least {missed:,} of Bob's {1 << self.rounds:,} sequences."
        )


class FlatCasino(Casino, MulliganPart):
    def __init__(self, rounds: int, mulligans: int) -> None:
        super().__init__(Setting.without_cards(rounds, mulligans))
        self.rounds, self.mulligans = rounds, mulligans

    def attempts(self, goal: Goal) -> list[Attempt]:
        general = super().attempts(goal)
        if goal.binds(self.schemas):
            return general
        return [_FIND_BOUNDS, _FIND_GRAPH, *(replace(one, delay=one.delay + _LEAD) for one in general)]

    def tables(self, graph: "Graph") -> Strategy:
        from synth.games.casino.playing import Team

        return self.strategy(*Team(graph).rows())

    def strategy(self, master: Rows, slave: Rows) -> dict[str, Table]:
        pairs = zip(_FLAT_TABLES, (master, slave), strict=True)
        return {name: Table(self.schemas[name], rows) for name, rows in pairs}

    def verify(self, strategy: Strategy) -> Replay:
        master, slave = (strategy[name].rows if name in strategy else {} for name in _FLAT_TABLES)
        if used := winning_rows(master, slave, self.rounds, self.mulligans):
            return Replay(1 << self.rounds, 0, None, self.strategy(*used))
        return super().verify(strategy)


class GraphCasino(Casino):
    def __init__(self, rounds: int, mulligans: int) -> None:
        self.rounds, self.mulligans = rounds, mulligans
        self.start = Then(rules.rules, (rounds, mulligans))
        self._setting = Setting.without_cards(rounds, mulligans)

    @property
    def schemas(self) -> Mapping[str, Schema]:
        return {rules.GRAPH.name: rules.GRAPH}

    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        raise Rejected(f"Past {MAX_FLAT_ROUNDS} rounds, a certificate must be of kind {bounds.KIND!r}.")

    def exact_recipe(self, goal: Goal) -> Recipe:
        raise TooLarge(f"The casino has a constraint model only up to {MAX_FLAT_ROUNDS} rounds.")

    def attempts(self, goal: Goal) -> list[Attempt]:
        if goal.given or goal.near:
            raise TooLarge(f"--given and --near need flat tables, which stop at {MAX_FLAT_ROUNDS} rounds.")
        return [_FIND_BOUNDS, _FIND_GRAPH]

    def policy(self, strategy: Strategy) -> Policy:
        from synth.games.casino.playing import Team

        return Team(self._checked(strategy)).policy

    def verify(self, strategy: Strategy) -> Replay:
        """Raises Rejected for a graph that fails, since the plays that it loses cannot be counted."""
        return Replay(1 << self.rounds, 0, None, dict(self.tables(self._checked(strategy))))

    def narrate(self, play: Play) -> list[str]:
        lines = story.narrate(self._setting, rules.as_listed(self.rounds, play))
        # The second line announces all of the Master's plays, which here come one by one.
        return lines[:1] + lines[2:]

    def outcome(self, play: Play) -> dict[str, int | str]:
        return story.outcome(self._setting, rules.as_listed(self.rounds, play))

    def _checked(self, strategy: Strategy) -> "Graph":
        from synth.games.casino.graph import Graph, read_splits

        table = strategy.get(rules.GRAPH.name, Table(rules.GRAPH))
        return Graph(read_splits(table), self.rounds, self.mulligans)
