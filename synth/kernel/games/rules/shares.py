"""Exploring in shares, each of which follows some of the adversary's first options.

Decisions and nodes are numbered as they are first met. The shares are consecutive and are joined in order, so
the numbers are those of a single walk.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from synth.kernel.calls import Call, Mistake, Offers, Then
from synth.kernel.games.rules.explore import Explored, Explorer
from synth.kernel.games.rules.graph import LOSS, WIN, InformationSet, node_of


class Share(NamedTuple):
    """The nodes are plain tuples, which travel quickly. `results` are those of the `first` call's options."""

    nodes: list[tuple[Any, ...]]
    decisions: list[InformationSet]
    columns: dict[str, tuple[str, ...]]
    first: tuple[object, ...]
    results: list[int]
    calls: Offers


# Starts the calls elsewhere. It then gives what each returns, in order, or None for one that failed.
Spread = Callable[[Sequence[Callable[[], Share | None]]], Iterable[Share | None]]


class SharingExplorer(Explorer):
    """The rules' first call must be the adversary's or chance's, with at least `count` options."""

    def __init__(self, index: int = 0, count: int = 1) -> None:
        super().__init__()
        self.index, self.count, self._begun = index, count, False
        self._root: Call | None = None
        self._results: list[int] = []

    def followed(self, options: range) -> range:
        if self._begun:
            return options
        self._begun, size = True, len(options)
        return options[size * self.index // self.count : size * (self.index + 1) // self.count]

    def join_some(self, call: Call, results: list[int]) -> int:
        if call.kind != "decide":
            self._root, self._results = call, results
        return results[0]

    def explore_with(self, start: Then, spread: Spread) -> Explored | None:
        """None if only a single walk can say what is wrong, or show what the rules keep to be harmless."""
        others = spread([partial(_share, start, index, self.count) for index in range(1, self.count)])
        if (first := self._walk_share(start)) is None:
            return None
        for share in others:
            if share is None or share.first != first or not self._absorb(share):
                return None
        assert self._root
        self.graph.root = self.join(self._root, self._results)
        return Explored(self.graph, self.decisions, self.columns, "", self.calls)

    def _walk_share(self, start: Then) -> tuple[object, ...] | None:
        self.walk(start)
        if self._root is None or self.caveat or (self.purity and self.purity.changed):
            return None
        return self._root.kind, self._root.name, self._root.options.cells, self._root.odds

    def _absorb(self, share: Share) -> bool:
        numbers = []
        try:
            for table, situation, options in share.decisions:
                seen = dict(zip(share.columns[table], situation, strict=True))
                numbers.append(self._number(Call("decide", table, options, seen)))
        except Mistake:
            return False
        numbers.append(-1)
        for key, offers in share.calls.items():
            self._offered[key] = self._offered.get(key, {}) | {each.cells: each for each in offers}
        places, add = [LOSS, WIN], self.graph.add
        moved: dict[int, tuple[int, ...]] = {}
        for kind, children, decision, odds in share.nodes:
            if id(children) not in moved:
                renumbered = tuple(map(places.__getitem__, children))
                moved[id(children)] = self._children.setdefault(renumbered, renumbered)
            places.append(add(node_of((kind, moved[id(children)], numbers[decision], odds))))
        self._results += [places[result] for result in share.results]
        self.take_stock()
        return True


def _share(start: Then, index: int, count: int) -> Share | None:
    explorer = SharingExplorer(index, count)
    if (first := explorer._walk_share(start)) is None:
        return None
    nodes = [tuple(node) for node in explorer.graph.nodes[WIN + 1 :]]
    return Share(nodes, explorer.decisions, explorer.columns, first, explorer._results, explorer.calls)
