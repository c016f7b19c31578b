"""Finding ever better moves, then a proof that none are better. It runs in a child that may be killed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from math import floor
from typing import Any

from synth.analyses.odds.local_search import restarts
from synth.analyses.refutation import CONFLICTS, Proved, settle, settle_by_cases, settle_by_clauses
from synth.kernel.analyses.claims import requiring
from synth.kernel.analyses.odds.model import OddsModel
from synth.kernel.analyses.odds.tree import Moves, OddsTree
from synth.kernel.checker import excess, tighten
from synth.kernel.errors import TooLarge
from synth.runtime.deadline import Deadline
from synth.runtime.progress import report
from synth.search.jobs import Effort
from synth.solvers.engine import CP, Query, Solved

FIRST_RESTARTS = 3
FIRST_SECONDS = 0.5
# By how much each round lengthens the search and the proof.
GROWTH = 4
# Proofs of larger models are tried only once the solver has found no better tables to be possible.
MAX_EARLY_PROOF = 1_500
# Larger models take too long over their one LP.
MAX_AIMED = 10_000


@dataclass(frozen=True)
class Incumbent:
    """The best moves so far. `optimal` is the solver's word that none are better, and `proof` shows it."""

    moves: Moves
    odds: Fraction
    optimal: bool = False
    proof: Proved | None = None

    @classmethod
    def of(cls, tree: OddsTree, moves: Moves) -> "Incumbent":
        return cls(moves, tree.values(moves)[tree.root])


@dataclass
class Improver:
    """No tables have odds above `ceiling`."""

    tree: OddsTree
    best: Incumbent
    ceiling: Fraction
    effort: Effort
    until: Deadline

    def run(self) -> None:
        """Reports each new incumbent, up to one that is proved best."""
        for better in self._improvements():
            self.best = better
            report(best=better)
            if better.proof or better.odds == self.ceiling:
                return

    def _improvements(self) -> Iterator[Incumbent]:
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
            if self.best.optimal or len(model.model.highs) <= MAX_EARLY_PROOF:
                yield from self._prove(model, scale)
            if not self.best.optimal:
                yield from self._search(model, scale)
            scale *= GROWTH

    def _better(self, offers: Iterable[Moves]) -> Iterator[Incumbent]:
        return (each for moves in offers if (each := Incumbent.of(self.tree, moves)).odds > self.best.odds)

    def _aim(self, model: OddsModel) -> Iterator[Incumbent]:
        """Asks for all that the LP allows. That leaves no room, so perfect codes are found at once."""
        from synth.solvers.lp import tightest_count

        asked = model.model.copy()
        asked.at_most(least := floor(self.best.odds * model.units) + 1, model.objective, demand=True)
        count = tightest_count(asked)
        multipliers = Counter({number - 1: multiplier for number, multiplier in count})
        if not (weight := multipliers[len(model.model.constraints)]):
            return
        if (spare := -excess(asked, multipliers) // weight) >= 0:
            most = tighten(requiring(model.model, model.objective, least + spare), count)
            if not isinstance(answer := settle_by_clauses(most, CONFLICTS), Solved):
                return
            yield from self._better([moves_in(model, answer.values)])
        if isinstance(proof := settle_by_cases(model.better_than(self.best.odds), (), 1), Proved):
            yield replace(self.best, proof=proof)

    def _search(self, model: OddsModel, scale: int) -> Iterator[Incumbent]:
        query = Query(
            assume=[int(self.ceiling * model.units) - model.objective],
            maximize=model.objective,
            seed=(self.effort.seed + scale) % 2**31,
            workers=self.effort.workers,
            seconds=max(0.05, min(FIRST_SECONDS * scale, 0.9 * self.until.left)),
            hint=solution_for(model, self.best.moves),
        )
        if isinstance(answer := CP.solve(model.model, query), Solved):
            yield from self._better([moves_in(model, answer.values)])
            if answer.optimal:
                yield replace(self.best, optimal=True)

    def _prove(self, model: OddsModel, scale: int) -> Iterator[Incumbent]:
        moves = [at for at, name in enumerate(model.model.names) if name[0] == "move"]
        # Until the solver agrees, the tables may well not be best, and only a quick proof is worth a try.
        effort = scale if self.best.optimal else 1
        answer = settle(model.better_than(self.best.odds), moves, effort)
        if isinstance(answer, Proved):
            yield replace(self.best, proof=answer)
        elif isinstance(answer, Solved):
            yield from self._better([moves_in(model, answer.values)])


def moves_in(model: OddsModel, solution: Sequence[int]) -> Moves:
    taken = {d: m for d, moves in model.moves.items() for m, is_it in moves.items() if is_it.value(solution)}
    return [model.settled.get(d, taken.get(d, 0)) for d in range(len(model.tree.decisions))]


def solution_for(model: OddsModel, moves: Moves) -> list[int]:
    """The values that stand for some moves, as a start for the solver."""
    moves = [model.settled.get(decision, move) for decision, move in enumerate(moves)]
    values = model.tree.values(moves)

    def value(name: tuple[Any, ...]) -> int:
        group, at, part = name
        if group == "move":
            return int(moves[at] == part)
        node = model.tree.nodes[at]
        taken = group == "odds" or node.children[moves[node.decision]] == part
        return int(values[part] * model.odds[part].units) if taken else 0

    return list(map(value, model.model.names))
