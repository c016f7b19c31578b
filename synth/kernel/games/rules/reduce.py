"""Cutting the explored game down to what matters for a sure win."""

from functools import cache, cached_property

from synth.kernel.games.rules.free import private
from synth.kernel.games.rules.graph import LOSS, WIN, Explored, Graph, Node, node_of, reachable
from synth.kernel.games.rules.recognition import find_pseudo_booleans
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy

ILLEGAL = -1


class Reduced:
    """The game with its given rows played, chance as the adversary, and settled subgames folded away.

    `given` and `near` map a decision to its row's option. `private` decisions need no variable.
    `folded` maps the explored nodes to these.
    """

    def __init__(self, explored: Explored, goal: Goal) -> None:
        self.decisions = explored.decisions
        self.graph = Graph()
        self.given: dict[int, int] = {}
        self.near: dict[int, int] = {}
        self.budgeted = goal.within is not None
        self._fold(explored.graph, goal)
        self.live = self.graph.live()
        found = find_pseudo_booleans(self.graph, self.live, self.decisions)
        self.pseudo_booleans = {at: each for at, each in found.items() if each.follows(self.graph, at)}

    def _fold(self, game: Graph, goal: Goal) -> None:
        @cache
        def read_rows(decision: int) -> None:
            self._read_row(goal.given, decision, self.given)
            self._read_row(goal.near, decision, self.near)

        def followed(at: int) -> tuple[int, ...]:
            node = game.nodes[at]
            if node.kind != "decide":
                return node.children
            read_rows(node.decision)
            option = self.given.get(node.decision)
            return (
                node.children if option is None else (LOSS if option == ILLEGAL else node.children[option],)
            )

        self.folded = folded = {LOSS: LOSS, WIN: WIN}
        has_rows = goal.given or goal.near
        for at in reachable(game.root, followed) if has_rows else game.live():
            kind, children, decision, _ = node = game.nodes[at]
            if kind == "decide" and not has_rows and sum(children) == WIN and LOSS in children:
                # The commonest by far: one option wins at once, and the others lose.
                folded[at] = self.graph.add(node)
            elif at > WIN:
                children = tuple(map(folded.__getitem__, followed(at) if has_rows else children))
                folded[at] = self._decide(decision, children) if kind == "decide" else self._all(children)
        self.graph.root = folded[game.root]

    def _read_row(self, tables: Strategy, decision: int, options: dict[int, int]) -> None:
        table, situation, known = self.decisions[decision]
        if table in tables and (move := tables[table].move(situation)) is not None:
            options[decision] = known.index.get(move, ILLEGAL)

    def _all(self, children: tuple[int, ...]) -> int:
        open_ = sorted(set(children) - {WIN})
        if not open_:
            return WIN
        if len(open_) == 1 or open_[0] == LOSS:
            return open_[0]
        return self.graph.add(node_of(("adversary", tuple(open_), -1, ())))

    def _decide(self, decision: int, children: tuple[int, ...]) -> int:
        matters = children.count(children[0]) < len(children)
        at = self.graph.add(node_of(("decide", children, decision, ()))) if matters else children[0]
        row = self.near.get(decision) if self.budgeted else None
        if at != LOSS and row is not None and (row == ILLEGAL or self.given.get(decision, row) != row):
            return self.graph.add(Node("toll", (at,), decision))
        return at

    @cached_property
    def private(self) -> set[int]:
        counted = [decision for each in self.pseudo_booleans.values() for decision in each.decisions]
        return private(self.graph, self.live, [*counted, *self.near] if self.budgeted else counted)
