"""A bound on the odds of any tables, from the explored game and certificates on a model of it.

Any tables give a solution whose objective is at least their odds, and a solution gives tables whose odds are
at least its objective. All odds are counted in whole units, and each node has the unit that makes them so.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import floor, lcm
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

from synth.kernel.calls import Then
from synth.kernel.certificate import Certificate, check_certificate, check_proof
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.game import Game, Part
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import LOSS, WIN, Explored, Node
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, Model, require_recipe, requiring, total

# The index of the move taken in each of the game's decisions.
Moves: TypeAlias = list[int]
RECIPE = {"name": "odds", "version": 2}
# Version 1 lacks the caps.
FIRST_RECIPE = {"name": "odds", "version": 1}
# Caps take a pass over a run of decisions for each move in it.
MAX_RUN_EDGES = 200
# CP-SAT's sums must fit in 64 bits.
MAX_UNITS = 1 << 44


class OddsTree:
    """`ceilings` are each node's odds for a team that may fit its move to the node, hidden or not."""

    def __init__(self, explored: Explored) -> None:
        self.nodes, self.root = explored.graph.nodes, explored.graph.root
        self.decisions = explored.decisions
        self.live = explored.graph.live()
        self.ceilings = self._fold(lambda node, values: max(values[child] for child in node.children))

    def values(self, moves: Moves) -> list[Fraction]:
        """The odds of winning from each node."""
        return self._fold(lambda node, values: values[node.children[moves[node.decision]]])

    def ceiling(self, must_lose: bool) -> Fraction:
        """No tables do better. `must_lose` is whether it is proved that all can lose."""
        return min(self.ceilings[self.root], 1 - self.least_loss() if must_lose else Fraction(1))

    def least_loss(self) -> Fraction:
        """The probability of the rarest losing play: the least that tables lose, if they can lose."""
        rarest = {LOSS: Fraction(1)}
        for at in self.live:
            node = self.nodes[at]
            weights = [Fraction(1)] * len(node.children) if node.kind == "decide" else node.chances
            pairs = zip(weights, node.children, strict=True)
            if losses := [weight * rarest[child] for weight, child in pairs if child in rarest]:
                rarest[at] = min(losses)
        return rarest.get(self.root, Fraction())

    def run(self, head: int, most_edges: int) -> list[int]:
        """The decision nodes that follow on from `head`, last first. Empty if they have more edges."""
        found, pending = set(), [head]
        while pending and most_edges >= 0:
            if (at := pending.pop()) not in found and self.nodes[at].kind == "decide":
                found.add(at)
                pending += self.nodes[at].children
                most_edges -= len(self.nodes[at].children)
        return sorted(found) if most_edges >= 0 else []

    def _fold(self, decide: Callable[[Node, list[Fraction]], Fraction]) -> list[Fraction]:
        values = [Fraction()] * len(self.nodes)
        values[WIN] = Fraction(1)
        for at in self.live:
            node = self.nodes[at]
            if node.kind == "decide":
                values[at] = decide(node, values)
            else:
                pairs = zip(node.chances, node.children, strict=True)
                values[at] = sum((p * values[child] for p, child in pairs if values[child]), Fraction())
        return values


class _Odds(NamedTuple):
    """`wins / units`."""

    wins: Linear
    units: int


class OddsModel:
    """`move[d, m]`: decision d takes move m. `odds[n, n]`: what node n wins; `via[n, c]`, through child c."""

    def __init__(self, tree: OddsTree, capped: bool = True) -> None:
        self.tree, self.model = tree, Model()
        self._uses = Counter(tree.nodes[at].decision for at in tree.live)
        self.moves: dict[int, dict[int, Linear]] = defaultdict(dict)
        self.settled: dict[int, int] = {}
        self.odds = {LOSS: _Odds(Linear(), 1), WIN: _Odds(Linear(constant=1), 1)}
        for at in tree.live:
            self.odds[at] = odds = self._node(at, tree.nodes[at])
            if odds.wins.terms and odds.units > MAX_UNITS:
                raise TooLarge("The game's probabilities are too fine for the solver.")
        if capped:
            draws = [tree.nodes[at] for at in tree.live if tree.nodes[at].kind != "decide"]
            for head in sorted({child for node in draws for child in node.children}):
                self._cap(head)
        for moves in self.moves.values():
            self.model.at_most(total(moves.values()), 1)
        self.objective, self.units = self.odds[tree.root]

    def better_than(self, odds: Fraction) -> Model:
        return requiring(self.model, self.objective, floor(odds * self.units) + 1)

    def _node(self, at: int, node: Node) -> _Odds:
        if node.kind != "decide":
            pairs = zip(node.chances, map(self.odds.__getitem__, node.children), strict=True)
            return _sum([(p / units, wins) for p, (wins, units) in pairs])
        if len(set(node.children)) == 1:
            return self.odds[node.children[0]]
        if self._uses[node.decision] == 1 and not any(self.odds[c].wins.terms for c in node.children):
            # Nothing else hangs on this move, so the best is taken without asking the solver.
            best = max(node.children, key=self.tree.ceilings.__getitem__)
            self.settled[node.decision] = node.children.index(best)
            return self.odds[best]
        leading: dict[int, list[Linear]] = defaultdict(list)
        for move, child in enumerate(node.children):
            if self.tree.ceilings[child]:
                leading[child].append(self._move(node.decision, move))
        wins, units = _sum([self._via(at, child, total(moves)) for child, moves in leading.items()])
        if len(wins.terms) <= 1:
            return _Odds(wins, units)
        odds = self.model.integer(("odds", at, at), floor(self.tree.ceilings[at] * units))
        self.model.at_most(odds, wins)
        return _Odds(odds, units)

    def _cap(self, head: int) -> None:
        """Whichever move a decision takes, the odds are at most the ceiling with that move fixed.

        A play may meet the decision at any of several nodes, and the LP would count its move at each.
        """
        nodes, ceilings = self.tree.nodes, self.tree.ceilings
        wins, units = self.odds[head]
        run = self.tree.run(head, MAX_RUN_EDGES) if wins.terms else []
        for decision, uses in sorted(Counter(nodes[at].decision for at in run).items()):
            if uses == 1:
                continue
            caps = []
            for move in range(len(self.tree.decisions[decision].options.cells)):
                best: dict[int, Fraction] = {}
                for at in run:
                    _, children, own, _ = nodes[at]
                    open_ = [children[move]] if own == decision else children
                    best[at] = max(best.get(child, ceilings[child]) for child in open_)
                caps.append(floor(best[head] * units))
            if len(set(caps)) > 1:
                self.model.at_most(
                    wins, total(cap * self._move(decision, m) for m, cap in enumerate(caps) if cap)
                )

    def _move(self, decision: int, move: int) -> Linear:
        if move not in self.moves[decision]:
            self.moves[decision][move] = self.model.integer(("move", decision, move), 1)
        return self.moves[decision][move]

    def _via(self, at: int, child: int, taken: Linear) -> tuple[Fraction, Linear]:
        wins, units = self.odds[child]
        if not wins.terms:
            return Fraction(wins.constant, units), taken
        most = floor(self.tree.ceilings[child] * units)
        via = self.model.integer(("via", at, child), most)
        self.model.at_most(via, wins)
        self.model.at_most(via, most * taken)
        return Fraction(1, units), via


def _sum(parts: list[tuple[Fraction, Linear]]) -> _Odds:
    parts = [(weight, wins) for weight, wins in parts if wins.terms or wins.constant]
    units = lcm(*(weight.denominator for weight, _ in parts))
    return _Odds(total(wins * int(weight * units) for weight, wins in parts), units)


def at_most(
    game: Game, part: Part, odds: Fraction, loss: Certificate | None, best: Certificate | None
) -> Fraction:
    """No tables do better. `loss` claims that all can lose, and `best` that none have more than `odds`."""
    tree = OddsTree(explored_part(part))
    part.confirm_graph()
    if loss:
        if loss.part != part.name:
            raise Rejected(f"The proof that a play must be lost is not about the {part.title}.")
        check_certificate(game, loss, Goal())
    if best:
        require_recipe(best.recipe, RECIPE if (capped := best.recipe != FIRST_RECIPE) else FIRST_RECIPE)
        check_proof(OddsModel(tree, capped).better_than(odds), best)
    return odds if best else tree.ceiling(must_lose=loss is not None)


def explored_part(part: Part) -> Explored:
    return part.explored or Explorer().explore(Then(_without_folders, part.start))


def file_name(table: str) -> str:
    return table.rpartition("/")[2]


def _without_folders(game: Any, rules: Any, args: tuple[object, ...]) -> object:
    """A chain keeps a part's tables in a folder, and the search knows them by their plain names."""

    def decide(table: str, options: Iterable[object], /, **seen: object) -> object:
        return game.decide(file_name(table), options, **seen)

    return rules(SimpleNamespace(adversary=game.adversary, decide=decide), *args)
