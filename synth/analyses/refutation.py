"""Solving a model, or else backing a "best" or a "certain" with a certificate that the kernel accepts."""

from collections.abc import Sequence
from typing import TypeAlias

from synth.kernel.certificate import Certificate, check_proof
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.game import MAIN
from synth.kernel.model import Model
from synth.solvers import cadical
from synth.solvers.engine import BRANCH_AND_BOUND, SAT, Engine, GaveUp, Query, Refuted, Solved

CASES, CONFLICTS = 60, 5_000
MAX_ENCODING_STEPS = 5_000_000
# A certificate has been checked. It names no recipe yet, since only the caller knows what built the model.
Settled: TypeAlias = Solved | Certificate | GaveUp


def settle(model: Model, preferred: Sequence[int], effort: int) -> Settled:
    """The work allowed grows in step with `effort`. `preferred` are the variables to split on first.

    Counting is good at how many fit where, and clauses at long chains of small steps, so both are tried.
    """
    answer = settle_by_cases(model, preferred, CASES * effort)
    return settle_by_clauses(model, CONFLICTS * effort) if isinstance(answer, GaveUp) else answer


def settle_by_cases(model: Model, preferred: Sequence[int], most_cases: int) -> Settled:
    return _checked(BRANCH_AND_BOUND, model, Query(work=most_cases, branch_on=preferred))


def settle_by_clauses(model: Model, conflicts: int) -> Settled:
    if cadical.encoding_steps(model) > MAX_ENCODING_STEPS:
        return GaveUp("the numbers are too large for clauses")
    return _checked(SAT, model, Query(work=conflicts))


def _checked(engine: Engine, model: Model, query: Query) -> Settled:
    try:
        if not isinstance(answer := engine.solve(model, query), Refuted):
            return answer
        if (certificate := engine.certificate(answer, MAIN, {})) is None:
            return GaveUp("there is no proof")
        check_proof(model, certificate)
    except (Rejected, TooLarge) as error:
        return GaveUp(str(error))
    return certificate
