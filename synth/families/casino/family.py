"""The jobs for a casino game: two direct searches, and behind them the Mulligan game's own."""

import sys
from dataclasses import replace

from synth.families.casino.graph_search import find_graph
from synth.families.casino.needs import refute
from synth.families.casino.team import Team
from synth.families.family import Direct, Job
from synth.families.mulligan.family import MulliganFamily
from synth.kernel.certificate import Certificate
from synth.kernel.errors import TooLarge
from synth.kernel.games.casino import bounds, rules
from synth.kernel.games.casino.graph import CasinoGraph
from synth.kernel.games.casino.part import Casino, FlatCasino
from synth.kernel.games.casino.rules import MAX_FLAT_ROUNDS
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy

# The head start that the direct searches have on the solvers.
_LEAD = 2.0


class CasinoFamily(MulliganFamily):
    part: Casino

    @property
    def has_rows(self) -> bool:
        return isinstance(self.part, FlatCasino)

    def jobs(self, goal: Goal) -> list[Job]:
        direct: list[Job] = [
            Direct("a search for bounds", self._bounds, finds="proof"),
            Direct("a search for a graph", self._graph, finds="strategy"),
        ]
        if not self.has_rows:
            if goal.given or goal.near:
                raise TooLarge(
                    f"--given and --near need flat tables, which stop at {MAX_FLAT_ROUNDS} rounds."
                )
            return direct
        general = super().jobs(goal)
        if goal.binds(self.part.schemas):
            return general
        return [*direct, *(replace(job, delay=job.delay + _LEAD, inline=False) for job in general)]

    def short_certificate(self, goal: Goal) -> Certificate | None:
        rounds = self.part.rounds
        if bounds.reach(rounds, min(self.part.mulligans, rounds)) == 1 << rounds:
            return None
        return Certificate(bounds.KIND, self.part.name, bounds.RECIPE, "")

    def _bounds(self, seed: int) -> Certificate | None:
        self._allow_depth()
        proof = refute(self.part.rounds, self.part.mulligans)
        return None if proof is None else Certificate(bounds.KIND, self.part.name, bounds.RECIPE, proof)

    def _graph(self, seed: int) -> Strategy | None:
        self._allow_depth()
        graph = find_graph(self.part.rounds, self.part.mulligans)
        return None if graph is None else tables_of(self.part, graph)

    def _allow_depth(self) -> None:
        """Both searches go a few calls deeper for each round."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 100 * self.part.rounds))


FAMILY = CasinoFamily


def tables_of(part: Casino, graph: CasinoGraph) -> Strategy:
    if not isinstance(part, FlatCasino):
        return {rules.GRAPH.name: graph.table()}
    return part.strategy(*Team(graph).rows())
