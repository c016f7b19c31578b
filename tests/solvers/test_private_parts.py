"""The parts of other libraries that we use, though they promise nothing of them.

If a new release fails here, mend the file that the test names, or keep the cap in pyproject.toml.
"""

from pkgutil import resolve_name

import pytest
from pysat.solvers import Cadical300

USED = {
    "solvers/cadical.py": ["pysolvers:cadical300_add_cl", "pysolvers:flushpr"],
    "solvers/cpsat.py": [
        f"ortools.sat.python.cp_model_helper:{name}"
        for name in (
            "CpModelProto.solution_hint",
            "SatParameters.merge_text_format",
            "SolveWrapper.set_parameters",
            "SolveWrapper.solve",
            "OPTIMAL",
            "FEASIBLE",
            "INFEASIBLE",
        )
    ],
    "solvers/drawing.py": ["igraph._igraph:GraphBase.automorphism_group"],
    "the Dask executor": [
        "distributed.comm.addressing:get_address_host_port",
        "distributed:Security.get_connection_args",
        "distributed:rpc",
        "distributed:Scheduler.identity",
    ],
}


@pytest.mark.parametrize(("user", "name"), [(user, name) for user, names in USED.items() for name in names])
def test_a_private_name_is_still_there(user, name):
    try:
        resolve_name(name)
    except (ImportError, AttributeError):
        pytest.fail(f"{name} has moved, and {user} uses it.")


def test_pysat_still_keeps_the_solver_and_its_trace_where_we_look():
    with Cadical300(with_proof=True) as solver:
        missing = [name for name in ("cadical", "prfp", "prfile") if getattr(solver, name, None) is None]
    assert not missing, f"Cadical300 has lost {missing}, which solvers/cadical.py uses."


def test_cp_sat_still_knows_the_parameters_of_local_search():
    from synth.solvers.cpsat import LOCAL_SEARCH, cp

    assert cp.SatParameters().merge_text_format(LOCAL_SEARCH), "Mend LOCAL_SEARCH in solvers/cpsat.py."
