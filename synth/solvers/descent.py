"""Constraint-weighting local search over integers, which needs no library and so starts at once.

A step mends a broken constraint by moving one of its variables by 1. A constraint that no step mends
cheaply grows heavier. It suits counting models, whose constraints are short. Where a model is rows and
clauses, `weighting` keeps each move's score up to date, and is many times quicker.
"""

from itertools import count, islice
from random import Random

from synth.kernel.model import Model
from synth.solvers.engine import Answer, GaveUp, Query, Solved

# A variable may not move back for this many steps.
TENURE = 2
# A step may do harm, up to this share of the weight of the constraint that it mends.
HARM = 0.5


def solve(model: Model, query: Query) -> Answer:
    """One function of flat lists, since calls and attributes would double the cost of a step."""
    size, uniform = len(model.highs), Random(query.seed).random
    rising: list[list[tuple[int, int]]] = [[] for _ in range(size)]
    for at, (terms, _) in enumerate(model.constraints):
        for variable, factor in terms:
            rising[variable].append((at, factor))
    # A move is a variable, its direction, the value at which it must stop, and its effect on each constraint.
    ups = [(at, 1, high, rising[at]) for at, high in enumerate(model.highs)]
    downs = [(at, -1, 0, [(each, -factor) for each, factor in rising[at]]) for at in range(size)]
    mending = [[(downs if factor > 0 else ups)[at] for at, factor in terms] for terms, _ in model.constraints]
    values, weight = list(query.hint) or [0] * size, [1] * len(mending)
    excess = [
        sum([values[at] * factor for at, factor in terms]) - bound for terms, bound in model.constraints
    ]
    broken = [at for at, amount in enumerate(excess) if amount > 0]
    moved, heading = [-TENURE] * size, [0] * size
    for step in islice(count(), query.work):
        if not broken:
            break
        target = broken[int(uniform() * len(broken))]
        best, chosen, oldest, recent = -(1 << 62), None, 0, step - TENURE
        for move in mending[target]:
            variable, direction, stop, effects = move
            if values[variable] == stop or (moved[variable] > recent and heading[variable] != direction):
                continue
            gain = 0
            for at, change in effects:
                before = excess[at]
                if before > 0:
                    gain += weight[at] * (-change if before + change > 0 else before)
                elif before + change > 0:
                    gain -= weight[at] * (before + change)
            if gain > best or (gain == best and moved[variable] < oldest):
                best, chosen, oldest = gain, move, moved[variable]
        if best <= 0:
            weight[target] += 1
        if chosen is None or best < -HARM * weight[target]:
            continue
        variable, direction, _, effects = chosen
        values[variable] += direction
        moved[variable], heading[variable] = step, direction
        for at, change in effects:
            before = excess[at]
            after = excess[at] = before + change
            if before > 0 >= after:
                broken.remove(at)
            elif after > 0 >= before:
                broken.append(at)
    return GaveUp("local search found nothing") if broken else Solved(values)
