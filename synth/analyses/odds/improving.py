"""Finding ever better moves, then a proof that none are better. It runs in a child that may be killed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from itertools import islice
from math import floor

from synth.analyses.odds.local_search import restarts
from synth.analyses.settling import CONFLICTS, Proved, settle, settle_by_cases, settle_by_clauses
from synth.kernel.analyses.claims import requiring
from synth.kernel.analyses.odds.model import OddsModel
from synth.kernel.analyses.odds.tree import Moves, OddsTree
from synth.kernel.checker import excess, tighten
from synth.kernel.errors import TooLarge
from synth.runtime.deadline import Deadline
from synth.runtime.progress import report
from synth.search.jobs import Effort
from synth.solvers.engine import Query, Solved
from synth.solvers.engines import Engine, solve

FIRST_RESTARTS = 3
FIRST_SECONDS = 0.5
# By how much each round lengthens the search and the proof.
GROWTH = 4
# Proofs of larger models are tried only once the solver has found no better tables to be possible.
MAX_EARLY_PROOF = 1_500
# Larger models take too long over their one LP.
MAX_AIMED = 10_000


class Best(StrEnum):
    """Whether no tables do better."""

    PROVED = "proved"
    SOLVER = "solver"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Standing:
    """The best moves so far. Those that reach the ceiling are proved best with no `proof` of their own."""

    moves: Moves
    odds: Fraction
    best: Best
    proof: Proved | None = None


class Improver:
    """No tables have odds above `ceiling`."""

    def __init__(
        self, tree: OddsTree, moves: Moves, ceiling: Fraction, effort: Effort, until: Deadline
    ) -> None:
        self.tree, self.ceiling, self.effort, self.until = tree, ceiling, effort, until
        self.standing = self._weighed(moves)

    def run(self) -> None:
        """Reports each new standing, up to one that is proved best."""
        for standing in self._improvements():
            self.standing = standing
            report(best=standing)
            if standing.best is Best.PROVED:
                return

    def _improvements(self) -> Iterator[Standing]:
        more = restarts(self.tree, self.effort.seed)
        yield from self._better(islice(more, FIRST_RESTARTS))
        try:
            model = OddsModel(self.tree)
        except TooLarge:
            yield from self._better(more)
            return
        if len(model.model.highs) <= MAX_AIMED:
            yield from self._aim(model)
        scale = 1
        while True:
            if self.standing.best is Best.SOLVER or len(model.model.highs) <= MAX_EARLY_PROOF:
                yield from self._prove(model, scale)
            if self.standing.best is Best.UNKNOWN:
                yield from self._search(model, scale)
            scale *= GROWTH

    def _weighed(self, moves: Moves) -> Standing:
        odds = self.tree.values(moves)[self.tree.root]
        return Standing(moves, odds, Best.PROVED if odds == self.ceiling else Best.UNKNOWN)

    def _better(self, offers: Iterable[Moves]) -> Iterator[Standing]:
        return (each for each in map(self._weighed, offers) if each.odds > self.standing.odds)

    def _aim(self, model: OddsModel) -> Iterator[Standing]:
        """Asks for all that the LP allows. That leaves no room, so perfect codes are found at once."""
        from synth.solvers.lp import tightest_count

        asked = model.model.copy()
        asked.at_most(least := floor(self.standing.odds * model.units) + 1, model.objective, demand=True)
        count = tightest_count(asked)
        multipliers = Counter({number - 1: multiplier for number, multiplier in count})
        if not (weight := multipliers[len(model.model.constraints)]):
            return
        if (spare := -excess(asked, multipliers) // weight) >= 0:
            most = tighten(requiring(model.model, model.objective, least + spare), count)
            if not isinstance(answer := settle_by_clauses(most, CONFLICTS), Solved):
                return
            yield from self._better([model.moves(answer.values)])
        if isinstance(proof := settle_by_cases(model.better_than(self.standing.odds), (), 1), Proved):
            yield replace(self.standing, best=Best.PROVED, proof=proof)

    def _search(self, model: OddsModel, scale: int) -> Iterator[Standing]:
        query = Query(
            assume=[int(self.ceiling * model.units) - model.objective],
            maximize=model.objective,
            seed=(self.effort.seed + scale) % 2**31,
            workers=self.effort.workers,
            seconds=max(0.05, min(FIRST_SECONDS * scale, 0.9 * self.until.left)),
            hint=model.solution(self.standing.moves),
        )
        if isinstance(answer := solve(Engine.CP, model.model, query), Solved):
            yield from self._better([model.moves(answer.values)])
            if answer.optimal:
                yield replace(self.standing, best=Best.SOLVER)

    def _prove(self, model: OddsModel, scale: int) -> Iterator[Standing]:
        moves = [at for at, name in enumerate(model.model.names) if name[0] == "move"]
        # Until the solver agrees, the tables may well not be best, and only a quick proof is worth a try.
        effort = scale if self.standing.best is Best.SOLVER else 1
        answer = settle(model.better_than(self.standing.odds), moves, effort)
        if isinstance(answer, Proved):
            yield replace(self.standing, best=Best.PROVED, proof=answer)
        elif isinstance(answer, Solved):
            yield from self._better([model.moves(answer.values)])
