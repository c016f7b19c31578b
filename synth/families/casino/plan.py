"""The jobs for a casino game: two direct searches, and behind them the Mulligan game's own."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from synth.families.mulligan.plan import MulliganPlan
from synth.families.plan import Job
from synth.kernel.certificate import Certificate
from synth.kernel.errors import TooLarge
from synth.kernel.game import Goal
from synth.kernel.games.casino import bounds, rules
from synth.kernel.games.casino.part import MAX_FLAT_ROUNDS, Casino, FlatCasino
from synth.kernel.tables import Strategy
from synth.solvers.engines import Engine

if TYPE_CHECKING:
    from synth.kernel.games.casino.graph import Graph

_FIND_GRAPH = Job({"name": "graph"}, Engine.OWN, "strategy")
_FIND_BOUNDS = Job({"name": bounds.NAME, "version": bounds.VERSION}, Engine.OWN, "proof")
# The head start that the direct searches have on the solvers.
_LEAD = 2.0


class CasinoPlan(MulliganPlan):
    part: Casino

    def jobs(self, goal: Goal) -> list[Job]:
        if not isinstance(self.part, FlatCasino):
            if goal.given or goal.near:
                raise TooLarge(
                    f"--given and --near need flat tables, which stop at {MAX_FLAT_ROUNDS} rounds."
                )
            return [_FIND_BOUNDS, _FIND_GRAPH]
        general = super().jobs(goal)
        if goal.binds(self.part.schemas):
            return general
        return [_FIND_BOUNDS, _FIND_GRAPH, *(replace(job, delay=job.delay + _LEAD) for job in general)]

    def search(self, job: Job, goal: Goal, seed: int) -> Strategy | Certificate | None:
        if job.recipe not in (_FIND_BOUNDS.recipe, _FIND_GRAPH.recipe):
            return super().search(job, goal, seed)
        rounds, mulligans, recipe = self.part.rounds, self.part.mulligans, job.recipe
        # Both searches go a few calls deeper for each round.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 100 * rounds))
        if recipe == _FIND_BOUNDS.recipe:
            from synth.families.casino.needs import refute

            proof = refute(rounds, mulligans)
            return None if proof is None else Certificate(bounds.KIND, self.part.name, recipe, proof)
        from synth.families.casino.search import find_graph

        graph = find_graph(rounds, mulligans)
        return None if graph is None else tables_of(self.part, graph)


plan_of = CasinoPlan


def tables_of(part: Casino, graph: "Graph") -> Strategy:
    if not isinstance(part, FlatCasino):
        return {rules.GRAPH.name: graph.table()}
    from synth.families.casino.playing import Team

    return part.strategy(*Team(graph).rows())
