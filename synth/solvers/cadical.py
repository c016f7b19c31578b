"""CaDiCaL, through PySAT. It cannot be interrupted, so run it in a process that can be killed."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import inf, prod
from typing import Any

import pysolvers
from pysat.solvers import Cadical300

from synth.formats.cnf import Cnf
from synth.kernel.checker import FACTORED, LOWERING, factored, lex_leader, tighten
from synth.kernel.errors import Undecided
from synth.kernel.model import Model, Recipe
from synth.solvers.automorphisms import generators
from synth.solvers.engine import PLAIN, Answer, GaveUp, ProofLost, Query, Refuted, Solved
from synth.solvers.traces import active_variables, trimmed

# The trace is a hidden temporary file. Its size is looked at after each stretch of conflicts.
STRETCH, MAX_TRACE_BYTES = 200_000, 2 * 10**9
_PREFIX = "CADICAL_"


def solve(model: Model, query: Query = PLAIN) -> Answer:
    return solve_clauses(Cnf(model), query)


def with_lex_leader(model: Model, query: Query) -> Answer:
    if not (symmetries := generators(model)):
        return GaveUp("there is no symmetry to break")
    return _citing(solve(lex_leader(model, symmetries), query), symmetries=symmetries)


def refuting(model: Model, query: Query, lowering: Recipe = LOWERING) -> Answer:
    """For a model that is likely to have no solution. Symmetries come first, since factoring hides some."""
    model = lex_leader(model, symmetries := generators(model))
    answer = solve(factored(model) if lowering == FACTORED else model, replace(query, expect_none=True))
    return _citing(answer, symmetries=symmetries, lowering=lowering)


with_factoring = partial(refuting, lowering=FACTORED)


def with_fixing(model: Model, query: Query) -> Answer:
    from synth.solvers.lp import tightest_count

    tight = tighten(model, count := tightest_count(model))
    if len(tight.constraints) == len(model.constraints):
        return GaveUp("no count is tight")
    return _citing(solve(tight, query), tightening=count)


def _citing(answer: Answer, **changes: Any) -> Answer:
    return replace(answer, **changes) if isinstance(answer, Refuted) else answer


def solve_clauses(cnf: Cnf, query: Query, with_activity: bool = False) -> Answer:
    if () in cnf.clauses:
        return Refuted(f"{len(cnf.clauses) + 1} 0 {cnf.clauses.index(()) + 1} 0\n")
    shuffle = int(query.seed != 0)
    # CaDiCaL's own `--unsat` preset.
    preset = {"stabilize": 0, "walk": 0} if query.expect_none else {}
    with _options(
        seed=query.seed, lrat=int(query.with_proof), binary=1, shuffle=shuffle, shufflerandom=1, **preset
    ):
        try:
            solver = Cadical300(with_proof=query.with_proof)
        except OSError as error:
            raise Undecided(f"CaDiCaL has nowhere to write its proof: {error.strerror}.") from None
    with solver:
        add, handle = pysolvers.cadical300_add_cl, solver.cadical
        for clause in cnf.clauses:
            add(handle, clause)
        if (satisfiable := _search(solver, query)) is None:
            active = active_variables(_trace(solver)) if with_activity else []
            return GaveUp(f"CaDiCaL spent its {query.work} conflicts", active=active)
        if satisfiable:
            return Solved(cnf.solution(solver.get_model() or ()))
        if not query.with_proof:
            return Refuted()
        if (proof := trimmed(_trace(solver), len(cnf.clauses))) is None:
            # CaDiCaL ignores a failed write.
            raise ProofLost(
                f"CaDiCaL's proof was cut short, as by a full disk. Make room in {tempfile.gettempdir()}, "
                "or set TMPDIR to another folder."
            )
        return Refuted(proof)


def _search(solver: Cadical300, query: Query) -> bool | None:
    left = inf if query.work is None else query.work
    while True:
        solver.conf_budget(int(min(left, STRETCH)))
        satisfiable: bool | None = solver.solve_limited()
        if satisfiable is not None or (left := left - STRETCH) <= 0:
            return satisfiable
        if query.with_proof and os.fstat(solver.prfile.fileno()).st_size > MAX_TRACE_BYTES:
            raise Undecided(
                f"CaDiCaL stopped, with a proof of over {MAX_TRACE_BYTES / 1e9:g} GB unfinished. "
                "To build a long proof in pieces, use `synth prove` with --work DIR."
            )


def _trace(solver: Cadical300) -> bytes:
    """PySAT's own get_proof would read this as DRAT."""
    pysolvers.flushpr(solver.prfp)
    solver.prfile.seek(0)
    return bytes(solver.prfile.read())


def encoding_steps(model: Model) -> int:
    """Roughly: clauses take a step for each pair of values that the two halves of a sum can have."""
    steps = sum(model.highs)
    for terms, _ in model.constraints:
        span = sum(abs(weight) * model.highs[variable] for variable, weight in terms)
        steps += min(span**2 // 4, prod(model.highs[variable] + 1 for variable, _ in terms[:64]))
    return steps


@contextmanager
def _options(**options: int) -> Iterator[None]:
    """PySAT starts the proof before `configure` can ask for LRAT, but CaDiCaL also reads the environment.

    The user's own settings are put aside meanwhile, since many of them change the trace.
    """
    theirs = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(_PREFIX)}
    ours = {_PREFIX + name.upper(): str(value) for name, value in options.items()}
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(theirs)
