"""A relaxation for tests that are chosen in advance: any two plays must be told apart, or end alike.

A last row is one whose every move ends the play. It gets no variable. `move[table, seen..., option]` is 1 if
another row takes that option, and `apart[n]` is 1 only if one stretch of two plays' moves sends them to
different last rows. Any winning tables give a solution. Given rows are not modelled, which only relaxes.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations_with_replacement
from operator import and_

from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.cubes import ALWAYS, Cube, cubes_through, imply
from synth.kernel.games.rules.graph import LOSS, WIN, Explored, Graph, branches, node_of
from synth.kernel.model import Formulation, Model

RECIPE = {"name": "rules-pairs", "version": 1}
MAX_STEPS, MAX_DEPTH, MAX_CUBES = 1_000_000, 250, 1_000
_TOO_LARGE = "The game is too tangled to compare its plays in pairs."


class PairsFormulation(Formulation):
    """`moves` has the variable for each option of each decision that is not last."""

    def __init__(self, explored: Explored) -> None:
        self.model, self.moves = model, moves = Model(), dict[int, list[int]]()
        pairs, apart = _Pairs(explored.graph), dict[frozenset[Cube], int]()
        for decision in sorted(pairs.heights, key=lambda at: (-pairs.heights[at], at)):
            table, situation, options = explored.decisions[decision]
            moves[decision] = model.one_of([("move", table, *situation, cell) for cell in options.cells])
        tops = {pairs.both(one, other) for one, other in combinations_with_replacement(pairs.starts, 2)}
        for stretches in dict.fromkeys(tuple(_stretches(pairs.diagram, top)) for top in sorted(tops - {WIN})):
            # A stretch that has one cube needs no variable.
            passed = [part for cubes in stretches if len(cubes) == 1 for cube in cubes for part in cube]
            for cubes in stretches:
                if len(cubes) > 1 and cubes not in apart:
                    [apart[cubes]] = model.booleans([("apart", len(apart))])
                    imply(model, moves, cubes, [], [apart[cubes]])
            imply(model, moves, [frozenset(passed)], [apart[cubes] for cubes in stretches if len(cubes) > 1])


class _Pairs:
    """`rows` has the last rows under each node. A play counts as won once the adversary moves again.

    Nodes of one shape are alike but for their last rows, which correspond in their order.
    """

    def __init__(self, graph: Graph) -> None:
        self.nodes = nodes = graph.nodes
        self.starts, self.diagram, self.known = graph.openings(), Graph(), dict[Hashable, int]()
        live = [at for at in graph.live() if nodes[at].kind == "decide"]
        highest = cache(max)
        early = {nodes[at].decision for at in live if highest(nodes[at].children) > WIN}
        self.rows, self.shapes = rows, shapes = [frozenset[int]()] * len(nodes), [WIN] * len(nodes)
        shapes[LOSS], numbers, after = LOSS, dict[Hashable, int](), defaultdict[int, set[int]](set)

        def number(key: Hashable) -> int:
            return numbers.setdefault(key, WIN + 1 + len(numbers))

        self.overlap = cache(lambda a, b: number(tuple([(row in a, row in b) for row in sorted(a | b)])))
        union, alone = cache(lambda parts: frozenset().union(*parts)), cache(lambda row: frozenset([row]))
        for at in live:
            _, children, decision, _ = nodes[at]
            if decision not in early:
                rows[at], shapes[at] = alone(decision), number(("last", children))
                continue
            distinct = set(children)
            after[decision].update([nodes[child].decision for child in distinct])
            rows[at] = ours = union(frozenset([rows[child] for child in distinct]))
            parts = {child: (shapes[child], self.overlap(rows[child], ours)) for child in distinct}
            shapes[at] = number((decision, *map(parts.__getitem__, children)))
        self.heights: dict[int, int] = {}
        try:
            for decision in filter(early.__contains__, TopologicalSorter(after).static_order()):
                self.heights[decision] = 1 + max(self.heights.get(each, 0) for each in after[decision])
        except CycleError:
            raise TooLarge(_TOO_LARGE) from None
        if len(early) > MAX_DEPTH or len(self.starts) ** 2 > MAX_STEPS:
            raise TooLarge(_TOO_LARGE)

    def both(self, one: int, other: int) -> int:
        """A node of the diagram, from which any tables that win from both of these nodes reach WIN."""
        if one == LOSS or other == LOSS:
            return LOSS
        ours, theirs = self.rows[one], self.rows[other]
        if (one != other and ours.isdisjoint(theirs)) or self.shapes[one] == WIN:
            return WIN
        if (key := (self.shapes[one], self.shapes[other], self.overlap(ours, theirs))) not in self.known:
            if len(self.known) > MAX_STEPS:
                raise TooLarge(_TOO_LARGE)
            self.known[key] = self._step(one, other)
        return self.known[key]

    def _step(self, one: int, other: int) -> int:
        _, firsts, first, _ = self.nodes[one]
        _, seconds, second, _ = self.nodes[other]
        ours, theirs = self.heights.get(first, 0), self.heights.get(second, 0)
        if not ours and not theirs:
            return WIN if any(map(and_, firsts, seconds)) else LOSS
        # The play that is behind moves alone.
        if (ours, first) > (theirs, second):
            seconds = (other,) * len(firsts)
        elif first != second:
            first, firsts = second, (one,) * len(seconds)
        ways = list(zip(firsts, seconds, strict=True))
        ends = {way: self.both(*way) for way in dict.fromkeys(ways)}
        children = tuple(map(ends.__getitem__, ways))
        if len(set(children)) == 1:
            return children[0]
        return self.diagram.add(node_of(("decide", children, first, ())))


def _stretches(diagram: Graph, top: int) -> Iterator[frozenset[Cube]]:
    """Cuts the diagram at each node that all paths to LOSS pass. Gives the cubes from cut to cut."""
    nodes = diagram.nodes
    while top != LOSS:
        passed, waiting = list[int](), {top}
        while len(waiting) > 1 or not passed:
            passed.append(at := max(waiting))
            waiting = waiting.union(nodes[at].children) - {at, WIN}
        [top] = waiting
        ways: dict[int, set[Cube]] = {WIN: set(), top: {ALWAYS}}
        for at in reversed(passed):
            routes = [(options, ways[child]) for child, options in branches(nodes[at].children).items()]
            ways[at] = cubes_through(nodes[at], routes, lambda cube, cubes: any(map(cube.issuperset, cubes)))
            if len(ways[at]) > MAX_CUBES:
                raise TooLarge(_TOO_LARGE)
        yield frozenset(ways[passed[0]])
