"""Finding ever better moves, then a proof that none are better. It runs in a child that may be killed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, islice
from math import floor
from typing import Any

from synth.analyses.odds.local_search import restarts
from synth.analyses.refutation import CONFLICTS, settle, settle_by_cases, settle_by_clauses
from synth.kernel.analyses.odds import Moves, OddsModel, OddsTree
from synth.kernel.certificate import Certificate
from synth.kernel.checker import excess, tighten
from synth.kernel.errors import TooLarge
from synth.kernel.model import requiring
from synth.runtime.deadline import Deadline
from synth.runtime.progress import keep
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
    proof: Certificate | None = None


def improve(tree: OddsTree, best: Incumbent, ceiling: Fraction, effort: Effort, until: Deadline) -> None:
    """Reports each new incumbent, up to one that is proved best. No tables have odds above `ceiling`."""

    def offers() -> Iterator[Moves | Certificate | None]:
        """None is the solver's word that the incumbent is optimal."""
        yield from islice(more := restarts(tree, effort.seed), FIRST_RESTARTS)
        try:
            model = OddsModel(tree)
        except TooLarge:
            yield from more
            return

        def heard(answer: object) -> list[Moves | Certificate]:
            if isinstance(answer, Solved):
                return [moves_in(model, answer.values)]
            return [answer] if isinstance(answer, Certificate) else []

        size, moves = (
            len(model.model.highs),
            [at for at, it in enumerate(model.model.names) if it[0] == "move"],
        )
        if size <= MAX_AIMED:
            yield from heard(_aim(model, best.odds))
            yield from heard(settle_by_cases(model.better_than(best.odds), (), 1))
        capped = requiring(model.model, model.objective * -1, -int(ceiling * model.units))
        for scale in (GROWTH**turn for turn in count()):
            if best.optimal or size <= MAX_EARLY_PROOF:
                # Until the solver agrees, the tables may well not be best, so only a quick proof is tried.
                yield from heard(settle(model.better_than(best.odds), moves, scale if best.optimal else 1))
            if not best.optimal:
                query = Query(
                    maximize=model.objective,
                    seed=(effort.seed + scale) % 2**31,
                    workers=effort.workers,
                    seconds=max(0.05, min(FIRST_SECONDS * scale, 0.9 * until.left)),
                    hint=solution_for(model, best.moves),
                )
                yield from heard(answer := CP.solve(capped, query))
                if isinstance(answer, Solved) and answer.optimal:
                    yield None

    for offer in offers():
        if not isinstance(offer, list):
            keep(best := replace(best, optimal=True, proof=offer))
        elif (odds := tree.values(offer)[tree.root]) > best.odds:
            keep(best := Incumbent(offer, odds))
        if best.proof or best.odds == ceiling:
            return


def _aim(model: OddsModel, odds: Fraction) -> Solved | None:
    """Asks for all that the LP allows. That leaves no room, so perfect codes are found at once."""
    from synth.solvers.lp import tightest_count

    asked = model.model.copy()
    asked.at_most(least := floor(odds * model.units) + 1, model.objective, demand=True)
    bound = tightest_count(asked)
    multipliers = Counter({number - 1: multiplier for number, multiplier in bound})
    weight = multipliers[len(model.model.constraints)]
    if not weight or (spare := -excess(asked, multipliers) // weight) < 0:
        return None
    most = tighten(requiring(model.model, model.objective, least + spare), bound)
    # To refute so much says nothing of the incumbent.
    return answer if isinstance(answer := settle_by_clauses(most, CONFLICTS), Solved) else None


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
