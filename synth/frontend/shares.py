"""Exploring on every core. Each process follows a share of the adversary's first options.

Decisions and nodes are numbered as they are first met. The shares are consecutive and are joined in order, so
the numbers are those of a single walk.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from synth.kernel.errors import Mistake, SynthError, TooLarge
from synth.kernel.games.rules.explore import Explorer, Frame
from synth.kernel.games.rules.graph import LOSS, WIN, Explored, Graph
from synth.runtime.spreading import in_shares


class _Share(Explorer):
    """The rules' first call must be the adversary's or chance's, with at least `count` options."""

    index, count = 0, 1
    root: Any = None

    def enter(self, frame: Frame) -> None:
        if self.root is None:
            self.root, size = frame, len(frame.branches)
            frame.branches = range(size * self.index // self.count, size * (self.index + 1) // self.count)
        super().enter(frame)

    def join(self, frame: Frame) -> int:
        return LOSS if frame is self.root else super().join(frame)

    def absorb(self, other: Explored, nodes: list[tuple[Any, ...]], results: list[int]) -> list[int]:
        for pick in other.picks:
            self.number(pick)
        numbers = [*(self.number(other.call(at)) for at in range(len(other.decisions))), -1]
        places = [LOSS, WIN]
        moved: dict[int, tuple[int, ...]] = {}
        for kind, children, decision, odds in nodes:
            if id(children) not in moved:
                moved[id(children)] = tuple(map(places.__getitem__, children))
            places.append(self.add(kind, moved[id(children)], numbers[decision], odds))
        return [places[result] for result in results]


def explored_in_shares(kind: type[Explorer], walk: Callable[[Any], Any], most: int) -> Explored | None:
    """`walk` makes an explorer of the class that it is given, and returns it unless the rules keep state.

    None if only a single walk can say what is wrong.
    """

    def share(index: int, count: int) -> Any:
        try:
            walked = walk(type("Share", (_Share, kind), {"index": index, "count": count}))
        except SynthError as error:
            if index and not isinstance(error, TooLarge):
                return None
            raise
        if not (index and walked):
            return walked
        # Plain tuples travel quickly.
        found, nodes = walked.found, list(map(tuple, walked.found.graph.nodes[WIN + 1 :]))
        return Explored(Graph(), found.decisions, found.columns, found.picks[1:]), nodes, walked.root.results

    if most > 1 and all(shares := in_shares(share, most)):
        first, root = shares[0], shares[0].root
        with suppress(Mistake):
            results = root.results + [node for other in shares[1:] for node in first.absorb(*other)]
            first.found.graph.root = first.add(root.call.kind, tuple(results), -1, root.call.odds)
            return cast(Explored, first.found)
    return None
