"""CaDiCaL on factored clauses, for a game in which few rows serve very many plays."""

from dataclasses import replace

from synth.families.rules.decoder import arising, problem_of
from synth.frontend.part import RulesPart
from synth.kernel.certificate import Certificate
from synth.kernel.checker import FACTORED, factored, lex_leader
from synth.kernel.encoding import Recipe
from synth.kernel.game import Goal
from synth.kernel.games.rules.encoding import BY_TABLE
from synth.kernel.tables import Strategy
from synth.solvers.automorphisms import generators
from synth.solvers.engine import SAT, Query, Solved

# Factoring pays where it leaves this many times fewer clauses.
SHRINKAGE = 1.5


def factored_recipe(part: RulesPart, goal: Goal) -> Recipe | None:
    model = part.encoding.formulate(BY_TABLE, goal).model
    return BY_TABLE if len(factored(model).constraints) * SHRINKAGE <= len(model.constraints) else None


def by_factoring(part: RulesPart, goal: Goal) -> Strategy | Certificate | None:
    """Symmetries are broken first, since factoring hides some."""
    if (recipe := factored_recipe(part, goal)) is None:
        return None
    model, decode, _ = problem_of(part, recipe, goal)
    symmetries = generators(model)
    answer = SAT.solve(factored(lex_leader(model, symmetries)), Query(expect_none=True))
    if isinstance(answer, Solved) and decode:
        return arising(part, decode(answer.values))
    found = SAT.certificate(answer, part.name, recipe)
    return found and replace(found, lowering=FACTORED, symmetries=symmetries)
