"""Odds on an explored game: those of given moves, and exact limits on those of any."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from synth.kernel.games.rules.graph import LOSS, WIN, Explored, Node

# The index of the move taken in each of the game's decisions.
Moves: TypeAlias = list[int]


def chances(node: Node) -> Sequence[Fraction]:
    return node.odds or (Fraction(1, len(node.children)),) * len(node.children)


class OddsTree:
    """`ceilings` are each node's odds for a team that may fit its move to the node, hidden or not."""

    def __init__(self, explored: Explored) -> None:
        self.nodes, self.root = explored.graph.nodes, explored.graph.root
        self.decisions = explored.decisions
        self.live = explored.graph.live()
        self.ceilings = self._fold(lambda node, values: max(values[child] for child in node.children))

    def values(self, moves: Moves) -> list[Fraction]:
        """The odds of winning from each node."""
        return self._fold(lambda node, values: values[node.children[moves[node.decision]]])

    def ceiling(self, must_lose: bool) -> Fraction:
        """No tables do better. `must_lose` is whether it is proved that all can lose."""
        return min(self.ceilings[self.root], 1 - self.least_loss() if must_lose else Fraction(1))

    def least_loss(self) -> Fraction:
        """The probability of the rarest losing play: the least that tables lose, if they can lose."""
        rarest = {LOSS: Fraction(1)}
        for at in self.live:
            node = self.nodes[at]
            weights = [Fraction(1)] * len(node.children) if node.kind == "decide" else chances(node)
            pairs = zip(weights, node.children, strict=True)
            if losses := [weight * rarest[child] for weight, child in pairs if child in rarest]:
                rarest[at] = min(losses)
        return rarest.get(self.root, Fraction())

    def run(self, head: int, most_edges: int) -> list[int]:
        """The decision nodes that follow on from `head`, last first. Empty if they have more edges."""
        found, pending = set(), [head]
        while pending and most_edges >= 0:
            if (at := pending.pop()) not in found and self.nodes[at].kind == "decide":
                found.add(at)
                pending += self.nodes[at].children
                most_edges -= len(self.nodes[at].children)
        return sorted(found) if most_edges >= 0 else []

    def _fold(self, decide: Callable[[Node, list[Fraction]], Fraction]) -> list[Fraction]:
        values = [Fraction()] * len(self.nodes)
        values[WIN] = Fraction(1)
        for at in self.live:
            node = self.nodes[at]
            if node.kind == "decide":
                values[at] = decide(node, values)
            else:
                pairs = zip(chances(node), node.children, strict=True)
                values[at] = sum((p * values[child] for p, child in pairs if values[child]), Fraction())
        return values
