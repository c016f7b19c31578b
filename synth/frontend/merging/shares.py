"""Merging on every core. Each process follows a share of the adversary's first options.

Decisions and nodes are numbered as they are first met. The shares are consecutive and are joined in order, so
the numbers are those of a single walk.
"""

from typing import Any

from synth.frontend.merging.explorer import MergingExplorer
from synth.frontend.rules import Rules
from synth.kernel.calls import Call, Mistake
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.explore import Frame
from synth.kernel.games.rules.graph import LOSS, WIN, Explored
from synth.runtime.processes import Processes


class _Share(MergingExplorer):
    """The rules' first call must be the adversary's or chance's, with at least `count` options."""

    def __init__(self, rules: Rules, index: int, count: int, **named: Any) -> None:
        super().__init__(rules, **named)
        self.index, self.count = index, count
        self.root: Frame | None = None

    def enter(self, frame: Frame) -> None:
        if self.root is None:
            self.root, size = frame, len(frame.branches)
            frame.branches = range(size * self.index // self.count, size * (self.index + 1) // self.count)
        super().enter(frame)

    def join(self, frame: Frame) -> int:
        return LOSS if frame is self.root else super().join(frame)

    def packed(self) -> tuple[Explored, list[tuple[Any, ...]], list[int]]:
        """What it found, with the nodes as plain tuples, which travel quickly."""
        found = self.rules.supervised(self.merged)
        assert self.root
        rest = Explored(decisions=found.decisions, columns=found.columns, picks=found.picks[1:])
        return rest, list(map(tuple, found.graph.nodes[WIN + 1 :])), self.root.results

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


def merged_in_shares(rules: Rules, count: int, **named: Any) -> Explored | None:
    """None if only a single walk can say what is wrong."""
    with Processes(count, fork=True) as processes:
        tasks = [processes.submit(_Share(rules, at, count, **named).packed) for at in range(1, count)]
        first = _Share(rules, 0, count, **named)
        found = rules.supervised(first.merged)
        for task in processes.as_completed():
            if isinstance(task.error, TooLarge):
                raise task.error
            if task.error:
                return None
    assert first.root
    call: Call = first.root.call
    try:
        results = first.root.results + [node for task in tasks for node in first.absorb(*task.value)]
    except Mistake:
        return None
    found.graph.root = first.add(call.kind, tuple(results), -1, call.odds)
    return found
