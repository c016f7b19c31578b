"""The moves that a graph of count vectors stands for.

A node's histories are ranked from 0, highest level first, and the first ones of each level play Red. Their
successors are ranked in the same way, and keep that rank in the next node. Those that it has no room for are
never used: the Master steers to rank 0 at the end.
"""

from functools import cache, lru_cache
from typing import NamedTuple, Protocol

from synth.families.casino.rules import SLAVE
from synth.kernel.cells import Cell
from synth.kernel.games.casino.graph import CasinoRow, Counts
from synth.kernel.games.casino.part import Rows
from synth.kernel.games.mulligan.setting import COLOURS, OTHER_COLOUR
from synth.kernel.tables import Situation


class Course(Protocol):
    """A graph of count vectors, which may run in a circle."""

    root: CasinoRow
    splits: dict[CasinoRow, Counts]
    after: dict[tuple[CasinoRow, str], CasinoRow]


class _Run(NamedTuple):
    """Histories with consecutive ranks, each of which has an heir when the Master plays `master`."""

    ranks: range
    master: str

    @property
    def size(self) -> int:
        """`len` stops at 63 bits."""
        return self.ranks.stop - self.ranks.start


class Team:
    def __init__(self, graph: Course) -> None:
        self._graph = graph
        self._runs = cache(self._heirs_in_order)
        self._planned = lru_cache(1)(self.master_plays)

    def policy(self, table: str, situation: Situation) -> Cell | None:
        """A move for the round-by-round rules."""
        bob, master = situation
        return self.slave_play(bob, master) if table == SLAVE else self._planned(bob)[len(master)]

    def master_plays(self, bob: str) -> str:
        nodes = [self._graph.root]
        for colour in bob[:-1]:
            nodes.append(self._graph.after[nodes[-1], colour])
        rank, plays = 0, ""
        for node, colour in zip(reversed(nodes), reversed(bob), strict=False):
            rank, master = self._origin(node, colour, rank)
            plays = master + plays
        return plays

    def slave_play(self, bob_so_far: str, master_so_far: str) -> str | None:
        """None after plays that the Master never makes."""
        node, rank = self._graph.root, 0
        for colour, master in zip(bob_so_far, master_so_far, strict=True):
            heir, node = self._heir(node, colour, rank, master), self._graph.after[node, colour]
            if heir is None or heir >= sum(node.histories):
                return None
            rank = heir
        return self._colour(node, rank)

    def rows(self) -> tuple[Rows, Rows]:
        """The Master's and the Slave's flat tables, with just the situations that arise."""
        after, origin, colour_of = self._graph.after, cache(self._origin), cache(self._colour)
        master_rows: Rows = {}
        slave_rows: Rows = {}

        @cache
        def links(node: CasinoRow, colour: str) -> list[tuple[int, int, str]]:
            child = after[node, colour]
            wanted = {rank for c in COLOURS for _, rank, _ in links(child, c)} if child.rounds_left else {0}
            return [(heir, *origin(node, colour, heir)) for heir in wanted]

        def unfold(node: CasinoRow, bob: str, masters: dict[int, str]) -> None:
            if not node.rounds_left:
                master_rows[bob,] = masters[0]
                return
            for rank, master in masters.items():
                slave_rows[bob, master] = colour_of(node, rank)
            for colour in COLOURS:
                successors = {heir: masters[rank] + play for heir, rank, play in links(node, colour)}
                unfold(after[node, colour], bob + colour, successors)

        unfold(self._graph.root, "", {0: ""})
        return master_rows, slave_rows

    def _levels(self, node: CasinoRow) -> list[dict[str, range]]:
        """For each level from the top down, the ranks that play each colour."""
        levels, first = [], 0
        for count, red in zip(node.histories[::-1], self._graph.splits[node][::-1], strict=True):
            levels.append({"R": range(first, first + red), "B": range(first + red, first + count)})
            first += count
        return levels

    def _colour(self, node: CasinoRow, rank: int) -> str:
        return "R" if any(rank in level["R"] for level in self._levels(node)) else "B"

    def _heirs_in_order(self, node: CasinoRow, bob: str) -> list[_Run]:
        other, runs = OTHER_COLOUR[bob], []
        for level in self._levels(node):
            right, wrong = level[bob], level[other]
            runs += [_Run(right, bob), _Run(right, other), _Run(wrong, bob), _Run(wrong, other)]
        # A miss at level 0 leaves no heir.
        return runs[:-3]

    def _origin(self, node: CasinoRow, bob: str, heir: int) -> tuple[int, str]:
        """The rank that an heir comes from, and the Master's play that leads to it."""
        for run in self._runs(node, bob):
            if heir < run.size:
                break
            heir -= run.size
        return run.ranks.start + heir, run.master

    def _heir(self, node: CasinoRow, bob: str, rank: int, master: str) -> int | None:
        before = 0
        for run in self._runs(node, bob):
            if run.master == master and rank in run.ranks:
                return before + rank - run.ranks.start
            before += run.size
        return None
