"""What the losing plays of a strategy have in common. They are counted on its trace, and never listed."""

from collections import Counter
from typing import Literal, NamedTuple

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


class Suspects(NamedTuple):
    """`counts` says how many of the `lost` plays have a trait. Some winning play has each `innocent` one."""

    lost: int
    wins: bool
    counts: dict[Trait, int]
    innocent: set[Trait | None]


def suspects(part: Part, strategy: Strategy) -> Suspects:
    moves = moves_of(part, strategy)
    traced = trace(part.start, moves)
    wins, lost, innocent = [False, True], [1, 0], set[Trait | None]()
    # Only the edges that lead to a loss.
    edges: list[list[tuple[Trait | None, int]]] = [[], []]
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

    # One play may meet a trait twice, so these are only sightings.
    root, met = traced.graph.root, Counter[Trait]()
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

    likely = [trait for trait, n in met.most_common() if n >= lost[root] or trait not in innocent]
    return Suspects(lost[root], wins[root], {trait: count(trait) for trait in likely[:MAX_COUNTED]}, innocent)
