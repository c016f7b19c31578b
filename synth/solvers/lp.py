"""Finding counting arguments with OR-Tools' linear solver: the multipliers are the duals of the shortfall."""

from collections import Counter
from fractions import Fraction
from math import lcm

from ortools.linear_solver import pywraplp

from synth.core.model import Model
from synth.proof.counting import excess
from synth.solvers.answers import Answer, GaveUp, Refuted

NAME = "GLOP"
TOLERANCE = 1e-6


def solve(model: Model) -> Answer:
    everything = range(len(model.constraints))
    duals = _duals(model, set(model.demands)) if model.demands else None
    if duals is None:
        duals = _duals(model, set(everything)) or []
    # Small fractions give the argument that a person would; plain rounding is the fallback.
    simple = [Fraction(dual).limit_denominator(1000) for dual in duals]
    for scale in (lcm(*{fraction.denominator for fraction in simple}), 10**9):
        multipliers = Counter(
            {at: round(dual * scale) for at, dual in enumerate(duals) if dual * scale > 0.5}
        )
        if scale <= 10**9 and excess(model, multipliers) > 0:
            return Refuted("".join(f"{at + 1} {multiplier}\n" for at, multiplier in multipliers.items()))
    return GaveUp("no count rules it out")


def _duals(model: Model, elastic: set[int]) -> list[float] | None:
    """Minimises how far the `elastic` constraints are broken. None if the others cannot hold even so."""
    solver = pywraplp.Solver.CreateSolver(NAME)
    variables = [solver.NumVar(0, high, "") for high in model.highs]
    shortfall = solver.Objective()
    rows = []
    for index, (terms, bound) in enumerate(model.constraints):
        rows.append(row := solver.Constraint(-solver.infinity(), bound))
        for variable, weight in terms:
            row.SetCoefficient(variables[variable], weight)
        if index in elastic:
            slack = solver.NumVar(0, solver.infinity(), "")
            row.SetCoefficient(slack, -1)
            shortfall.SetCoefficient(slack, 1)
    shortfall.SetMinimization()
    if solver.Solve() != pywraplp.Solver.OPTIMAL:
        return None
    return [-row.dual_value() for row in rows] if shortfall.Value() > TOLERANCE else []
