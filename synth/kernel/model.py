"""The one constraint model: the checker's system of inequalities, written with linear expressions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from synth.kernel.checker import Constraint as Constraint
from synth.kernel.checker import Name as Name
from synth.kernel.checker import System


class Linear:
    """A sum of variables with integer coefficients, plus a constant. Never changed once built."""

    __slots__ = ("constant", "terms")

    def __init__(self, terms: dict[int, int] | None = None, constant: int = 0) -> None:
        self.terms = terms or {}
        self.constant = constant

    def __add__(self, other: Linear | int) -> Linear:
        return total((self, other))

    __radd__ = __add__

    def __sub__(self, other: Linear | int) -> Linear:
        return total((self, other * -1))

    def __rsub__(self, other: int) -> Linear:
        return total((other, self * -1))

    def __mul__(self, factor: int) -> Linear:
        terms = {variable: factor * weight for variable, weight in self.terms.items()}
        return Linear(terms, factor * self.constant)

    __rmul__ = __mul__

    def value(self, solution: Sequence[int]) -> int:
        return self.constant + sum(weight * solution[variable] for variable, weight in self.terms.items())


def total(parts: Iterable[Linear | int]) -> Linear:
    terms: dict[int, int] = {}
    constant = 0
    for part in parts:
        if isinstance(part, int):
            constant += part
            continue
        constant += part.constant
        for variable, weight in part.terms.items():
            terms[variable] = terms.get(variable, 0) + weight
    return Linear(terms, constant)


class Model(System):
    def integer(self, name: Name, high: int) -> Linear:
        """A new variable in 0..high, or the constant 0 where there is no room for one."""
        if high <= 0:
            return Linear()
        self.names.append(name)
        self.highs.append(high)
        return Linear({len(self.highs) - 1: 1})

    def one_of(self, names: list[Name]) -> list[int]:
        """New 0/1 variables, of which exactly one is 1."""
        variables = self.booleans(names)
        self.limit(dict.fromkeys(variables, 1), 1)
        self.clause(variables)
        return variables

    def highest(self, expression: Linear) -> int:
        highs = self.highs
        return expression.constant + sum([w * highs[v] for v, w in expression.terms.items() if w > 0])

    def equal(self, one: Linear | int, other: Linear | int) -> None:
        self.at_most(one, other)
        self.at_most(other, one)

    def at_most(self, small: Linear | int, large: Linear | int, *, demand: bool = False) -> None:
        if isinstance(small, Linear) and isinstance(large, int):
            excess = Linear(small.terms, small.constant - large)
        else:
            excess = total((small, large * -1))
        self.limit(excess.terms, -excess.constant, demand=demand)
