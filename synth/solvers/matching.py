"""Models that ask for a bipartite matching, on which clause learning stalls. Solved by maximum flow.

A demand is a clause of variables, and a supplier is a group of variables of which at most one is 1.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from synth.formats.cases import count_lines
from synth.kernel.checker import excess
from synth.kernel.model import Model
from synth.solvers.engine import Answer, GaveUp, Query, Refuted, Solved


class Matching(NamedTuple):
    """Each demand's supplier, by its place in the demand's list, unless Hall's condition fails.

    Then the `crowded` demands outnumber their suppliers.
    """

    places: list[int]
    crowded: list[int]


def match(demands: Sequence[Sequence[int]]) -> Matching:
    """Each demand lists the numbers of the suppliers that can meet it."""
    count, lengths = len(demands), np.array(list(map(len, demands)), dtype=np.int64)
    numbers, suppliers = np.unique(np.fromiter(chain.from_iterable(demands), np.int64), return_inverse=True)
    if count > len(numbers):
        return Matching([], list(range(count)))
    owners, source = np.repeat(np.arange(count), lengths), count + len(numbers)
    flow, sink = SimpleMaxFlow(), source + 1
    # With room to spare, none of these arcs lies in a minimum cut.
    arcs = flow.add_arcs_with_capacity(owners, count + suppliers, np.full(len(owners), 2))
    flow.add_arcs_with_capacity(np.full(count, source), np.arange(count), np.full(count, 1))
    flow.add_arcs_with_capacity(
        np.arange(count, source), np.full(len(numbers), sink), np.full(len(numbers), 1)
    )
    flow.solve(source, sink)
    if flow.optimal_flow() < count:
        return Matching([], sorted(at for at in flow.get_source_side_min_cut() if at < count))
    return Matching((np.flatnonzero(flow.flows(arcs)) - (np.cumsum(lengths) - lengths)).tolist(), [])


def assign(model: Model, query: Query) -> Answer:
    limits = {
        variable: at
        for at, (terms, bound) in enumerate(model.constraints)
        if bound == 1 and all(weight == 1 for _, weight in terms)
        for variable, _ in terms
    }
    # A supplier is known by its constraint. A variable that is in none is a supplier by itself.
    suppliers = [limits.get(variable, ~variable) for variable in range(len(model.highs))]
    demands = [[variable for variable, _ in model.constraints[at].terms] for at in model.demands]
    places, crowded = match([[suppliers[variable] for variable in demand] for demand in demands])
    if crowded:
        cited = {suppliers[variable] for at in crowded for variable in demands[at]}
        multipliers = Counter(
            sorted(at for at in cited.union(model.demands[at] for at in crowded) if at >= 0)
        )
        # The count fails where one variable meets several demands.
        if excess(model, multipliers) > 0:
            return Refuted(count_lines(multipliers))
    else:
        chosen = {supplier: variable for variable, supplier in enumerate(suppliers)}
        chosen |= {suppliers[each[at]]: each[at] for each, at in zip(demands, places, strict=True)}
        values = [int(chosen[supplier] == variable) for variable, supplier in enumerate(suppliers)]
        if all(sum([w * values[v] for v, w in terms]) <= bound for terms, bound in model.constraints):
            return Solved(values)
    return GaveUp("the model asks for more than a matching")
