"""The tree of stages of a game in which one player forgets nothing.

A stage is the decisions that are taken on the same knowledge, such as which items a question lists. They
are found from the graph alone: those that can lead to the same stage belong together.
"""

from collections import Counter, defaultdict
from functools import cached_property
from itertools import chain

from synth.kernel.games.rules.graph import WIN, Graph


class Stages:
    """A stage is known by one of its decisions. `children` lists each stage after those below it.

    Where the game is no tree of stages, `children` is empty.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph, self.live = graph, graph.live()
        self.of: dict[int, int] = {}
        self.children: dict[int, list[int]] = {}
        self._contract(self._predecessors())

    @cached_property
    def observations(self) -> int:
        """The most times that one play can tell the player something."""
        most: dict[int, int] = {}
        for stage, children in self.children.items():
            most[stage] = (len(children) > 1) + max([most[child] for child in children], default=0)
        return max(most.values(), default=0)

    @property
    def widest(self) -> int:
        """The most decisions in one stage."""
        return max(Counter(self.of.values()).values(), default=0)

    @property
    def early(self) -> int:
        """How many decisions have a stage after theirs."""
        return sum(bool(self.children.get(stage)) for stage in self.of.values())

    @property
    def one_by_one(self) -> bool:
        """Whether each stage is a single decision."""
        return len(self.children) == len(self.of)

    def _predecessors(self) -> dict[int, set[int]]:
        nodes = self.graph.nodes
        firsts: list[tuple[int, ...]] = [()] * len(nodes)
        before: dict[int, set[int]] = defaultdict(set)
        for at in self.live:
            kind, children, decision, _ = nodes[at]
            if kind != "decide":
                firsts[at] = tuple(set(chain.from_iterable(map(firsts.__getitem__, children))))
                continue
            firsts[at] = (decision,)
            self.of[decision] = decision
            if sum(children) > WIN:
                for child in set(children):
                    for each in firsts[child]:
                        before[each].add(decision)
        return before

    def _contract(self, before: dict[int, set[int]]) -> None:
        """Leaves first. A stage is whole once all that it leads to are, and its parents then become one."""
        members = {decision: [decision] for decision in self.of}
        after: dict[int, list[int]] = {decision: [] for decision in self.of}
        for decision, parents in before.items():
            for parent in parents - {decision}:
                after[parent].append(decision)
        below: dict[int, list[int]] = defaultdict(list)
        ready = [stage for stage, following in after.items() if not following]
        while ready:
            stage = ready.pop()
            self.children[stage] = sorted(below[stage])
            parents = {self.of[each] for member in members[stage] for each in before[member]} - {stage}
            if not parents:
                continue
            parent = max(parents, key=lambda each: len(members[each]))
            for other in parents - {parent}:
                self.of.update(dict.fromkeys(members[other], parent))
                members[parent] += members.pop(other)
                after[parent] += after.pop(other)
                below[parent] += below.pop(other, ())
            below[parent].append(stage)
            # One that is still to come is enough, and looking at them all each time would be quadratic.
            waiting = after[parent]
            while waiting and (self.of[waiting[-1]] == parent or self.of[waiting[-1]] in self.children):
                waiting.pop()
            if not waiting:
                ready.append(parent)
        if len(self.children) < len(members):
            self.children = {}
