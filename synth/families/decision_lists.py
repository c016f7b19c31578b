"""A default with exceptions, found by greedy covering. Sets of rows, or of rules, are an integer's bits."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import Any, NamedTuple, TypeAlias

from synth.kernel.cells import Cell

# What is seen, as one value for each slot.
Features: TypeAlias = Sequence[Hashable]


class Rule(NamedTuple):
    """A slot that the conditions leave out may hold anything."""

    conditions: Mapping[Any, Hashable]
    move: Cell


class DecisionList:
    """The first rule that fits gives the move. `moving` has the set of rules that make each move."""

    def __init__(self, rules: Iterable[Rule], default: Cell = "") -> None:
        self.rules, self.default = list[Rule](), default
        self.moving: dict[Cell, int] = defaultdict(int)
        self._requiring: dict[tuple[Any, Hashable], int] = defaultdict(int)
        self._minding: dict[Any, int] = defaultdict(int)
        for rule in rules:
            self.add(rule)

    def add(self, rule: Rule) -> None:
        self.moving[rule.move] |= (bit := 1 << len(self.rules))
        self.rules.append(rule)
        for slot, value in rule.conditions.items():
            self._requiring[slot, value] |= bit
            self._minding[slot] |= bit

    def fitting(self, conditions: Mapping[Any, Hashable]) -> int:
        """The rules that can hold together with the conditions."""
        barred = 0
        for slot, value in conditions.items():
            barred |= self._minding.get(slot, 0) ^ self._requiring.get((slot, value), 0)
        return ((1 << len(self.rules)) - 1) ^ barred

    def first(self, rules: int) -> Rule:
        return self.rules[(rules & -rules).bit_length() - 1]

    def move(self, features: Features) -> Cell:
        fitting = self.fitting({slot: features[slot] for slot in self._minding})
        return self.first(fitting).move if fitting else self.default


def decision_list(
    rows: Sequence[tuple[Features, Cell]], slots: Sequence[int], default: Cell, most: int
) -> DecisionList | None:
    """None if those slots do not settle the move, or if it takes more than `most` rules."""
    table = DecisionList(Rule({slot: features[slot] for slot in slots}, move) for features, move in rows)
    found, left = DecisionList([], default), table.fitting({})
    while wanting := left & ~table.moving[default]:
        row, move = table.first(wanting)
        fits = {slot: table.fitting({slot: row[slot]}) for slot in slots}
        chosen = _conditions(fits, left & table.moving[move], left & ~table.moving[move])
        if chosen is None or len(found.rules) == most:
            return None
        found.add(rule := Rule({slot: row[slot] for slot in sorted(chosen)}, move))
        left &= ~table.fitting(rule.conditions)
    return found


def _conditions(fits: dict[int, int], wanted: int, barred: int) -> list[int] | None:
    """Slots of one row that keep out all the barred rows, and let in many of the wanted."""
    chosen, admitted = list[int](), barred

    def purity(slot: int) -> float:
        return (wanted & fits[slot]).bit_count() / ((admitted & fits[slot]).bit_count() + 1)

    while admitted:
        useful = [slot for slot, rows in fits.items() if admitted & ~rows]
        if not useful:
            return None
        chosen.append(best := max(useful, key=purity))
        wanted, admitted = wanted & fits[best], admitted & fits[best]
    for slot in list(chosen):
        if not reduce(and_, (fits[other] for other in chosen if other != slot), barred):
            chosen.remove(slot)
    return chosen
