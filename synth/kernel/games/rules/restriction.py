"""The explored game as it is for tables that may not look at some of their columns."""

from synth.kernel.calls import Options
from synth.kernel.cells import Cell
from synth.kernel.games.rules.graph import LOSS, WIN, Explored, Graph, InformationSet, Node
from synth.kernel.goal import Goal
from synth.kernel.tables import Situation


def restricted(explored: Explored, goal: Goal) -> Explored:
    """Situations that differ only in ignored columns become one decision, which has fewer cells.

    It offers every move that any of them does, and a move loses wherever it is not legal. A play may meet it
    more than once. No row fits it, so a situation that the goal's rows name keeps a decision of its own as
    well, which must agree with the merged one.
    """
    kept = kept_columns(explored, goal)
    if not kept:
        return explored
    keys = [(table, project(kept, table, situation)) for table, situation, _ in explored.decisions]
    moves: dict[tuple[str, Situation], dict[Cell, object]] = {}
    for key, (_, _, options) in zip(keys, explored.decisions, strict=True):
        moves.setdefault(key, {}).update(zip(options.cells, options.values, strict=True))
    numbers = {key: at for at, key in enumerate(moves)}
    decisions = [InformationSet(*key, Options(offered.values())) for key, offered in moves.items()]
    own = {}
    rows = (goal.given, goal.near) if goal.within is not None else (goal.given,)
    for at, (table, situation, _) in enumerate(explored.decisions):
        if table in kept and any(table in each and each[table].move(situation) is not None for each in rows):
            own[at] = len(decisions)
            decisions.append(explored.decisions[at])

    graph, moved = Graph(), {LOSS: LOSS, WIN: WIN}
    for at in explored.graph.live():
        kind, children, decision_at, odds = explored.graph.nodes[at]
        children = tuple([moved[child] for child in children])
        if kind == "decide":
            if decision_at in own:
                children = tuple(
                    graph.add(Node(kind, _only(option, children), own[decision_at]))
                    for option in range(len(children))
                )
            legal = explored.decisions[decision_at].options.index
            decision_at = numbers[keys[decision_at]]
            cells = decisions[decision_at].options.cells
            children = tuple([children[legal[cell]] if cell in legal else LOSS for cell in cells])
        moved[at] = graph.add(Node(kind, children, decision_at, odds))
    graph.root = moved[explored.graph.root]
    columns = {table: project(kept, table, names) for table, names in explored.columns.items()}
    return Explored(graph, decisions, columns)


def kept_columns(explored: Explored, goal: Goal) -> dict[str, list[int]]:
    """For each table that ignores something, the places of its other columns."""
    return {
        table: [at for at, name in enumerate(names) if (table, name) not in goal.ignore]
        for table, names in explored.columns.items()
        if any((table, name) in goal.ignore for name in names)
    }


def project(kept: dict[str, list[int]], table: str, cells: Situation) -> Situation:
    return tuple([cells[at] for at in kept[table]]) if table in kept else cells


def _only(option: int, children: tuple[int, ...]) -> tuple[int, ...]:
    return (LOSS,) * option + (children[option],) + (LOSS,) * (len(children) - option - 1)
