"""Simulated annealing over plays, for a game whose last move need only name what earlier ones reveal.

The last moves are left out: plays collide if they end at one row and need different moves there. Each round
ties the other rows together under a random permutation of each column's values, which keeps it short.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import exp
from random import Random

from synth.families.rules.decoder import with_last_moves
from synth.frontend.part import RulesPart
from synth.kernel.cells import Cell
from synth.kernel.games.rules.graph import LOSS, WIN, reachable
from synth.kernel.tables import Strategy
from synth.solvers.orbits import orbits

TEMPERATURE = 0.5
SWEEPS = 15
ROUNDS = 1_000
MAX_PLAYS = 2_000
MAX_ORDER = 16


def annealed_strategy(part: RulesPart, seed: int) -> Strategy | None:
    if len(plays := part.explored.graph.openings()) > MAX_PLAYS:
        return None
    search, random = _Plays(part, plays), Random(seed)
    for _ in range(ROUNDS if search.readers else 0):
        # Short rounds come more often than long ones.
        tied = min((search.tied_rows(random) for _ in range(random.randint(1, 4))), key=len)
        if search.anneal(tied, random):
            return with_last_moves(part, {at: search.moves[at] for at in search.readers})
    return None


class _Plays:
    """`readers` has the plays that can meet each row, and `wins` the winning moves at each last node."""

    def __init__(self, part: RulesPart, plays: list[int]) -> None:
        self.part, self.plays, self.decisions = part, plays, part.explored.decisions
        nodes = self.nodes = part.explored.graph.nodes
        live = part.explored.graph.live()
        early = {nodes[at].decision for at in live if max(nodes[at].children) > WIN}
        self.wins = {LOSS: 0, WIN: 1}
        for at in live:
            _, children, decision, _ = nodes[at]
            if decision >= 0 and decision not in early:
                self.wins[at] = sum(1 << option for option, child in enumerate(children) if child == WIN)
        self.readers: dict[int, set[int]] = defaultdict(set)
        for play, start in enumerate(plays):
            for at in reachable(start, lambda at: () if at in self.wins else nodes[at].children):
                if at not in self.wins and nodes[at].kind == "decide":
                    self.readers[nodes[at].decision].add(play)
        self.moves = [0] * len(self.decisions)
        # For each last row, the nodes at which plays end there.
        self.met: dict[int, list[int]] = defaultdict(list)

    def tied_rows(self, random: Random) -> list[list[int]]:
        columns, rows = self.part.explored.columns, list(self.readers)
        places = {self.decisions[at][:2]: place for place, at in enumerate(rows)}
        images: dict[str, dict[Cell, Cell]] = defaultdict(dict)
        for table, situation in places:
            for column, cell in zip(columns[table], situation, strict=True):
                images[column][cell] = cell
        order = random.randint(1, min(MAX_ORDER, max(map(len, images.values()), default=1)))
        for image in images.values():
            cells = random.sample(list(image), len(image))
            while cells:
                lengths = [length for length in range(1, len(cells) + 1) if order % length == 0]
                length = lengths[-1] if random.random() < 0.8 else random.choice(lengths)
                cycle, cells = cells[:length], cells[length:]
                image.update(zip(cycle, [*cycle[1:], cycle[0]], strict=True))
        following = []
        for (table, situation), place in places.items():
            pairs = zip(columns[table], situation, strict=True)
            moved = places.get((table, tuple([images[column][cell] for column, cell in pairs])), place)
            following.append(moved if self._width(rows[moved]) == self._width(rows[place]) else place)
        return [[rows[place] for place in orbit] for orbit in orbits(len(rows), [following])]

    def anneal(self, tied: list[list[int]], random: Random) -> bool:
        """Whether it reached moves with which no play is lost, and none collide."""
        touched = [sorted({play for at in orbit for play in self.readers[at]}) for orbit in tied]
        for orbit in tied:
            self._set(orbit, random.randrange(self._width(orbit[0])))
        ends = [self._ends(start) for start in self.plays]
        self.met.clear()
        cost = self._shift((), [at for each in ends for at in each])
        for _ in range(SWEEPS * len(tied)):
            if not cost:
                break
            orbit = tied[chosen := random.randrange(len(tied))]
            old, width = self.moves[orbit[0]], self._width(orbit[0])
            self._set(orbit, (old + random.randint(1, max(width - 1, 1))) % width)
            new = {
                play: now for play in touched[chosen] if (now := self._ends(self.plays[play])) != ends[play]
            }
            leaving, coming = ([at for play in new for at in each[play]] for each in (ends, new))
            rise = self._shift(leaving, coming)
            if rise <= 0 or random.random() < exp(-rise / TEMPERATURE / len(orbit)):
                cost += rise
                for play, now in new.items():
                    ends[play] = now
            else:
                self._set(orbit, old)
                self._shift(coming, leaving)
        return not cost

    def _width(self, decision: int) -> int:
        return len(self.decisions[decision].options.cells)

    def _set(self, orbit: list[int], option: int) -> None:
        for decision in orbit:
            self.moves[decision] = option

    def _ends(self, at: int) -> list[int]:
        nodes, moves, wins = self.nodes, self.moves, self.wins
        while at not in wins:
            _, children, decision, _ = nodes[at]
            if decision < 0:
                return [end for child in children for end in self._ends(child)]
            at = children[moves[decision]]
        return [] if at == WIN else [at]

    def _shift(self, leaving: Iterable[int], coming: Iterable[int]) -> int:
        """Moves plays between last rows, and returns the rise in collisions and losses."""
        rise = 0
        for at in leaving:
            nodes = self.met[self.nodes[at].decision]
            rise -= self._collisions(nodes)
            nodes.remove(at)
            rise += self._collisions(nodes)
        for at in coming:
            nodes = self.met[self.nodes[at].decision]
            rise -= self._collisions(nodes)
            nodes.append(at)
            rise += self._collisions(nodes)
        return rise

    def _collisions(self, nodes: list[int]) -> int:
        return 0 if self._common(nodes) else max(len(nodes) - 1, 1)

    def _common(self, nodes: list[int]) -> int:
        common = -1
        for at in nodes:
            common &= self.wins[at]
        return common
