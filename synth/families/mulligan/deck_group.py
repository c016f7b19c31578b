"""The symmetries of a deck: renamings of its cards and cases that keep every rule.

Cards and cases are numbered together, as points. A symmetry is the array of each point's image.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import TypeAlias

import igraph
import numpy as np
from numpy.typing import NDArray

from synth.families.relabelling import numbered
from synth.kernel.games.mulligan.setting import Setting

Images: TypeAlias = NDArray[np.intp]


class DeckGroup:
    def __init__(self, setting: Setting) -> None:
        cards = dict.fromkeys((*setting.picks, *setting.bob_cards))
        cases = {case.name: case for case in (*setting.told, *setting.guesses)}
        self.cards = {card: point for point, card in enumerate(cards)}
        self.cases = {name: point for point, name in enumerate(cases, len(cards))}
        self.size = len(cards) + len(cases)
        self.identity: Images = np.arange(self.size)
        # Only points with the same traits can take each other's place.
        self.traits: list[Hashable] = [("card", card is None) for card in cards]
        self.traits += [("case", not case.name, case.mulligans, case.cost) for case in cases.values()]
        self.edges = sorted(
            (self.cards[card], self.cases[name]) for name, case in cases.items() for card in case.cards
        )
        self._graph = igraph.Graph(self.size, self.edges)

    @cached_property
    def order(self) -> int:
        return int(self._graph.count_automorphisms(color=numbered(self.traits)))

    @cached_property
    def elements(self) -> Images:
        """Every symmetry, one to a row. Ask only if the order is small."""
        elements = self.identity[None, :]
        for _, steps in self.chain(min):
            elements = np.concatenate([elements[:, step] for step in steps])
        return elements

    def chain(self, choose: Callable[[set[int]], int]) -> Iterator[tuple[int, list[Images]]]:
        """Each point in turn, with a symmetry for each place it can go while the earlier points stay put.

        Every symmetry is the product of one from each list. `choose` says which movable point comes next.
        """
        colours, waiting = numbered(self.traits), set(range(self.size))
        while waiting:
            generators = np.array(self._graph.automorphism_group(color=colours), np.intp)
            generators = generators.reshape(-1, self.size)
            movable = set(np.flatnonzero((generators != self.identity).any(axis=0)).tolist())
            for point in sorted(waiting - movable):
                yield point, [self.identity]
            if movable:
                point = choose(movable)
                yield point, self._transversal(point, generators)
                colours[point] = max(colours) + 1
                movable.remove(point)
            waiting = movable

    def _transversal(self, point: int, generators: Images) -> list[Images]:
        steps, reached = [self.identity], {point}
        for step in steps:
            for at, image in enumerate(generators[:, step[point]].tolist()):
                if image not in reached:
                    reached.add(image)
                    steps.append(generators[at][step])
        return steps
