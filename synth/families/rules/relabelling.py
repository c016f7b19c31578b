"""A symmetry of a rules file's game that takes one strategy onto another, by graph isomorphism.

It may reorder the options of any pick, the rows within each table, and the moves within each row.
"""

from collections import Counter
from collections.abc import Container, Hashable
from dataclasses import replace
from functools import cache
from itertools import repeat

from synth.kernel.cells import Cell
from synth.kernel.errors import counted
from synth.kernel.games.rules.explore import Explored
from synth.kernel.games.rules.graph import LOSS, WIN
from synth.kernel.tables import Situation, Strategy
from synth.prose.forms import named, shown
from synth.prose.story import Relabelling

MAX_VERTICES = 100_000
_UNCHANGED = Relabelling(
    lambda table, situation, move: (situation, move),
    "every symmetry of the game that renames rows and moves within each table, for an exact fit only",
    "nothing relabelled",
)


def symmetry_onto(explored: Explored, rows: Strategy, target: Strategy) -> Relabelling:
    """Only the tables that both sides have must fit."""
    shared = [name for name in target if target[name].rows and rows[name].rows]
    if all(rows[name].rows == target[name].rows for name in shared):
        return _UNCHANGED
    if any(len(rows[name].rows) != len(target[name].rows) for name in shared):
        return replace(_UNCHANGED, best=False)
    size = sum(len(node.children) - node.children.count(LOSS) for node in explored.graph.nodes)
    if size + sum(len(row.options.cells) for row in explored.decisions) > MAX_VERTICES:
        return _untried("the game is too large")
    drawing = _Drawing(explored)
    made = [
        {drawing.moves.get((name, *row)) for name in shared for row in side[name].rows.items()}
        for side in (rows, target)
    ]
    if None in made[0] | made[1]:
        return _untried("a table has a row or a move that the game does not offer")
    if (images := drawing.images(*made)) is None:
        return replace(_UNCHANGED, best=False)

    def apply(table: str, situation: Situation, move: Cell) -> tuple[Situation, Cell]:
        return images.get((table, situation, move), (situation, move))

    def words(table: str, situation: Situation, move: Cell) -> str:
        seen = named(zip(explored.columns[table], situation, strict=True))
        return f"{table}: {seen or 'nothing seen'} -> {shown(move)}"

    changes = [
        [words(name, *row), words(name, *apply(name, *row))]
        for name in shared
        for row in rows[name].rows.items()
        if apply(name, *row) != row
    ]
    chosen = f"a symmetry of the game that changes {counted(len(changes), 'row')}"
    chosen += "".join(f"; for example, [{old}] becomes [{new}]" for old, new in changes[:1])
    return replace(_UNCHANGED, apply=apply, chosen=chosen, details={"rows": changes})


def _untried(why: str) -> Relabelling:
    return replace(_UNCHANGED, tried=f"none, as {why}", best=False, complete=False)


class _Drawing:
    """The game as a directed graph with coloured vertices. A move with no arrow loses."""

    def __init__(self, explored: Explored) -> None:
        self.colours: list[Hashable] = ["loss", "win"]
        self.arrows: list[tuple[int, int]] = []
        self.moves: dict[tuple[str, Situation, Cell], int] = {}
        rows = []
        for table, situation, options in explored.decisions:
            rows.append(row := self._vertex(("row", table)))
            self.moves |= {(table, situation, cell): self._vertex("move", row) for cell in options.cells}
        drawn = {LOSS: LOSS, WIN: WIN}
        # Subgames that differ only in the order of a pick's options must be one vertex.
        shared = cache(self._vertex)
        for at in explored.graph.live():
            kind, children, decision, odds = explored.graph.nodes[at]
            if kind == "decide":
                row = rows[decision]
                ways = ((row + 1 + k, drawn[child]) for k, child in enumerate(children) if child != LOSS)
                drawn[at] = shared(kind, row, *(shared("way", *way) for way in ways))
            else:
                counts = Counter(zip(map(drawn.__getitem__, children), odds or repeat(None), strict=False))
                links = (shared((share, count), child) for (child, share), count in counts.items())
                drawn[at] = shared(kind, *sorted(links))

    def images(
        self, made: Container[int | None], target: Container[int | None]
    ) -> dict[tuple[str, Situation, Cell], tuple[Situation, Cell]] | None:
        """Where each move of each row goes, under a symmetry that takes the moves `made` to the `target`."""
        import igraph

        numbers = {colour: at for at, colour in enumerate(dict.fromkeys(self.colours), 1)}

        def marked(side: Container[int | None]) -> list[int]:
            return [0 if at in side else numbers[colour] for at, colour in enumerate(self.colours)]

        graph = igraph.GraphBase(len(self.colours), self.arrows, directed=True)
        fits, image, _ = graph.isomorphic_bliss(
            graph, return_mapping_12=True, color1=marked(made), color2=marked(target)
        )
        moves = {at: (situation, move) for (_, situation, move), at in self.moves.items()}
        return {move: moves[image[at]] for move, at in self.moves.items()} if fits else None

    def _vertex(self, colour: Hashable, *heads: int) -> int:
        self.arrows += [(len(self.colours), head) for head in heads]
        self.colours.append(colour)
        return len(self.colours) - 1
