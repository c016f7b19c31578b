"""Renamings of values that can leave a table unchanged, such as those of the colours of hats."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from synth.families.formulas import decoded
from synth.kernel.cells import Cell, encode
from synth.kernel.literals import cell_order

MOST_VALUES = 16
# What is seen, and then the move.
Row: TypeAlias = tuple[Cell, ...]
# The new name of each value, in the order of the values.
Names: TypeAlias = tuple[Cell, ...]


class Renamings(NamedTuple):
    """A group that renames these `values` wherever they stand in some `places` of a row.

    It holds every renaming, or those made of an even number of swaps, or the shifts around a cycle.
    """

    kind: Literal["any", "even", "shift"]
    values: Names
    places: tuple[int, ...]

    @property
    def generators(self) -> list[Names]:
        first, second, *rest = self.values
        if self.kind == "even":
            return [(second, v, *rest[:at], first, *rest[at + 1 :]) for at, v in enumerate(rest)]
        return [(second, *rest, first), *[(second, first, *rest)] * (self.kind == "any" and bool(rest))]

    def apply(self, names: Names, row: Row) -> Row:
        _, values, places = self
        return tuple([_renamed(cell, values, names) if at in places else cell for at, cell in enumerate(row)])


class Rules(NamedTuple):
    """One row for each orbit. `ways` has each situation's rule, and the renaming that leads from it."""

    group: Renamings
    rows: list[Row]
    ways: dict[Row, tuple[Row, Names]]

    def move(self, situation: Row) -> Cell | None:
        if situation not in self.ways:
            return None
        rule, names = self.ways[situation]
        return self.group.apply(names, rule)[-1]


def renamings(rows: Iterable[Row]) -> Iterator[Renamings]:
    """The groups worth trying, for all the places that hold one set of values, and then for all but one."""
    sharing: dict[frozenset[Cell], list[int]] = {}
    columns = [set(cells) for cells in zip(*rows, strict=True)]
    for at, cells in reversed(list(enumerate(columns))):
        sharing.setdefault(frozenset().union(*map(_values, cells)), []).insert(0, at)
    for values, places in sharing.items():
        choices = [places, *([at for at in places if at != spared] for spared in places)]
        for chosen in choices * (1 < len(values) <= MOST_VALUES):
            if chosen and chosen[0] < len(columns) - 1:
                every = Renamings("any", tuple(sorted(values, key=cell_order)), tuple(chosen))
                yield every
                yield from [every._replace(kind="even")] * (len(values) > 3)
                yield from [every._replace(kind="shift")] * (len(values) > 2)


def rules_under(group: Renamings, table: Mapping[Row, Cell]) -> Rules | None:
    """None if a renaming breaks a row, or if the rules would speak mostly of what never arises."""
    rules, generators = Rules(group, [], {}), group.generators
    moves = dict(table)
    for situation, move in table.items():
        if situation in rules.ways:
            continue
        rules.rows.append(rule := (*situation, move))
        rules.ways[situation] = rule, group.values
        for row in (orbit := [rule]):
            for names in generators:
                image = group.apply(names, row)
                if moves.setdefault(image[:-1], image[-1]) != image[-1] or len(moves) > 2 * len(table):
                    return None
                if image[:-1] not in rules.ways:
                    then = dict(zip(group.values, names, strict=True))
                    rules.ways[image[:-1]] = rule, tuple(then[name] for name in rules.ways[row[:-1]][1])
                    orbit.append(image)
    return rules


def fewest_rules(*tables: Mapping[Row, Cell]) -> Rules | None:
    """Those of the first table, under the best group that leaves all the tables unchanged."""
    groups = renamings((*situation, move) for situation, move in tables[0].items())
    found = (rules_under(g, tables[0]) for g in groups if all(rules_under(g, other) for other in tables[1:]))
    return min(filter(None, found), key=lambda rules: len(rules.rows), default=None)


def _values(cell: Cell) -> Sequence[Cell]:
    met: list[Cell] = []
    _mapped(decoded(cell), lambda value: met.append(encode(value)))
    return met


@lru_cache(maxsize=1 << 16)
def _renamed(cell: Cell, values: Names, names: Names) -> Cell:
    new = dict(zip(values, map(decoded, names), strict=True))
    return encode(_mapped(decoded(cell), lambda value: new.get(encode(value), value)))


def _mapped(value: object, change: Callable[[object], object]) -> object:
    if isinstance(value, tuple | frozenset):
        return type(value)(_mapped(each, change) for each in value)
    return change(value)
