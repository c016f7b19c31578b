"""Recognising the subgames that only count moves. No verdict rests on this, since each is then checked."""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from itertools import product
from operator import or_

from synth.kernel.games.rules.graph import LOSS, WIN, Graph, InformationSet, Node
from synth.kernel.games.rules.pseudo_boolean import PseudoBoolean

MAX_OPTIONS = 4
MAX_DECISIONS = 100


def find_pseudo_booleans(
    graph: Graph, live: Sequence[int], decisions: Sequence[InformationSet]
) -> dict[int, PseudoBoolean]:
    """By node. The candidates are where the adversary hands over to the team."""
    nodes = graph.nodes
    entries = {graph.root, *(at for by in live if nodes[by].kind == "adversary" for at in nodes[by].children)}
    examined: set[int] = set()
    found = {}
    for entry in sorted(at for at in entries if nodes[at].kind == "decide"):
        alike = partial(_has_options_of, nodes[entry], decisions)
        diagram = _diagram(graph, entry, examined, alike)
        levels = _levels(graph, diagram)
        if 0 < len(levels) <= MAX_DECISIONS:
            width = len(nodes[entry].children)
            for weights in sorted(product((1, 0, -1), repeat=width), key=lambda each: -each.count(0)):
                if (bounds := _bounds(graph, diagram, levels, weights)) is not None:
                    found[entry] = PseudoBoolean(tuple(sorted(levels)), (weights,) * len(levels), *bounds)
                    break
    examined.clear()
    for entry in sorted(at for at in entries - found.keys() if nodes[at].kind == "decide"):
        if threshold := _threshold(graph, _diagram(graph, entry, examined, _is_two_way)):
            found[entry] = threshold
    return found


def _has_options_of(entry: Node, decisions: Sequence[InformationSet], node: Node) -> bool:
    ours = decisions[entry.decision].options.cells
    return len(ours) <= MAX_OPTIONS and ours == decisions[node.decision].options.cells


def _is_two_way(node: Node) -> bool:
    return len(set(node.children)) == 2


def _diagram(graph: Graph, entry: int, examined: set[int], fits: Callable[[Node], bool]) -> list[int]:
    """The nodes under the entry, if all are decisions that fit, and none is in another diagram."""
    found, pending = {entry}, [entry]
    while pending:
        node = graph.nodes[at := pending.pop()]
        if node.kind != "decide" or at in examined or not fits(node):
            return []
        examined.add(at)
        new = set(node.children) - found - {LOSS, WIN}
        found |= new
        pending += sorted(new)
    return sorted(found)


def _threshold(graph: Graph, diagram: list[int]) -> PseudoBoolean | None:
    """Recognises "at least so many guesses are right", where each decision has its own right options."""
    levels = _levels(graph, diagram)
    if not levels:
        return None
    # A node is won just if this many of the decisions from its level down are right.
    needs = {WIN: 0}
    right: dict[int, tuple[int, ...]] = {}
    for at in diagram:
        _, children, decision, _ = graph.nodes[at]
        level = needs[LOSS] = levels[decision]
        if any(child > WIN and levels[graph.nodes[child].decision] != level - 1 for child in children):
            return None
        better, worse = sorted(set(children), key=needs.__getitem__)
        weights = tuple([int(child == better) for child in children])
        if needs[worse] != needs[better] + 1 or right.setdefault(decision, weights) != weights:
            return None
        needs[at] = needs[worse]
    decisions = tuple(sorted(right))
    return PseudoBoolean(decisions, tuple(right[each] for each in decisions), needs[diagram[-1]], len(levels))


def _levels(graph: Graph, diagram: list[int]) -> dict[int, int]:
    """Numbers the decisions from 1, the last first. Empty unless every path takes them in that order."""
    if len(diagram) < 2 or len({graph.nodes[at].decision for at in diagram}) == len(diagram):
        # With one node to a level, the formula is already a clause or a conjunction.
        return {}
    heights = {LOSS: 0, WIN: 0}
    levels: dict[int, int] = {}
    for at in diagram:
        _, children, decision, _ = graph.nodes[at]
        heights[at] = 1 + max(heights[child] for child in children)
        levels[decision] = max(levels.get(decision, 0), heights[at])
    ordered = sorted(levels.values()) == list(range(1, len(levels) + 1)) and all(
        levels[graph.nodes[child].decision] < levels[graph.nodes[at].decision]
        for at in diagram
        for child in graph.nodes[at].children
        if child > WIN
    )
    return levels if ordered else {}


def _bounds(
    graph: Graph, diagram: list[int], levels: dict[int, int], weights: tuple[int, ...]
) -> tuple[int, int] | None:
    """The range of the winning sums, unless a losing sum lies in it. At level n, the sum s is bit n + s."""

    @cache
    def widened(sums: int, skipped: int) -> int:
        """Decisions that an edge skips may take any option."""
        if not skipped:
            return sums
        return reduce(or_, (widened(sums, skipped - 1) << (weight + 1) for weight in weights))

    # Each node's level, and the sums of all the ways to move from it that win, and that lose.
    known = {LOSS: (0, 0, 1), WIN: (0, 1, 0)}
    for at in diagram:
        _, children, decision, _ = graph.nodes[at]
        level, won, lost = levels[decision], 0, 0
        for weight, child in zip(weights, children, strict=True):
            below, wins, losses = known[child]
            won |= widened(wins, level - below - 1) << (weight + 1)
            lost |= widened(losses, level - below - 1) << (weight + 1)
        # Some moves lead here from the entry, and they shift all of these sums alike.
        if won and lost & ((1 << won.bit_length()) - (won & -won)):
            return None
        known[at] = level, won, lost
    return ((won & -won).bit_length() - 1 - level, won.bit_length() - 1 - level) if won else None
