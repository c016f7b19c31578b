"""The odds of winning as the objective of a constraint model. Certificates of "best" rest on it.

Any tables give a solution whose objective is at least their odds, and a solution gives tables whose odds are
at least its objective. All odds are counted in whole units, and each node has the unit that makes them so.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from math import floor, lcm
from typing import NamedTuple

from synth.kernel.analyses.claims import requiring
from synth.kernel.analyses.odds.tree import OddsTree, chances
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.graph import LOSS, WIN, Node
from synth.kernel.model import Linear, Model, total

RECIPE = {"name": "odds", "version": 2}
# Version 1 lacks the caps.
FIRST_RECIPE = {"name": "odds", "version": 1}
# Caps take a pass over a run of decisions for each move in it.
MAX_RUN_EDGES = 200
# CP-SAT's sums must fit in 64 bits.
MAX_UNITS = 1 << 44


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
            pairs = zip(chances(node), map(self.odds.__getitem__, node.children), strict=True)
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
