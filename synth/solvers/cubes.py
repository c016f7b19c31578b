"""A worker's share of cube and conquer: refuting cubes with CaDiCaL, and splitting those that are too hard.

A cube is a list of literals of the order encoding, each of which says "this variable is at least k".
"""

import gzip
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from pysat.solvers import Minisat22

from synth.formats.cnf import Cnf
from synth.kernel.checker import MAX_LEAF_BYTES, opposite
from synth.kernel.model import Constraint
from synth.solvers.cadical import solve_clauses
from synth.solvers.engine import Query, Refuted, Solved

Cube: TypeAlias = tuple[int, ...]
# What became of a cube: the literal that splits it, its compressed refutation, or a solution.
Step: TypeAlias = tuple[Cube, int | bytes | Solved]

# The conflicts spent on a cube that is then split are lost, so it is split several levels deep.
LEVELS = 3


def assumption(cnf: Cnf, literal: int) -> Constraint:
    variable = bisect_left(cnf.offsets, abs(literal)) - 1
    below = Constraint(((variable, 1),), abs(literal) - cnf.offsets[variable] - 1)
    return below if literal < 0 else opposite(below)


def advance(cnf: Cnf, cubes: Sequence[Cube], conflicts: int, seed: int, seconds: float) -> list[Step]:
    """Takes one cube, and then others for up to `seconds`, so that easy ones share the cost of a task."""
    steps: list[Step] = []
    began = time.monotonic()
    for cube in cubes:
        steps += _attempt(cnf, cube, conflicts, seed)
        if isinstance(steps[-1][1], Solved) or time.monotonic() - began > seconds:
            break
    return steps


def _attempt(cnf: Cnf, cube: Cube, conflicts: int, seed: int) -> list[Step]:
    narrowed = cnf.assuming([assumption(cnf, literal) for literal in cube])
    # The whole game gets only a glance, since the other workers wait for its first split.
    query = Query(work=conflicts if cube else 1 + conflicts // 10, seed=seed, expect_none=True)
    answer = solve_clauses(narrowed, query, with_activity=True)
    if isinstance(answer, Solved):
        return [(cube, answer)]
    if isinstance(answer, Refuted) and answer.proof and len(answer.proof) <= MAX_LEAF_BYTES:
        return [(cube, gzip.compress(answer.proof.encode(), compresslevel=2, mtime=0))]
    active = [] if isinstance(answer, Refuted) else answer.active
    literals = range(1, cnf.offsets[-1] + 1)
    ranked = list(dict.fromkeys([*(literal for literal in active if literal in literals), *literals]))
    with Minisat22(bootstrap_with=narrowed.clauses) as propagator:
        splits = list(_splits(propagator, cube, ranked, LEVELS))
    return splits or [(cube, next(each for each in ranked if each not in cube and -each not in cube))]


def _splits(propagator: Minisat22, cube: Cube, ranked: Sequence[int], levels: int) -> Iterator[Step]:
    """Each is on the most active literal that is still open. Lookahead's choices cost more conflicts."""
    for literal in ranked:
        sides = (*cube, -literal), (*cube, literal)
        if all(propagator.propagate(side)[0] for side in sides):
            yield cube, literal
            for side in sides if levels > 1 else ():
                yield from _splits(propagator, side, ranked, levels - 1)
            return
