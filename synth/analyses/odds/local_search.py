"""Local search: each decision leans, step by step, toward the moves that do best against the rest."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from synth.kernel.analyses.odds import Moves, OddsTree
from synth.kernel.games.rules.graph import WIN

Floats: TypeAlias = NDArray[np.float64]

STEPS = 120


def far_sighted(tree: OddsTree) -> Moves:
    """The moves with the highest ceilings. Where nothing is hidden from the team, none are better."""
    moves = [0] * len(tree.decisions)
    for at in tree.live:
        node = tree.nodes[at]
        if node.kind == "decide":
            ceilings = [tree.ceilings[child] for child in node.children]
            moves[node.decision] = ceilings.index(max(ceilings))
    return moves


def restarts(tree: OddsTree, seed: int) -> Iterator[Moves]:
    """Without end: the best moves met on each climb from a new random start."""
    hill, random = _Hill(tree), np.random.default_rng(seed % 2**32)
    while True:
        leanings = random.normal(size=hill.slots)
        memory, pace = random.uniform(0.5, 0.95), 2 ** random.uniform(0, 4)
        best, best_odds = hill.firmest(leanings), -1.0
        for step in range(STEPS):
            # As in annealing, gains count for more and noise for less as the climb goes on.
            done = step / STEPS
            leanings = memory * leanings + pace * (0.3 + 3 * done**2) * hill.gains(leanings)
            leanings += 0.7 * (1 - done) * random.normal(size=hill.slots)
            if step % 4 == 3:
                moves = hill.firmest(leanings)
                if (odds := hill.odds(moves)) > best_odds:
                    best, best_odds = moves, odds
        yield list((best - hill.starts).tolist())


class _Hill:
    """The graph's edges in layers, lowest first. A slot holds an edge's probability: a move's or fixed."""

    def __init__(self, tree: OddsTree) -> None:
        self.root, self.size = tree.root, len(tree.nodes)
        self.widths = np.array([len(decision.options.cells) for decision in tree.decisions])
        self.starts = np.cumsum(self.widths) - self.widths
        self.slots = int(self.widths.sum())
        starts, height = self.starts.tolist(), [0] * self.size
        constants: list[float] = []
        layers: dict[int, list[tuple[int, int, int]]] = {}
        for at in tree.live:
            node = tree.nodes[at]
            height[at] = 1 + max(height[child] for child in node.children)
            if node.kind == "decide":
                first = starts[node.decision]
            else:
                first = self.slots + len(constants)
                constants += map(float, node.chances)
            edges = ((at, child, slot) for slot, child in enumerate(node.children, first))
            layers.setdefault(height[at], []).extend(edge for edge in edges if tree.ceilings[edge[1]])
        self.constants = np.array(constants)
        self.layers = [np.array(layers[level]).T.copy() for level in sorted(layers) if layers[level]]

    def firmest(self, leanings: Floats) -> NDArray[np.int64]:
        """The slot of each decision's favourite move."""
        favourites = np.flatnonzero(leanings == self._each(np.maximum, leanings))
        return np.asarray(favourites[np.searchsorted(favourites, self.starts)], np.int64)

    def odds(self, chosen: NDArray[np.int64]) -> float:
        shares = np.zeros(self.slots)
        shares[chosen] = 1
        return float(self._values(np.concatenate([shares, self.constants]))[self.root])

    def gains(self, leanings: Floats) -> Floats:
        """What each move adds to the odds if the others are mixed by their leanings, the best scaled to 1."""
        shares = np.exp(leanings - self._each(np.maximum, leanings))
        shares = np.concatenate([shares / self._each(np.add, shares), self.constants])
        values, reach, gains = self._values(shares), np.zeros(self.size), np.zeros(len(shares))
        reach[self.root] = 1
        for parents, children, slots in reversed(self.layers):
            np.add.at(reach, children, reach[parents] * shares[slots])
            np.add.at(gains, slots, reach[parents] * values[children])
        gains = gains[: self.slots]
        return gains / np.maximum(self._each(np.maximum, gains), 1e-300)

    def _values(self, shares: Floats) -> Floats:
        values = np.zeros(self.size)
        values[WIN] = 1
        for parents, children, slots in self.layers:
            np.add.at(values, parents, shares[slots] * values[children])
        return values

    def _each(self, combine: np.ufunc, by_slot: Floats) -> Floats:
        """For each slot, the combination of its decision's slots."""
        return np.repeat(combine.reduceat(by_slot, self.starts), self.widths)
