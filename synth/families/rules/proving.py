"""The jobs that look for a proof about a rules file."""

from dataclasses import replace

from synth.families.plan import Job, Problem
from synth.families.rules import counting
from synth.families.rules.decoding import decode
from synth.kernel.certificate import Certificate
from synth.kernel.checker import FACTORED, break_symmetries, factored
from synth.kernel.encoding import Recipe
from synth.kernel.game import Goal
from synth.kernel.games.rules.encoding import BY_TABLE, RulesFormulation
from synth.kernel.games.rules.part import RulesPart
from synth.kernel.games.rules.restriction import widened
from synth.kernel.referee import replay
from synth.kernel.tables import Strategy
from synth.solvers.answers import Refuted, Solved
from synth.solvers.engines import Engine, certificate_of, solve
from synth.solvers.protocol import Query

# Factoring pays where few rows serve very many plays, and where it leaves far fewer clauses.
NODES_PER_DECISION, SHRINKAGE = 20, 1.5

_PLAIN_COUNT = Job(counting.volume_recipe([0]), Engine.OWN, "proof", name="counting plays")
_COUNTS = replace(_PLAIN_COUNT, recipe={"name": "counts"}, share=4)


def proof_jobs(part: RulesPart, goal: Goal, blind: bool, covering: bool) -> list[Job]:
    """Those with the plainest reasons come first. A `blind` player's moves can often be put in any order.

    In a `covering` game no move tells anyone anything, so volume bounds add nothing to the plain count.
    """
    recipe, explored = part.encoding.exact_recipe(goal), part.explored
    dense = len(explored.graph.nodes) > NODES_PER_DECISION * len(explored.decisions)
    # With few rows, the proofs that strengthen the model are cheap, so they get more of the time.
    return [
        _PLAIN_COUNT if covering else _COUNTS,
        Job(recipe, Engine.LP, "proof", share=0.3),
        Job(recipe, Engine.SAT_SYMMETRY, delay=0.1, share=6 if blind else 1.5 if dense else 1),
        Job(recipe, Engine.SAT_FIXING, delay=0.2, share=2 if dense or covering else 0.5),
        *[Job(BY_TABLE, Engine.OWN, delay=0.5, share=5, name="CaDiCaL", held=True)] * dense,
    ]


def problem_of(part: RulesPart, recipe: Recipe, goal: Goal) -> Problem:
    """For any recipe that a certificate can cite."""
    formulation = part.encoding.formulate(recipe, goal)
    if not isinstance(formulation, RulesFormulation):
        return Problem(formulation.model, None)
    return Problem(
        formulation.model, lambda values: widened(decode(formulation, values), part.explored, goal)
    )


def prove(part: RulesPart, job: Job, goal: Goal) -> Strategy | Certificate | None:
    """Runs one of `proof_jobs` whose engine is OWN."""
    if job.recipe == BY_TABLE:
        return by_factoring(part, goal)
    return (counting.plain_count if job.recipe == _PLAIN_COUNT.recipe else counting.refute)(part, goal)


def by_factoring(part: RulesPart, goal: Goal) -> Strategy | Certificate | None:
    """CaDiCaL on the factored model, with its symmetries broken first, since factoring hides some."""
    from synth.solvers.automorphisms import generators

    model, decoded = problem_of(part, BY_TABLE, goal)
    if len(factored(model).constraints) * SHRINKAGE > len(model.constraints):
        return None
    symmetries = generators(model)
    match answer := solve(Engine.SAT, factored(break_symmetries(model, symmetries)), Query(expect_none=True)):
        case Solved(values) if decoded:
            return replay(part.start, part.schemas, decoded(values)).used
        case Refuted() if found := certificate_of(Engine.SAT, answer, part.name, BY_TABLE):
            return replace(found, lowering=FACTORED, symmetries=symmetries)
    return None
