"""Constraint models, written with linear expressions, and the recipes by which certificates cite them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from synth.kernel.checker import Constraint as Constraint
from synth.kernel.checker import Name as Name
from synth.kernel.checker import System
from synth.kernel.errors import Rejected
from synth.kernel.goal import Goal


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
        excess = total((small, large * -1))
        self.limit(excess.terms, -excess.constant, demand=demand)


def requiring(model: Model, expression: Linear, least: int) -> Model:
    """A copy of the model in which the expression reaches `least`."""
    stricter = model.copy()
    stricter.at_most(least, expression)
    return stricter


# Names a formulation and its settings, as JSON. Each encoding has a TypedDict for its own.
Recipe: TypeAlias = Mapping[str, Any]


class Formulation:
    """A model of one part. Each encoding adds what its variables stand for."""

    model: Model


class Encoding(ABC):
    @abstractmethod
    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        """If a strategy meets the goal, this model has a solution.

        The recipe may come from a stranger's certificate. Raises Rejected for any that is not understood.
        """

    @abstractmethod
    def exact_recipe(self, goal: Goal) -> Recipe:
        """A recipe whose model has a solution only if a strategy meets the goal, too."""


def require_recipe(recipe: Recipe, known: Recipe, *settings: str) -> None:
    """Rejects a recipe that is not exactly the one that the caller knows how to rebuild."""
    name, version = known["name"], known["version"]
    if recipe.get("name") != name:
        raise Rejected(
            f"The certificate rests on {recipe.get('name')!r:.40}, which proves nothing about this game."
        )
    if type(recipe.get("version")) is not int or recipe["version"] != version:
        raise Rejected(f"This release knows version {version} of {name!r}, not {recipe.get('version')!r}.")
    if recipe.keys() != {"name", "version", *settings}:
        raise Rejected(f"The settings of {name!r} must be exactly: {', '.join(settings) or 'none'}.")
