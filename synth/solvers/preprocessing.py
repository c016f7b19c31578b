"""CaDiCaL, on a model strengthened in a way that the checker repeats."""

from dataclasses import replace

from synth.kernel.checker import break_symmetries, tighten
from synth.kernel.model import Model
from synth.solvers import cadical
from synth.solvers.answers import Answer, GaveUp, Refuted
from synth.solvers.protocol import Query


def with_lex_leader(model: Model, query: Query) -> Answer:
    from synth.solvers.automorphisms import generators

    if not (symmetries := generators(model)):
        return GaveUp("there is no symmetry to break")
    answer = cadical.solve(break_symmetries(model, symmetries), query)
    return replace(answer, symmetries=symmetries) if isinstance(answer, Refuted) else answer


def with_fixing(model: Model, query: Query) -> Answer:
    from synth.solvers.lp import tightest_count

    tight = tighten(model, count := tightest_count(model))
    if len(tight.constraints) == len(model.constraints):
        return GaveUp("no count is tight")
    answer = cadical.solve(tight, query)
    return replace(answer, tightening=count) if isinstance(answer, Refuted) else answer
