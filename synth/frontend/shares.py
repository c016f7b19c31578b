"""Exploring on every core. Each process follows a share of the adversary's first options.

Decisions and nodes are numbered as they are first met. The shares are consecutive and are joined in order, so
the numbers are those of a single walk.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from synth.kernel.calls import Mistake
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.explore import Explorer, Frame
from synth.kernel.games.rules.graph import LOSS, WIN, Explored
from synth.runtime.processes import Processes

# Has an explorer of the class that it is given walk the game. None if the rules keep state.
Walk = Callable[[Callable[..., Any]], Explored | None]


class _Share(Explorer):
    """The rules' first call must be the adversary's or chance's, with at least `count` options."""

    index, count = 0, 1
    root: Frame | None = None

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


def in_shares(explorer: type[Explorer], walk: Walk, count: int) -> Explored | None:
    """None if only a single walk can say what is wrong."""
    with Processes(count, fork=True) as processes:
        tasks = [processes.submit(partial(_packed, explorer, walk, at, count)) for at in range(1, count)]
        if not (first := _walked(explorer, walk, 0, count)):
            return None
        for task in processes.as_completed():
            if isinstance(task.error, TooLarge):
                raise task.error
            if task.value is None:
                return None
    assert first.root
    try:
        results = first.root.results + [node for task in tasks for node in first.absorb(*task.value)]
    except Mistake:
        return None
    first.found.graph.root = first.add(first.root.call.kind, tuple(results), -1, first.root.call.odds)
    return first.found


def _walked(explorer: type[Explorer], walk: Walk, index: int, count: int) -> _Share | None:
    kind, made = type("Share", (_Share, explorer), {"index": index, "count": count}), list[_Share]()

    def make(*args: Any, **named: Any) -> _Share:
        made.append(kind(*args, **named))
        return made[-1]

    return made[0] if walk(make) else None


def _packed(*share: Any) -> tuple[Explored, list[tuple[Any, ...]], list[int]] | None:
    """What a share found, with the nodes as plain tuples, which travel quickly."""
    if not (walked := _walked(*share)) or not walked.root:
        return None
    found = walked.found
    rest = Explored(decisions=found.decisions, columns=found.columns, picks=found.picks[1:])
    return rest, list(map(tuple, found.graph.nodes[WIN + 1 :])), walked.root.results
