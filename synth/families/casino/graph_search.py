"""Finding a graph of count vectors that wins. Untrusted, and incomplete: failure proves nothing.

The search goes depth first. Each vector that it wins is cut down to the least that the same two branches
need, so that many later vectors dominate it, and need no search of their own.
"""

from contextlib import suppress
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from synth.families.casino.balance import PLENTY, Balancer, Style, Totals
from synth.families.casino.needs import Needs
from synth.kernel.games.casino.bounds import reach
from synth.kernel.games.casino.graph import CasinoGraph, CasinoRow, Counts

STYLES = (Style(), Style(levels=3, crowd=24, tries=4), Style(3, 24, tolerance=0.0, base=0.4, tries=5))
FIRST_PATIENCE = 1_000
# How often a plan is tried again, with reach moved to the branch that failed.
REBALANCES = 2


def find_graph(rounds: int, mulligans: int) -> CasinoGraph | None:
    """With Mulligans to spare, a short game is played over and over, as long ones are far harder to solve."""
    mulligans = min(mulligans, rounds)
    needs = Needs()
    for copies in range(max(mulligans, 1), 0, -1):
        length, share = -(-rounds // copies), mulligans // copies
        hopeless = needs.need(length, share, (1, 0, 0, 0)[: share + 1])
        if not hopeless and (graph := _search_graph(length, share)):
            splits = {
                CasinoRow(left, (0,) * (later * share) + node.histories): (0,) * (later * share) + red
                for later in range(copies)
                for node, red in graph.splits.items()
                if (left := node.rounds_left + rounds - (copies - later) * length) > 0
            }
            return CasinoGraph(splits, rounds, mulligans)
    return None


def _search_graph(rounds: int, mulligans: int) -> CasinoGraph | None:
    """Takes the styles in turn, with ever more patience for dead ends. What one has won, all may use."""
    won = [_Won(left, mulligans) for left in range(rounds + 1)]
    searches, patience = [_GraphSearch(won, Balancer(style)) for style in STYLES], FIRST_PATIENCE
    while searches:
        for search in list(searches):
            search.patience = patience
            with suppress(_Impatient):
                if search.win(rounds, _lone(mulligans, mulligans)):
                    splits = {node: red for layer in won[1:] for node, red in layer.splits.items()}
                    return CasinoGraph(splits, rounds, mulligans)
                searches.remove(search)
        patience *= 2
    return None


class _Impatient(Exception):
    """A search has met too many dead ends for now."""


class _Won:
    """The vectors that are known to win with so many rounds left."""

    def __init__(self, rounds: int, mulligans: int) -> None:
        self.rounds, self.width = rounds, mulligans + 2
        self.splits: dict[CasinoRow, Counts] = {}
        self._totals = np.zeros((0, self.width), dtype=np.int64)
        self._gains = np.array([float(reach(rounds, j) - reach(rounds, j - 1)) for j in range(mulligans + 2)])
        if rounds <= mulligans:
            self.add(_lone(rounds, mulligans), (0,) * (mulligans + 2))

    def add(self, totals: Totals, if_red: Totals) -> None:
        """`if_red` is the vector that Red must lead to. Black gets every history that it can do without."""
        counts = tuple(total - higher for total, higher in pairwise(totals) if total)
        red = tuple(max(0, if_red[j] - 2 * totals[j + 1]) for j in range(len(counts)))
        self.splits[CasinoRow(self.rounds, counts)] = red
        self._totals = np.vstack([self._totals, totals])

    def below(self, totals: Totals) -> Totals | None:
        """The weakest of them that a vector dominates."""
        fitting = self._totals[(self._totals <= totals).all(axis=1)]
        return _row(fitting, int((fitting @ self._gains).argmin())) if len(fitting) else None

    def pair_after(self, totals: Totals) -> tuple[Totals, Totals] | None:
        """The weakest two of them that a vector, one round earlier, can split into."""
        parent = np.array(totals)
        counts = parent[:-1] - parent[1:]
        rights = np.maximum(0, self._totals[:, :-1] - 2 * parent[1:])
        possible = np.flatnonzero((rights <= counts).all(axis=1))
        if not len(possible):
            return None
        reaches = self._totals[possible] @ self._gains
        weakest = reaches.argsort(kind="stable")
        possible, reaches = possible[weakest], reaches[weakest]
        # A level at a time, as NumPy is slow to reduce a short last axis.
        fit = np.ones((len(possible), len(possible)), dtype=bool)
        for asked, count in zip(rights[possible].T.astype(np.int32, "C"), counts.tolist(), strict=True):
            if 2 * int(asked.max()) > count:
                fit &= asked[:, None] <= count - asked
        partners = fit.argmax(axis=1)
        one = np.where(fit.any(axis=1), reaches + reaches[partners], np.inf).argmin()
        if not fit[one, partners[one]]:
            return None
        return _row(self._totals, possible[one]), _row(self._totals, possible[partners[one]])


class _GraphSearch:
    def __init__(self, won: list[_Won], balancer: Balancer) -> None:
        self.patience = 0
        self._won, self._balancer = won, balancer
        self._lost = [np.zeros((0, layer.width), dtype=np.int64) for layer in won]

    def win(self, rounds: int, totals: Totals) -> Totals | None:
        """A winning vector that this one dominates."""
        if not totals[0]:
            return None
        if known := self._won[rounds].below(totals):
            return known
        lower, need = self._balancer.outlook(rounds, totals)
        if lower < need or (self._lost[rounds] >= totals).all(axis=1).any():
            return None
        if branches := self._won[rounds - 1].pair_after(totals) or self._win_branches(rounds, totals):
            least = _least_parent(totals, *branches)
            self._won[rounds].add(least, branches[0])
            return least
        self._lost[rounds] = np.vstack([self._lost[rounds], totals])
        self.patience -= 1
        if self.patience < 0:
            raise _Impatient
        return None

    def _win_branches(self, rounds: int, totals: Totals) -> tuple[Totals, Totals] | None:
        """The branch with the lower top goes first, and leaves what it does not use to the other."""
        for plan in self._balancer.plans(rounds, totals):
            least, most = -plan.spare, plan.spare
            for _ in range(1 + REBALANCES):
                favour = (least + most) // 2
                if_red, if_black = self._balancer.branches(rounds, totals, plan, favour)
                red_first = if_red[::-1] <= if_black[::-1]
                first = self.win(rounds - 1, if_red if red_first else if_black)
                if first and (second := self.win(rounds - 1, _remainder(totals, first))):
                    return first, second
                red_failed = red_first == (first is None)
                least, most = (favour, most) if red_failed else (least, favour)
        return None


def _lone(level: int, mulligans: int) -> Totals:
    return (1,) * (level + 1) + (0,) * (mulligans + 1 - level)


def _row(matrix: NDArray[np.int64], at: int) -> Totals:
    return tuple(matrix[at].tolist())


def _remainder(totals: Totals, branch: Totals) -> Totals:
    """The best that one branch can get, when the other must dominate `branch`."""
    levels = zip(totals, totals[1:], branch, strict=False)
    return (*(min(PLENTY, total + higher - max(0, due - 2 * higher)) for total, higher, due in levels), 0)


def _least_parent(totals: Totals, one: Totals, other: Totals) -> Totals:
    """The vector under `totals` that still splits into both, with as little as may be at the top."""
    least = list(totals)
    for j in reversed(range(len(totals) - 1)):
        higher = least[j + 1]
        least[j] = max(higher, one[j] - higher, other[j] - higher, one[j] + other[j] - 3 * higher)
        if j:
            # The level below may not be asked for more than it has.
            room, first, second = totals[j - 1], one[j - 1], other[j - 1]
            least[j] = max(least[j], first - room, second - room, (first + second - room + 2) // 3)
    return tuple(least)
