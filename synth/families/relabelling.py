"""A symmetry of one part that lays one strategy over another, and the graph isomorphism that finds one."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from synth.kernel.cells import Cell
from synth.kernel.tables import Situation

# From a table's name and a row, to the row's image.
RowMap: TypeAlias = Callable[[str, Situation, Cell], tuple[Situation, Cell]]


def unchanged(table: str, situation: Situation, move: Cell) -> tuple[Situation, Cell]:
    return situation, move


@dataclass(frozen=True)
class Relabelling:
    """By default, nothing is tried or changed. It is `best` if none fits better.

    `among` says whose symmetries were searched, or why none were. `details` spells it out as JSON.
    `faithfully` is `apply`, less any change that is a symmetry of the target alone, so that it can be played.
    """

    among: Literal["deck", "game", "none known", "too large", "illegal move"] = "none known"
    best: bool = True
    apply: RowMap = unchanged
    details: Mapping[str, Any] = field(default_factory=dict)
    faithfully: RowMap | None = None


@dataclass
class Drawing:
    """A directed graph with coloured vertices."""

    colours: list[Hashable] = field(default_factory=list)
    arrows: list[tuple[int, int]] = field(default_factory=list)

    def vertex(self, colour: Hashable, *heads: int) -> int:
        self.arrows += [(len(self.colours), head) for head in heads]
        self.colours.append(colour)
        return len(self.colours) - 1

    def isomorphism(self, target: "Drawing") -> list[int] | None:
        """Each vertex's image, by BLISS."""
        numbers = numbered(self.colours + target.colours)
        ours, theirs = numbers[: len(self.colours)], numbers[len(self.colours) :]
        if sorted(ours) != sorted(theirs):
            return None
        found, images, _ = self._graph().isomorphic_bliss(target._graph(), True, color1=ours, color2=theirs)
        return list(images) if found else None

    def automorphisms(self) -> tuple[int, list[tuple[int, ...]]]:
        """The group's order, and its generators."""
        graph, colours = self._graph(), numbered(self.colours)
        generators = graph.automorphism_group(color=colours)
        return int(graph.count_automorphisms(color=colours)), list(map(tuple, generators))

    def _graph(self) -> Any:
        import igraph

        # `igraph.Graph` would import numpy.
        return igraph.GraphBase(len(self.colours), self.arrows, directed=True)


def numbered(colours: Sequence[Hashable]) -> list[int]:
    palette: dict[Hashable, int] = {}
    return [palette.setdefault(colour, len(palette)) for colour in colours]
