"""A symmetry of a rules file's game that takes one strategy onto another, by graph isomorphism.

It may reorder the options of any pick, the rows within each table, and the moves within each row.
"""

from collections import Counter
from functools import cache
from itertools import repeat

from synth.families.relabelling import Relabelling
from synth.kernel.cells import Cell
from synth.kernel.games.rules.graph import LOSS, WIN, Explored
from synth.kernel.tables import Situation, Strategy
from synth.solvers.drawing import Drawing

MAX_VERTICES = 100_000


def symmetry_onto(explored: Explored, rows: Strategy, target: Strategy) -> Relabelling:
    """Only the tables that both sides have must fit. The details list their rows that change."""
    shared = [name for name in target if target[name].rows and rows[name].rows]
    if all(rows[name].rows == target[name].rows for name in shared):
        return Relabelling("game")
    if any(len(rows[name].rows) != len(target[name].rows) for name in shared):
        return Relabelling("game", best=False)
    size = sum(len(node.children) - node.children.count(LOSS) for node in explored.graph.nodes)
    if size + sum(len(row.options.cells) for row in explored.decisions) > MAX_VERTICES:
        return Relabelling("too large", best=False)
    game, vertices = _drawing(explored)
    ours, theirs = (
        [(name, *row) for name in shared for row in side[name].rows.items()] for side in (rows, target)
    )
    if not vertices.keys() >= {*ours, *theirs}:
        return Relabelling("illegal move", best=False)
    one, other = Drawing(list(game.colours), game.arrows), game
    for drawing, made in ((one, ours), (other, theirs)):
        for move in made:
            drawing.colours[vertices[move]] = "made"
    if (image := one.isomorphism(other)) is None:
        return Relabelling("game", best=False)
    moves = {at: move for move, at in vertices.items()}
    images = {move: moves[image[at]] for move, at in vertices.items()}
    changes = [(move, images[move]) for move in ours if images[move] != move]
    return Relabelling("game", True, lambda *move: images.get(move, move)[1:], {"rows": changes})


def _drawing(explored: Explored) -> tuple[Drawing, dict[tuple[str, Situation, Cell], int]]:
    """The game, and the vertex for each move of each row. A move with no arrow to it loses."""
    drawing, rows, moves = Drawing(["loss", "win"]), [], {}
    for table, situation, options in explored.decisions:
        rows.append(row := drawing.vertex(("row", table)))
        moves.update({(table, situation, cell): drawing.vertex("move", row) for cell in options.cells})
    drawn = {LOSS: LOSS, WIN: WIN}
    # Subgames that differ only in the order of a pick's options must be one vertex.
    shared = cache(drawing.vertex)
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
    return drawing, moves
