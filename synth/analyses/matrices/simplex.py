"""Zero-sum matrix games. An LP solver says which moves to mix, and exact arithmetic says how much."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from pathlib import Path
from typing import Any

from synth.analyses.matrices.answer import matrix_answer
from synth.analyses.matrices.reading import read_matrix
from synth.analyses.records import MatrixAnswer
from synth.kernel.analyses.matrix import Mix, Payoffs, Solution, confirm, saddle_points
from synth.kernel.errors import InputError, Undecided


def solve_file(path: Path, flags: Mapping[str, Any]) -> MatrixAnswer:
    """Moves in doubt are made hopeless. Mixes that then hold in the whole game hold in any reading."""
    matrix = read_matrix(path, flags.get("labels"), flags.get("decimal"))
    rows = {r for doubt in matrix.doubts for r in doubt.rows}
    columns = {c for doubt in matrix.doubts for c in doubt.columns}
    low, high = min(map(min, matrix.payoffs)) - 1, max(map(max, matrix.payoffs)) + 1
    without = [
        [low if r in rows else high if c in columns else payoff for c, payoff in enumerate(row)]
        for r, row in enumerate(matrix.payoffs)
    ]
    mixes = solve_matrix(without)
    solution = confirm(matrix.payoffs, mixes.row_mix, mixes.column_mix)
    if solution is None or (found := matrix_answer(matrix, solution, flags)).doubts:
        raise InputError(f"{path}: " + "\n".join(doubt.question for doubt in matrix.doubts))
    return found


def solve_matrix(payoffs: Payoffs) -> Solution:
    low, scale = min(map(min, payoffs)), lcm(*(payoff.denominator for row in payoffs for payoff in row))
    positive = [[int((payoff - low) * scale) + 1 for payoff in row] for row in payoffs]
    saddles = saddle_points(payoffs)
    rows, columns = ([saddles[0][0]], [saddles[0][1]]) if saddles else _lp_basis(positive)
    tableau = _Tableau(positive, rows, columns)
    tableau.pivot_all()
    if solution := confirm(payoffs, *tableau.mixes()):
        return solution
    # Floating point could not tell some payoffs apart.
    tableau = _Tableau(positive, range(len(payoffs)), range(len(payoffs[0])))
    tableau.optimise()
    if solution := confirm(payoffs, *tableau.mixes()):
        return solution
    raise Undecided("The mixes that were found did not pass the exact check.")


def _lp_basis(positive: list[list[int]]) -> tuple[list[int], list[int]]:
    """The tight rows and the mixed columns at GLOP's optimum."""
    from ortools.linear_solver.pywraplp import Solver

    solver = Solver.CreateSolver("GLOP")
    top = max(map(max, positive))
    weights = [solver.NumVar(0, solver.infinity(), "") for _ in positive[0]]
    limits = [solver.Constraint(-solver.infinity(), 1) for _ in positive]
    for limit, row in zip(limits, positive, strict=True):
        for weight, payoff in zip(weights, row, strict=True):
            limit.SetCoefficient(weight, 1 + payoff / top)
    solver.Maximize(solver.Sum(weights))
    if solver.Solve() != Solver.OPTIMAL:
        return [], []
    return (
        [at for at, limit in enumerate(limits) if limit.basis_status() != Solver.BASIC],
        [at for at, weight in enumerate(weights) if weight.basis_status() == Solver.BASIC],
    )


class _Tableau:
    """Maximises sum(y) with `positive` y <= 1, on some rows and columns, in integers over one divisor.

    Row r of the game is labelled r, and column c is labelled height + c.
    """

    def __init__(self, positive: list[list[int]], rows: Sequence[int], columns: Sequence[int]) -> None:
        self.height, self.width = len(positive), len(positive[0])
        self.cells = [[*(positive[r][c] for c in columns), 1] for r in rows] + [[-1] * len(columns) + [0]]
        self.basic, self.free = list(rows), [self.height + c for c in columns]
        self.divisor = 1

    def pivot_all(self) -> None:
        for c in range(len(self.free)):
            unused = (r for r, label in enumerate(self.basic) if label < self.height and self.cells[r][c])
            if (r := next(unused, None)) is not None:
                self._pivot(r, c)

    def optimise(self) -> None:
        """The simplex method, by Bland's rule, which cannot cycle."""
        while gains := [(label, c) for c, label in enumerate(self.free) if self.cells[-1][c] < 0]:
            _, c = min(gains)
            rows = enumerate(zip(self.cells, self.basic, strict=False))
            *_, r = min((Fraction(row[-1], row[c]), label, r) for r, (row, label) in rows if row[c] > 0)
            self._pivot(r, c)

    def _pivot(self, r: int, c: int) -> None:
        lead, divisor = self.cells[r], self.divisor
        pivot = lead[c]
        for at, row in enumerate(self.cells):
            if at != r:
                factor = row[c]
                row[:] = [(own * pivot - factor * led) // divisor for own, led in zip(row, lead, strict=True)]
                row[c] = -factor
        lead[c], self.divisor = divisor, pivot
        self.basic[r], self.free[c] = self.free[c], self.basic[r]

    def mixes(self) -> tuple[Mix, Mix]:
        *prices, total = self.cells[-1]
        dual = dict(zip(self.free, prices, strict=True))
        primal = {label: row[-1] for label, row in zip(self.basic, self.cells, strict=False)}
        return (
            tuple(Fraction(dual.get(r, 0), total or 1) for r in range(self.height)),
            tuple(Fraction(primal.get(self.height + c, 0), total or 1) for c in range(self.width)),
        )
