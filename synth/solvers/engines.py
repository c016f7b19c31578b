"""The old names for `engine.py`, until their callers have moved."""

from synth.kernel.certificate import Certificate
from synth.kernel.encoding import Recipe
from synth.kernel.model import Model
from synth.solvers import engine
from synth.solvers.engine import PLAIN, Answer, Query

PROVER = engine.SAT


class Engine(engine.Engine):
    SAT, SAT_FIXING, CP, BRANCH_AND_BOUND = engine.SAT, engine.SAT_FIXING, engine.CP, engine.BRANCH_AND_BOUND


def solve(one: engine.Engine, model: Model, query: Query = PLAIN) -> Answer:
    return one.solve(model, query)


def certificate_of(one: engine.Engine, answer: Answer, part: str, recipe: Recipe) -> Certificate | None:
    return one.certificate(answer, part, recipe)
