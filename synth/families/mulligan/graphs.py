"""Isomorphisms of small coloured graphs, by backtracking. Most decks are won before igraph would load."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random

MAX_STEPS = 50_000


class ColouredGraph:
    """Vertices are numbered. `order` has each one next to as many earlier ones as it can."""

    def __init__(self, traits: Sequence[Hashable], edges: Iterable[tuple[int, int]]) -> None:
        self.neighbours: list[set[int]] = [set() for _ in traits]
        for one, other in edges:
            self.neighbours[one].add(other)
            self.neighbours[other].add(one)
        self.colours = list(map(hash, traits))
        for _ in range(3):
            around = (sorted(self.colours[other] for other in each) for each in self.neighbours)
            self.colours = [hash((own, *others)) for own, others in zip(self.colours, around, strict=True)]
        self.order, links = list[int](), dict.fromkeys(range(len(traits)), 0)
        while links:
            self.order.append(vertex := max(links, key=links.__getitem__))
            del links[vertex]
            for other in self.neighbours[vertex] & links.keys():
                links[other] += 1

    def isomorphism(self, target: "ColouredGraph", chance: Random) -> list[int] | None:
        """Each vertex's image under a random one. None if none is found."""
        if sorted(self.colours) != sorted(target.colours):
            return None
        images: dict[int, int] = {}

        def candidates(vertex: int) -> Iterator[int]:
            taken = set(images.values())
            wanted = {images[other] for other in self.neighbours[vertex] if other in images}
            near = target.neighbours[min(wanted)] if wanted else range(len(self.order))
            alike = [each for each in near if target.colours[each] == self.colours[vertex]]
            chance.shuffle(alike)
            return (each for each in alike if each not in taken and target.neighbours[each] & taken == wanted)

        stack = [candidates(self.order[0])]
        for _ in range(MAX_STEPS):
            images.pop(vertex := self.order[len(stack) - 1], None)
            if (image := next(stack[-1], None)) is not None:
                images[vertex] = image
                if len(images) == len(self.order):
                    return [images[each] for each in range(len(images))]
                stack.append(candidates(self.order[len(stack)]))
            elif stack.pop() and not stack:
                break
        return None
