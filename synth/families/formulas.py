"""Moves as formulas in what is seen: sums modulo n, which include parities, and exclusive ors."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import groupby
from math import gcd
from operator import mul, xor
from typing import NamedTuple

from synth.kernel.cells import Cell
from synth.kernel.literals import cell_order, decode
from synth.kernel.tables import Schema, Situation

decoded = lru_cache(maxsize=1 << 16)(decode)


class Variable(NamedTuple):
    """A number read off the column at `at`: the whole of it, or one `item` of a tuple or a word.

    With `equals` it is 1 for that value and 0 for any other. A missing item is 0.
    """

    at: int
    column: str
    item: int | None = None
    equals: str | None = None

    def value(self, situation: Situation) -> int:
        value = decoded(situation[self.at])
        if self.item is not None:
            value = value[self.item] if isinstance(value, tuple | str) and self.item < len(value) else 0
        if self.equals is not None:
            return int(value == self.equals)
        return int(value) if isinstance(value, int) else 0


# Which variables share a weight, plainest first: all of a table's, those of a column, or none.
TIES: tuple[Callable[[Variable], Hashable], ...] = (lambda v: None, lambda v: v.at, lambda v: v)


@dataclass(frozen=True)
class Formula:
    """The constant plus each variable times its weight, modulo the number of `moves`, picks one of them.

    If it is `exclusive`, exclusive or takes the place of addition.
    """

    moves: tuple[Cell, ...]
    terms: tuple[tuple[Variable, int], ...]
    constant: int = 0
    exclusive: bool = False

    def move(self, situation: Situation) -> Cell:
        parts = [self.constant, *(variable.value(situation) * weight for variable, weight in self.terms)]
        return self.moves[(reduce(xor, parts) if self.exclusive else sum(parts)) % len(self.moves)]


def variables_of(schema: Schema, situations: Sequence[Situation]) -> list[Variable]:
    """Integers and booleans, the items of tuples, and names or letters that take one of two values."""
    variables = []
    for at, column in enumerate(schema.seen):
        values = [decoded(cell) for cell in {situation[at] for situation in situations}]
        slots: dict[int | None, set[object]] = {None: set(values)}
        if len(values) > 2 or any(isinstance(value, tuple) for value in values):
            for value in values:
                for place, each in enumerate(value if isinstance(value, tuple | str) else ()):
                    slots.setdefault(place, set()).add(each)
        for item, seen in slots.items():
            if all(isinstance(each, int) for each in seen):
                variables += [Variable(at, column.name, item)] * (len(seen) > 1)
            elif len(seen) == 2 and all(isinstance(each, str) for each in seen):
                variables.append(Variable(at, column.name, item, max(map(str, seen))))
    return variables


def fit(schema: Schema, rows: Mapping[Situation, Cell]) -> Formula | None:
    """A formula that gives every row, if one is found. The rows have no wildcards."""
    variables = variables_of(schema, list(rows))
    for moves in _numberings(schema, set(rows.values())):
        for tie in TIES:
            if formula := _fitted([list(group) for _, group in groupby(variables, tie)], rows, moves):
                return formula
        binary = len(moves) > 2 and len(moves).bit_count() == 1
        if binary and (formula := _fitted_exclusive(variables, rows, moves)):
            return formula
    return None


def _numberings(schema: Schema, made: set[Cell]) -> Iterator[tuple[Cell, ...]]:
    for cells in dict.fromkeys([frozenset({*made, *schema.move.cells}), frozenset(made)]):
        if all(cell.isdecimal() and len(cell) < 5 for cell in cells):
            yield tuple(map(str, range(max(map(int, cells), default=0) + 1)))
        elif len(cells) <= 3:
            yield tuple(sorted(cells, key=cell_order))


def _fitted(
    groups: Sequence[Sequence[Variable]], rows: Mapping[Situation, Cell], moves: tuple[Cell, ...]
) -> Formula | None:
    """The variables of a group share one weight."""
    equations = (
        ([1, *(sum(each.value(situation) for each in group) for group in groups)], moves.index(move))
        for situation, move in rows.items()
    )
    if (solution := _solved(equations, 1 + len(groups), len(moves))) is None:
        return None
    weights = zip(groups, solution[1:], strict=True)
    return Formula(moves, tuple((each, w) for group, w in weights if w for each in group), solution[0])


def _fitted_exclusive(
    variables: Sequence[Variable], rows: Mapping[Situation, Cell], moves: tuple[Cell, ...]
) -> Formula | None:
    """A variable that is more than a bit is taken whole. Each bit of the others' weights is a parity."""
    whole = [each for each in variables if any(each.value(situation) not in (0, 1) for situation in rows)]
    bits = [each for each in variables if each not in whole]
    weights = [0] * (1 + len(bits))
    for place in range(len(moves).bit_length() - 1):
        equations = (
            (
                [1, *(each.value(situation) for each in bits)],
                reduce(xor, (each.value(situation) for each in whole), moves.index(move)) >> place,
            )
            for situation, move in rows.items()
        )
        if (solution := _solved(equations, len(weights), 2)) is None:
            return None
        weights = [weight | bit << place for weight, bit in zip(weights, solution, strict=True)]
    terms = [(each, 1) for each in whole] + [term for term in zip(bits, weights[1:], strict=True) if term[1]]
    return Formula(moves, tuple(terms), weights[0], exclusive=True)


def _solved(equations: Iterable[tuple[list[int], int]], unknowns: int, modulus: int) -> list[int] | None:
    """Solves linear equations for any modulus. The solutions so far are `solution` plus any sum of `free`."""

    def dot(one: list[int], other: list[int]) -> int:
        return sum(map(mul, one, other)) % modulus

    def plus(one: list[int], times: int, other: list[int]) -> list[int]:
        return [(a + times * b) % modulus for a, b in zip(one, other, strict=True)]

    solution = zero = [0] * unknowns
    free = [[int(at == other) for other in range(unknowns)] for at in range(unknowns)]
    for factors, target in equations:
        # Euclid's algorithm leaves one direction in which the left side changes.
        pivot, others = zero, []
        for each in free:
            while value := dot(factors, each):
                pivot, each = each, plus(pivot, -(dot(factors, pivot) // value), each)
            others.append(each)
        step, gap = dot(factors, pivot), (target - dot(factors, solution)) % modulus
        common = gcd(step, modulus)
        if gap % common:
            return None
        solution = plus(solution, gap // common * pow(step // common, -1, modulus // common), pivot)
        free = [each for each in (*others, plus(zero, modulus // common, pivot)) if any(each)]
    return solution
