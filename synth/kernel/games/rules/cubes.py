"""Conjunctions of moves, and the clauses that say what follows from them."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from synth.kernel.games.rules.graph import Node
from synth.kernel.model import Model

# Says that each of some decisions takes one of some options.
Cube: TypeAlias = frozenset[tuple[int, tuple[int, ...]]]
ALWAYS: Cube = frozenset()


def cubes_through(
    node: Node, routes: list[tuple[tuple[int, ...], set[Cube]]], implies: Callable[[Cube, set[Cube]], bool]
) -> set[Cube]:
    """Those that lead from a node to a target, given some of its options and the cubes that lead on.

    Each allows all the options under which the rest of it leads there anyway. That hides the order in which
    the rules ask for moves, and so shows which moves are interchangeable.
    """
    onward = set().union(*(cubes for _, cubes in routes))
    if node.kind != "decide":
        return onward
    found = set()
    for cube in onward:
        allowed = sorted([each for options, cubes in routes if implies(cube, cubes) for each in options])
        found.add(cube if len(allowed) == len(node.children) else cube | {(node.decision, tuple(allowed))})
    return found


def imply(
    model: Model,
    moves: dict[int, list[int]],
    cubes: Iterable[Cube],
    some: list[int],
    given: Sequence[int] = (),
) -> None:
    """Where one of the cubes holds and the `given` variables are 1, so is one of `some`."""
    for cube in sorted(map(sorted, cubes)):
        true, false = list(some), list(given)
        for decision, options in cube:
            if len(options) == 1:
                false.append(moves[decision][options[0]])
            else:
                true += [move for option, move in enumerate(moves[decision]) if option not in options]
        model.clause(true, false)
