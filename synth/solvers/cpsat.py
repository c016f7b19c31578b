"""OR-Tools' CP-SAT. It gives no proof here, so its "infeasible" is only ever a hint."""

# The layer beneath `cp_model`, which would spend half a second importing pandas.
from ortools.sat.python import cp_model_helper as cp

from synth.kernel.model import Model
from synth.solvers.engine import PLAIN, Answer, GaveUp, Query, Refuted, Solved

_NO_FLOOR = -(2**62)
# Feasibility jump alone. On counting models, presolve and decaying weights both slow it, and short batches
# get past its weaker variants sooner.
LOCAL_SEARCH = """
    use_ls_only: true  cp_model_presolve: false  symmetry_level: 0
    feasibility_jump_decay: 1  feasibility_jump_batch_dtime: 0.03
"""


def solve(model: Model, query: Query = PLAIN, tuning: str = "") -> Answer:
    """CP-SAT may overrun `query.seconds`, which is for getting the best solution so far, not for safety.

    `tuning` is CP-SAT's parameters as text.
    """
    maximize, hint = query.maximize, query.hint
    problem = cp.CpModelProto()
    for high in model.highs:
        problem.variables.add().domain.extend((0, high))
    for terms, bound in model.constraints:
        linear = problem.constraints.add().linear
        linear.vars.extend([variable for variable, _ in terms])
        linear.coeffs.extend([weight for _, weight in terms])
        linear.domain.extend((_NO_FLOOR, bound))
    if maximize is not None:
        problem.objective.vars.extend(list(maximize.terms))
        problem.objective.coeffs.extend([-weight for weight in maximize.terms.values()])
    if hint:
        problem.solution_hint.vars.extend(list(range(len(hint))))
        problem.solution_hint.values.extend(list(hint))

    parameters = cp.SatParameters()
    parameters.merge_text_format(tuning)
    parameters.random_seed = query.seed
    parameters.num_workers = query.workers
    parameters.catch_sigint_signal = False
    if query.seconds is not None:
        parameters.max_time_in_seconds = query.seconds
    solver = cp.SolveWrapper()
    solver.set_parameters(parameters)
    response = solver.solve(problem)
    if response.status in (cp.OPTIMAL, cp.FEASIBLE):
        return Solved(list(response.solution), optimal=response.status == cp.OPTIMAL)
    return (
        Refuted() if response.status == cp.INFEASIBLE else GaveUp(f"CP-SAT ended with {response.status.name}")
    )


def local_search(model: Model, query: Query) -> Answer:
    return solve(model, query, tuning=LOCAL_SEARCH)
