"""Isomorphisms and automorphisms of coloured graphs, by igraph's BLISS."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from random import Random
from typing import Any, cast


@dataclass
class Drawing:
    """A graph with coloured vertices."""

    colours: list[Hashable] = field(default_factory=list)
    arrows: list[tuple[int, int]] = field(default_factory=list)
    directed: bool = True

    def vertex(self, colour: Hashable, *heads: int) -> int:
        self.arrows += [(len(self.colours), head) for head in heads]
        self.colours.append(colour)
        return len(self.colours) - 1

    def isomorphism(self, target: "Drawing") -> list[int] | None:
        """Each vertex's image."""
        numbers = _numbered(self.colours + target.colours)
        ours, theirs = numbers[: len(self.colours)], numbers[len(self.colours) :]
        if sorted(ours) != sorted(theirs):
            return None
        found, images, _ = self._graph().isomorphic_bliss(target._graph(), True, color1=ours, color2=theirs)
        return list(images) if found else None

    def generators(self) -> list[tuple[int, ...]]:
        """Of its automorphisms."""
        return list(map(tuple, self._graph().automorphism_group(color=_numbered(self.colours))))

    def order(self) -> int:
        return int(self._graph().count_automorphisms(color=_numbered(self.colours)))

    def random_automorphisms(self, count: int) -> Iterator[Sequence[int]]:
        """Each is a product of generators and of earlier ones, which soon mixes well."""
        pool, chance = self.generators(), Random(0)
        element, factors = tuple(range(len(self.colours))), list(pool)
        for _ in range(count if pool else 0):
            for factor in factors:
                element = tuple([factor[image] for image in element])
            yield element
            pool.append(element)
            factors = chance.choices(pool, k=chance.randint(1, 3))

    def _graph(self) -> Any:
        return _extension().GraphBase(len(self.colours), self.arrows, directed=self.directed)


def _numbered(colours: Sequence[Hashable]) -> list[int]:
    palette: dict[Hashable, int] = {}
    return [palette.setdefault(colour, len(palette)) for colour in colours]


@cache
def _extension() -> Any:
    """The package around it takes ten times as long to import, which is longer than most decks take."""
    spec: Any = PathFinder.find_spec(
        "igraph._igraph", cast(Any, find_spec("igraph")).submodule_search_locations
    )
    spec.loader.exec_module(module := module_from_spec(spec))
    return module
