"""Backing a "best" or a "certain" with a clausal proof that the checker accepts."""

from copy import copy

from synth.core.errors import Rejected, TooLarge
from synth.core.model import Linear, Model
from synth.proof.lowering import Cnf
from synth.proof.lrat import check_refutation
from synth.solvers import cadical
from synth.solvers.answers import Refuted

# Each unit of each variable's range costs a literal.
MAX_LITERALS = 500_000


def requiring(model: Model, expression: Linear, least: int) -> Model:
    """A copy of the model in which the expression reaches `least`."""
    stricter = copy(model)
    stricter.constraints = list(model.constraints)
    stricter.at_most(least, expression)
    return stricter


def refuted_by_clauses(model: Model, conflicts: int) -> bool:
    if sum(model.highs) > MAX_LITERALS:
        return False
    try:
        answer = cadical.solve(model, conflicts=conflicts)
        if not isinstance(answer, Refuted) or answer.proof is None:
            return False
        check_refutation(Cnf(model).clauses, answer.proof)
    except (Rejected, TooLarge):
        return False
    return True
