"""Strategies and proofs from the model that counts interchangeable histories."""

from collections import defaultdict
from collections.abc import Sequence

from synth.families.rules.decoder import completed
from synth.frontend.part import RulesPart
from synth.kernel.certificate import Certificate
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules import histories
from synth.kernel.games.rules.histories import EMPTY, HistoriesFormulation
from synth.kernel.goal import Goal
from synth.kernel.model import Linear
from synth.kernel.tables import Strategy
from synth.solvers.engine import BRANCH_AND_BOUND, DESCENT, FEASIBILITY_JUMP, Query, Solved

STEPS_PER_NODE, MOST_CASES = 30, 200
# Counting pays where there are this many forks to a kind.
SHRINKAGE = 2


def counted(part: RulesPart, goal: Goal) -> HistoriesFormulation | None:
    """None where the histories are too many, or too few are alike."""
    game = part.encoding.reduced(goal)
    try:
        found = part.encoding.counted(goal, min(STEPS_PER_NODE * len(game.live), histories.MAX_STEPS))
    except TooLarge:
        return None
    return HistoriesFormulation(found) if len(found.kind_of) > SHRINKAGE * len(found.kinds) else None


def counted_strategy(part: RulesPart, goal: Goal, seed: int, work: int | None = None) -> Strategy | None:
    """A brief search needs no library."""
    if not (formulation := counted(part, goal)):
        return None
    answer = (DESCENT if work else FEASIBILITY_JUMP).solve(formulation.model, Query(seed=seed, work=work))
    if not isinstance(answer, Solved):
        return None
    # The model is a relaxation, so its solution may lose.
    return completed(part, goal, _dealt(formulation, answer.values), formulation.histories.informed)


def _dealt(formulation: HistoriesFormulation, solution: Sequence[int]) -> dict[int, int]:
    """Deals the counted moves out to the live forks."""
    found, left, chosen = formulation.histories, list(solution), dict[int, int]()
    live = [EMPTY]
    for history in live:
        for decision, options in found.forks[history].items():
            for option, longer in options.items():
                count = formulation.counts[found.kind_of[history, decision], found.outcomes[longer]]
                if left[count] and chosen.setdefault(decision, option) == option:
                    left[count] -= 1
                    live.append(longer)
                    break
    return chosen


def counted_proof(part: RulesPart, goal: Goal) -> Certificate | None:
    """Splits on how many of the opening rows that look alike make each move."""
    if not (formulation := counted(part, goal)):
        return None
    found = formulation.histories
    sizes = [0] * len(found.forks)
    for history in reversed(range(len(sizes))):
        sizes[history] = sum(
            1 + max(sizes[h] for h in fork.values()) for fork in found.forks[history].values()
        )
    alike: dict[object, dict[int, int]] = defaultdict(dict)
    for decision, options in found.forks[EMPTY].items():
        table, _, moves = found.game.decisions[decision]
        for option, history in options.items():
            count = formulation.counts[found.kind_of[EMPTY, decision], found.outcomes[history]]
            alike[table, moves.cells[option], sizes[history]][count] = 1
    sums = sorted(map(Linear, alike.values()), key=lambda each: -len(each.terms))
    return BRANCH_AND_BOUND.prove(
        formulation.model, Query(work=MOST_CASES, sums=sums), part.name, histories.RECIPE
    )
