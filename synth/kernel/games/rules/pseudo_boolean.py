"""A subgame that only counts moves, such as the audit of a balance's pans, as a linear constraint.

Played out, a count takes its items in one order, which hides that they are interchangeable.
"""

from collections.abc import Callable
from functools import reduce
from math import inf
from operator import add, or_, sub
from typing import NamedTuple

from synth.kernel.games.rules.graph import LOSS, WIN, Graph, reachable
from synth.kernel.model import Linear, Model


class PseudoBoolean(NamedTuple):
    """The team wins only if the weights of the options that the decisions take sum to `low`..`high`."""

    decisions: tuple[int, ...]
    weights: tuple[tuple[int, ...], ...]
    low: int
    high: int

    def require(self, model: Model, move: Callable[[int, int], int], waived: Linear) -> None:
        """Unless `waived` is 1. `move` gives the variable for a decision and an option."""
        pairs = zip(self.decisions, self.weights, strict=True)
        count = Linear({move(each, at): weight for each, own in pairs for at, weight in enumerate(own)})
        for excess in (count - self.high, self.low - count):
            model.at_most(excess, waived * max(model.highest(excess), 0))

    def follows(self, graph: Graph, entry: int) -> bool:
        """Whether all tables that win from the node keep the sum in range, whatever their skipped moves."""
        own = dict(zip(self.decisions, self.weights, strict=True))
        bits = {decision: 1 << at for at, decision in enumerate(own)}
        # The least by which a winning path rises above the least sum, and falls below the greatest.
        rises, falls, later = {LOSS: inf, WIN: 0}, {LOSS: inf, WIN: 0}, {LOSS: 0, WIN: 0}
        for at in reachable(entry, lambda at: graph.nodes[at].children):
            kind, children, decision, _ = graph.nodes[at]
            if at > WIN:
                below = reduce(or_, map(later.__getitem__, children))
                # A decision that a path met twice would count twice.
                if kind != "decide" or decision not in own or below & bits[decision]:
                    return False
                later[at], weights = below | bits[decision], own[decision]
                rises[at] = min(map(add, weights, map(rises.__getitem__, children))) - min(weights)
                falls[at] = min(map(sub, map(falls.__getitem__, children), weights)) + max(weights)
        least, most = sum(map(min, self.weights)) + rises[entry], sum(map(max, self.weights)) - falls[entry]
        return len(own) == len(self.decisions) and self.low <= least and most <= self.high
