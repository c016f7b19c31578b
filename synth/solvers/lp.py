"""Farkas certificates from OR-Tools' linear solver: the multipliers are the duals of the shortfall."""

from collections import Counter
from collections.abc import Container, Iterator
from fractions import Fraction
from math import lcm

from ortools.linear_solver import pywraplp

from synth.formats.cases import count_lines
from synth.kernel.checker import excess
from synth.kernel.model import Model
from synth.solvers.engine import PLAIN, Answer, GaveUp, Query, Refuted

NAME = "GLOP"
TOLERANCE = 1e-6
FINEST = 10**9


def solve(model: Model, query: Query = PLAIN) -> Answer:
    duals = _duals(model, set(model.demands)) if model.demands else None
    if duals is None:
        duals = _duals(model, range(len(model.constraints))) or []
    for multipliers in _as_integers(duals):
        if excess(model, multipliers) > 0:
            return Refuted(count_lines(multipliers))
    return GaveUp("no count rules it out")


def tightest_count(model: Model) -> list[list[int]]:
    """The count that leaves the demands least room, as [constraint number, multiplier] pairs."""
    duals = _duals(model, set(model.demands), surplus=True) or []
    return [[at + 1, multiplier] for at, multiplier in next(_as_integers(duals)).items()]


def _as_integers(duals: list[float]) -> Iterator[Counter[int]]:
    """Small fractions give the argument that a person would; plain rounding is the fallback."""
    simple = lcm(*{Fraction(dual).limit_denominator(1000).denominator for dual in set(duals)})
    for scale in (simple, FINEST) if simple < FINEST else (FINEST,):
        yield Counter({at: round(dual * scale) for at, dual in enumerate(duals) if dual * scale > 0.5})


def _duals(model: Model, elastic: Container[int], surplus: bool = False) -> list[float] | None:
    """None if the constraints that are not elastic cannot hold."""
    relaxation = Relaxation(model, elastic, surplus)
    if not relaxation.solve():
        return None
    return relaxation.duals() if surplus or relaxation.falls_short() else []


class Relaxation:
    """Minimises how far the `elastic` constraints are broken, over the reals.

    With `surplus`, keeping one with room to spare counts in favour.
    """

    def __init__(self, model: Model, elastic: Container[int], surplus: bool = False) -> None:
        self.solver = solver = pywraplp.Solver.CreateSolver(NAME)
        self.variables = variables = [solver.NumVar(0, high, "") for high in model.highs]
        self.shortfall = solver.Objective()
        self.rows = []
        for index, (terms, bound) in enumerate(model.constraints):
            self.rows.append(row := solver.Constraint(-solver.infinity(), bound))
            for variable, weight in terms:
                row.SetCoefficient(variables[variable], weight)
            if index in elastic:
                slack = solver.NumVar(-solver.infinity() if surplus else 0, solver.infinity(), "")
                row.SetCoefficient(slack, -1)
                self.shortfall.SetCoefficient(slack, 1)
        self.shortfall.SetMinimization()

    def solve(self) -> bool:
        return bool(self.solver.Solve() == pywraplp.Solver.OPTIMAL)

    def falls_short(self) -> bool:
        return bool(self.shortfall.Value() > TOLERANCE)

    def duals(self) -> list[float]:
        return [-row.dual_value() for row in self.rows]
