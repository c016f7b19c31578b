"""Models that ask for a bipartite matching, on which clause learning stalls. Solved by augmenting paths.

A demand is a clause of variables, and a supplier is a group of variables of which at most one is 1.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

from synth.formats.cases import count_lines
from synth.kernel.checker import excess
from synth.kernel.model import Model
from synth.solvers.engine import Answer, GaveUp, Query, Refuted, Solved

_UNSUITED = GaveUp("the model asks for more than a matching")


class Matching(NamedTuple):
    """Each demand's supplier, by its place in the demand's list, unless Hall's condition fails.

    Then the `crowded` demands outnumber their suppliers.
    """

    places: list[int]
    crowded: list[int]


def match(demands: Sequence[Sequence[int]]) -> Matching:
    """Each demand lists the numbers of the suppliers that can meet it."""
    if len(demands) > len(set().union(*demands)):
        return Matching([], list(range(len(demands))))
    owners, waiting, turn = dict[int, int](), list(range(len(demands))), 1
    unowned = [filterfalse(owners.__contains__, each) for each in demands]
    while waiting:
        # Pothen and Fan's phases: each seeks disjoint paths, and reads the lists the other way from the last.
        met, left, turn = set[int](), [], -turn
        for start in waiting:
            path, taken = [(start, filterfalse(met.__contains__, demands[start]))], list[int]()
            while path and (free := next(unowned[path[-1][0]], None)) is None:
                if (supplier := next(path[-1][1], None)) is None:
                    del path[-1], taken[-1:]
                else:
                    met.add(supplier)
                    taken.append(supplier)
                    rival = owners[supplier]
                    path.append((rival, filterfalse(met.__contains__, demands[rival][::turn])))
            if path and free is not None:
                owners.update(zip([*taken, free], [demand for demand, _ in path], strict=True))
            else:
                left.append(start)
        if left == waiting:
            return Matching([], sorted({*left, *map(owners.__getitem__, met)}))
        waiting = left
    supplied = {demand: supplier for supplier, demand in owners.items()}
    return Matching([each.index(supplied[at]) for at, each in enumerate(demands)], [])


def assign(model: Model, query: Query) -> Answer:
    demands = [[variable for variable, _ in model.constraints[at].terms] for at in model.demands]
    if sum(map(len, demands)) > len(set().union(*demands)):
        return _UNSUITED
    limits = {
        variable: at
        for at, (terms, bound) in enumerate(model.constraints)
        if bound == 1 and all(weight == 1 for _, weight in terms)
        for variable, _ in terms
    }
    # A supplier is known by its constraint. A variable that is in none is a supplier by itself.
    suppliers = [limits.get(variable, ~variable) for variable in range(len(model.highs))]
    places, crowded = match([[suppliers[variable] for variable in demand] for demand in demands])
    if crowded:
        cited = {suppliers[variable] for at in crowded for variable in demands[at]}
        multipliers = Counter(
            sorted(at for at in cited.union(model.demands[at] for at in crowded) if at >= 0)
        )
        if excess(model, multipliers) > 0:
            return Refuted(count_lines(multipliers))
    else:
        chosen = {supplier: variable for variable, supplier in enumerate(suppliers)}
        chosen |= {suppliers[each[at]]: each[at] for each, at in zip(demands, places, strict=True)}
        values = [int(chosen[supplier] == variable) for variable, supplier in enumerate(suppliers)]
        if all(sum([w * values[v] for v, w in terms]) <= bound for terms, bound in model.constraints):
            return Solved(values)
    return _UNSUITED
