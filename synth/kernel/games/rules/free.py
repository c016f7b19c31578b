"""The decisions that a model leaves free at each node, with no variable.

No verdict rests on which they are: freeing any decision only relaxes the game. These lose nothing by it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from synth.kernel.games.rules.graph import WIN, Graph


def private(graph: Graph, live: Sequence[int], bound: Iterable[int]) -> set[int]:
    """The decisions of which one strategy's plays can meet only one node, less those that are `bound`.

    A run of decisions with one way in, its head, is crossed by a single path. Depth grows along that
    path, so it meets at most one of the nodes that share a head and a depth.
    """
    places: dict[int, tuple[int, int]] = {}
    first_place: dict[int, tuple[int, int]] = {}
    shared = set(bound)
    heads = {graph.root}
    for at in reversed(live):
        kind, children, decision, _ = graph.nodes[at]
        if kind != "decide":
            heads.update(children)
            continue
        head, depth = place = (at, 0) if at in heads else places[at]
        if first_place.setdefault(decision, place) != place:
            shared.add(decision)
        if sum(children) <= WIN:
            continue
        for child in set(children):
            other_head, other_depth = places.get(child, place)
            if other_head != head:
                heads.add(child)
            places[child] = head, other_depth if other_depth > depth else depth + 1
    return set(first_place) - shared


def informed(graph: Graph, live: Sequence[int]) -> set[int]:
    """The decisions whose nodes all lie in one run of the team's moves, with one way in."""
    heads, runs = {graph.root: graph.root}, defaultdict(set)
    for at in reversed(live):
        kind, children, decision, _ = graph.nodes[at]
        if kind == "decide":
            runs[decision].add(heads[at])
        for child in set(children):
            head = heads[at] if kind == "decide" else child
            heads[child] = head if heads.get(child, head) == head else child
    return {decision for decision, each in runs.items() if len(each) == 1}
