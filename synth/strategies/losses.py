"""What the losing plays of a strategy have in common. They are counted on its trace, and never listed."""

from collections import Counter
from functools import reduce
from operator import and_
from typing import Literal, NamedTuple, TypeAlias

from synth.frontend.traces import trace
from synth.kernel.game import Part
from synth.kernel.games.rules.graph import LOSS, WIN
from synth.kernel.tables import Situation, Strategy
from synth.strategies.standing import moves_of

MAX_COUNTED = 24


class Trait(NamedTuple):
    """A choice of the adversary's, a table's row, or a table that gives no legal move."""

    kind: Literal["choice", "row", "gap"]
    name: str
    cells: Situation = ()


_Edges: TypeAlias = list[list[tuple[Trait | None, int]]]


class Suspects(NamedTuple):
    """All the `lost` plays have the `shared` traits, which stand in the order of one of those plays.

    Some winning play has each `innocent` trait. `counts` says how many plays have some of the others.
    """

    lost: int
    wins: bool
    shared: list[Trait]
    counts: Counter[Trait]
    innocent: set[Trait | None]


def suspects(part: Part, strategy: Strategy) -> Suspects:
    moves = moves_of(part, strategy)
    traced = trace(part.start, moves)
    wins, lost, innocent = [False, True], [1, 0], set[Trait | None]()
    # Only the edges that lead to a loss.
    edges: _Edges = [[], []]
    for kind, children, label, _ in traced.graph.nodes[WIN + 1 :]:
        call = traced.call(label)
        traits: list[Trait | None] = [Trait("gap", call.name)]
        if kind != "decide":
            traits = [Trait("choice", call.name, (cell,)) for cell in call.options.cells]
        elif children:
            row = strategy[call.name].row_for(moves.situation(call)) if call.name in strategy else None
            traits = [None if row is None else Trait("row", call.name, row)]
        pairs = list(zip(traits, children or (LOSS,), strict=True))
        innocent.update(trait for trait, child in pairs if wins[child])
        wins.append(any(wins[child] for _, child in pairs))
        lost.append(sum(lost[child] for _, child in pairs))
        edges.append([pair for pair in pairs if lost[pair[1]]])

    root = traced.graph.root
    shared = _shared(edges, root)
    # One play may meet a trait twice, so these are only sightings.
    met = Counter[Trait]()
    routes = Counter({root: 1})
    for at in reversed(range(len(edges))):
        for trait, child in edges[at]:
            routes[child] += routes[at]
            if trait:
                met[trait] += routes[at] * lost[child]

    def count(trait: Trait) -> int:
        below: list[int] = []
        for pairs in edges:
            below.append(sum(lost[child] if each == trait else below[child] for each, child in pairs))
        return below[root]

    likely = [trait for trait, _ in met.most_common() if trait not in innocent and trait not in shared]
    counts = Counter({trait: count(trait) for trait in likely[:MAX_COUNTED]})
    return Suspects(lost[root], wins[root], shared, counts, innocent)


def _shared(edges: _Edges, root: int) -> list[Trait]:
    """Any one play has them all, so each of its traits gets a bit."""
    at, bits = root, dict[Trait | None, int]()
    while edges[at]:
        trait, at = edges[at][0]
        bits[trait] = bits.pop(trait, 1 << len(bits))
    always: list[int] = []
    for pairs in edges:
        always.append(reduce(and_, [bits.get(trait, 0) | always[child] for trait, child in pairs] or [0]))
    return [trait for trait, bit in bits.items() if trait and always[root] & bit]
