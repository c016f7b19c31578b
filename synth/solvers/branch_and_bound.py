"""Branch and bound: split on weighted sums until a solution shows or Farkas multipliers close each case."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from math import floor, gcd, inf, lcm
from typing import TypeAlias

from synth.formats.cases import count_leaf, split
from synth.kernel.checker import excess, opposite
from synth.kernel.model import Constraint, Linear, Model
from synth.solvers.engine import PLAIN, Answer, GaveUp, Query, Refuted, Solved
from synth.solvers.lp import TOLERANCE, Relaxation

# The duals are scaled by this and rounded. Small fractions come out whole, which keeps the proofs short.
SCALE = lcm(*range(1, 17)) << 20

# A case's assumptions, outermost first.
Case: TypeAlias = tuple[Constraint, ...]


def solve(model: Model, query: Query = PLAIN) -> Answer:
    """Goes depth first, which is the order in which a tree of cases is written.

    It splits on the first of `query.sums` that is not whole in the relaxation, or else on the most undecided
    variable. `query.work` counts splits as well as leaves.
    """
    relaxation = _Cases(model)
    cases: list[Case] = [()]
    proof = []
    for _ in islice(count(), query.work):
        if not relaxation.solve_case(case := cases.pop()):
            return GaveUp("a case's relaxation was not solved")
        if relaxation.falls_short():
            if not (multipliers := relaxation.farkas()):
                return GaveUp("a count was lost in rounding")
            proof.append(count_leaf(multipliers))
        else:
            values = [variable.solution_value() for variable in relaxation.variables]
            sums = _undecided(query.branch_on, values) if query.sums is None else query.sums
            if (cut := next(_cuts(sums, values), None)) is None:
                return _rounded(model, values)
            proof.append(split(cut))
            cases += [(*case, opposite(cut)), (*case, cut)]
        if not cases:
            return Refuted("".join(proof))
    return GaveUp("too many cases")


def _doubt(value: float) -> float:
    return abs(value - round(value))


def _undecided(preferred: Sequence[int], values: Sequence[float]) -> Iterator[Linear]:
    for among in filter(None, (preferred, range(len(values)))):
        yield Linear({max(among, key=lambda at: (_doubt(values[at]), at)): 1})


def _cuts(sums: Iterable[Linear], values: Sequence[float]) -> Iterator[Constraint]:
    """For each sum that is not whole, the assumption that it is at least the next whole number."""
    for candidate in sums:
        value = sum(weight * values[variable] for variable, weight in candidate.terms.items())
        if _doubt(value) > TOLERANCE:
            yield opposite(
                Constraint(tuple(sorted(t for t in candidate.terms.items() if t[1])), floor(value))
            )


def _rounded(model: Model, values: Sequence[float]) -> Solved | GaveUp:
    whole = [round(value) for value in values]
    fits = all(sum(w * whole[v] for v, w in terms) <= bound for terms, bound in model.constraints)
    return Solved(whole) if fits else GaveUp("nothing is left to split on")


class _Cases(Relaxation):
    """One solver serves all cases, each starting from the basis of the last.

    Each sum that was ever assumed keeps a row, which has no bound while it is not in force.
    """

    def __init__(self, model: Model) -> None:
        super().__init__(model, range(len(model.constraints)))
        self.solver.SetSolverSpecificParametersAsString("use_preprocessing: false use_dual_simplex: true")
        self.narrowed, self.size = model.copy(), len(model.constraints)
        self.row_of: dict[tuple[tuple[int, int], ...], int] = {}
        # For each row in force, the index of the constraint that it stands for.
        self.in_force: dict[int, int] = {}

    def solve_case(self, case: Case) -> bool:
        for row in self.in_force:
            self.rows[row].SetUb(inf)
        self.narrowed.constraints[self.size :] = case
        self.in_force = {}
        # A later assumption on the same sum is the tighter one.
        for index, (terms, bound) in enumerate(case, self.size):
            row = self._row(terms)
            self.rows[row].SetUb(bound)
            self.in_force[row] = index
        return self.solve()

    def _row(self, terms: tuple[tuple[int, int], ...]) -> int:
        if terms not in self.row_of:
            self.row_of[terms] = len(self.rows)
            self.rows.append(row := self.solver.Constraint(-inf, inf))
            for variable, weight in terms:
                row.SetCoefficient(self.variables[variable], weight)
            row.SetCoefficient(slack := self.solver.NumVar(0, inf, ""), -1)
            self.shortfall.SetCoefficient(slack, 1)
        return self.row_of[terms]

    def farkas(self) -> dict[int, int] | None:
        """Multipliers for the constraints and then the case's assumptions, if they close it exactly."""
        duals = self.duals()
        cited = [*enumerate(duals[: self.size]), *((at, duals[row]) for row, at in self.in_force.items())]
        multipliers = Counter({at: round(dual * SCALE) for at, dual in cited if dual * SCALE > 0.5})
        if excess(self.narrowed, multipliers) <= 0:
            return None
        common = gcd(*multipliers.values())
        return {at: multiplier // common for at, multiplier in sorted(multipliers.items())}
