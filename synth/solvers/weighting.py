"""Clause-weighting local search, in which a move gives one row another option.

A row is a set of variables of which exactly one is 1. The search mends a broken clause by the best move
that it offers, and broken clauses grow heavier, which drives it out of local minima.
"""

from dataclasses import dataclass
from itertools import count, islice
from random import Random

from synth.kernel.model import Model
from synth.solvers.engine import Answer, GaveUp, Query, Solved

# A row that has moved stays put for this many steps.
TENURE = 1
_UNSUITED = GaveUp("the model is not made of rows and clauses without negation")


@dataclass(frozen=True)
class Stuck(GaveUp):
    """The work ran out. At best, `fewest` clauses were broken."""

    fewest: int


def solve(model: Model, query: Query) -> Answer:
    """`query.work` counts steps. It takes rows that do not overlap, and clauses without negation.

    A clause may be written in pieces, each under a variable that implies it.
    """
    limits, clauses, pieces = [], [], dict[int, list[int]]()
    for terms, bound in dict.fromkeys(model.constraints):
        members = [variable for variable, weight in terms if weight == -1]
        others = [term for term in terms if term[1] != -1]
        if bound == -1 and not others:
            clauses.append(members)
        elif bound == 1 and all(weight > 0 for _, weight in terms):
            limits.append(terms)
        elif bound == 0 and len(others) == 1 and others[0][1] == 1 and others[0][0] not in pieces:
            pieces[others[0][0]] = members
        else:
            return _UNSUITED
    banned = {variable for terms in limits for variable, weight in terms if weight > 1}
    rows = [row for terms in limits if (row := [variable for variable, _ in terms if variable not in banned])]
    placed = {variable for row in rows for variable in row}
    if len(placed) < sum(map(len, rows)) or not pieces.keys().isdisjoint(placed | banned):
        return _UNSUITED
    settled = placed | banned | pieces.keys()
    rows += [[variable] for variable in range(len(model.highs)) if variable not in settled]

    def options(members: list[int]) -> list[int]:
        found, pending = set(members), list(members)
        for variable in pending:
            if variable in pieces:
                pending += set(pieces[variable]) - found
                found.update(pieces[variable])
        return sorted(variable for variable in found if variable not in pieces and variable not in banned)

    whole = set(map(tuple, rows))
    clauses = [clause for clause in map(options, clauses) if tuple(clause) not in whole]
    if not all(clauses):
        return _UNSUITED
    if isinstance(answer := _search(rows, clauses, len(model.highs), query), Solved):
        for variable, members in pieces.items():
            answer.values[variable] = max([answer.values[each] for each in options(members)], default=0)
    return answer


def _search(rows: list[list[int]], clauses: list[list[int]], size: int, query: Query) -> Answer:
    """One function of flat lists, since calls and attributes would double the cost of a step."""
    random = Random(query.seed)
    row_of, occurs = [0] * size, [list[int]() for _ in range(size)]
    for row, options in enumerate(rows):
        for option in options:
            row_of[option] = row
    for at, clause in enumerate(clauses):
        for option in clause:
            occurs[option].append(at)
    chosen = [random.choice(options) for options in rows]
    # For each clause: how many rows meet it, and the sum of their numbers, which names the row if it is one.
    met, by, weight = [0] * len(clauses), [0] * len(clauses), [1] * len(clauses)
    for row, option in enumerate(chosen):
        for at in occurs[option]:
            met[at] += 1
            by[at] += row
    # The weight that an option would mend, and that a row alone upholds.
    gain, loss, moved = [0] * size, [0] * len(rows), [-TENURE - 1] * len(rows)
    broken = [at for at in range(len(clauses)) if not met[at]]
    for at, clause in enumerate(clauses):
        if met[at] == 1:
            loss[by[at]] += 1
        elif not met[at]:
            for option in clause:
                gain[option] += 1
    uniform, fewest = random.random, len(broken)
    for step in islice(count(), query.work):
        if not (fewest := min(fewest, len(broken))):
            break
        target = broken[int(uniform() * len(broken))]
        best, new, oldest, recent = -(1 << 62), -1, 0, step - TENURE
        for option in clauses[target]:
            row = row_of[option]
            score = gain[option] - loss[row]
            if score >= best and moved[row] < recent and (score > best or moved[row] < oldest):
                best, new, oldest = score, option, moved[row]
        if best <= 0:
            weight[target] += 1
            for option in clauses[target]:
                gain[option] += 1
            if new < 0:
                continue
        row = row_of[new]
        old, chosen[row], moved[row] = chosen[row], new, step
        for at in occurs[new]:
            before = met[at]
            met[at] = before + 1
            if before == 1:
                loss[by[at]] -= weight[at]
            elif not before:
                broken.remove(at)
                heavy = weight[at]
                loss[row] += heavy
                for option in clauses[at]:
                    gain[option] -= heavy
            by[at] += row
        for at in occurs[old]:
            after = met[at] = met[at] - 1
            by[at] -= row
            if after == 1:
                loss[by[at]] += weight[at]
            elif not after:
                broken.append(at)
                heavy = weight[at]
                loss[row] -= heavy
                for option in clauses[at]:
                    gain[option] += heavy
    if broken:
        return Stuck("local search found nothing", fewest)
    true = set(chosen)
    return Solved([int(variable in true) for variable in range(size)])
