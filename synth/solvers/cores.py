"""Quick guesses at which groups of soft conditions cannot hold together.

A group holds when all its 0/1 variables are 0. Each function returns None if it finds no conflict.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from synth.formats.cnf import Cnf
from synth.kernel.model import Model

Groups: TypeAlias = Sequence[Sequence[int]]

# The conflicts allowed for all the groups, and for each try at leaving one out.
CONFLICTS, GLANCE, MAX_TRIES = 10_000, 200, 30


def counted_core(model: Model, groups: Groups) -> list[int] | None:
    """By the linear relaxation, whose reduced costs say which groups a count leans on."""
    from synth.solvers.lp import TOLERANCE, Relaxation

    relaxation = Relaxation(model, set(model.demands) or range(len(model.constraints)))
    relaxation.solver.SetSolverSpecificParametersAsString("use_preprocessing: false")
    variables = [[relaxation.variables[variable] for variable in group] for group in groups]

    def blamed(kept: list[int]) -> list[int] | None:
        for at, group in enumerate(variables):
            for variable in group:
                variable.SetUb(int(at not in kept))
        if not (relaxation.solve() and relaxation.falls_short()):
            return None
        return [at for at in kept if any(each.reduced_cost() < -TOLERANCE for each in variables[at])]

    return _shrunk(blamed(list(range(len(groups)))), blamed)


def clausal_core(model: Model, groups: Groups) -> list[int] | None:
    from pysat.solvers import Cadical195

    cnf = Cnf(model)
    if () in cnf.clauses:
        return []
    first = cnf.size + 1
    with Cadical195(bootstrap_with=cnf.clauses) as solver:
        for at, group in enumerate(groups):
            for variable in group:
                solver.add_clause([-first - at, -cnf.literals(variable)[0]])

        def blamed(kept: list[int], conflicts: int = GLANCE) -> list[int] | None:
            solver.conf_budget(conflicts)
            if solver.solve_limited([first + at for at in kept]) is not False:
                return None
            return sorted(literal - first for literal in solver.get_core() or ())

        return _shrunk(blamed([at for at, group in enumerate(groups) if group], CONFLICTS), blamed)


def _shrunk(core: list[int] | None, blamed: Callable[[list[int]], list[int] | None]) -> list[int] | None:
    for group in (core or [])[:MAX_TRIES]:
        if core and group in core and (fewer := blamed([at for at in core if at != group])) is not None:
            core = fewer
    return core
