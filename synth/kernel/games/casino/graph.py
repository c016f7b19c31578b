"""A casino strategy as a graph of count vectors, and its checker. See docs/soundness.md.

A row says how many histories at each level play Red. After Bob's play, the team goes on at the first row, one
round later, that its surviving histories dominate.
"""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate, product
from operator import gt, or_
from typing import NamedTuple, TypeAlias

from synth.kernel.cells import encode
from synth.kernel.errors import Rejected, counted
from synth.kernel.games.casino.rules import GRAPH
from synth.kernel.literals import decode
from synth.kernel.tables import Table

MAX_COUNT = 10**12
MAX_WIDTH = 20_000
# How many histories have 0, 1, 2... Mulligans left.
Counts: TypeAlias = tuple[int, ...]


class CasinoRow(NamedTuple):
    rounds_left: int
    histories: Counts


# For each node, how many of its histories play Red.
Splits: TypeAlias = Mapping[CasinoRow, Counts]
END = CasinoRow(0, (1,))


class CasinoGraph:
    """The rows that the game reaches. Building one is the check: it raises Rejected unless they win."""

    def __init__(self, splits: Splits, rounds: int, mulligans: int) -> None:
        layers: dict[int, list[CasinoRow]] = {0: [END]}
        levels = min(mulligans, rounds) + 1
        for node in splits:
            layers.setdefault(node.rounds_left, []).append(node)
        [self.root] = _entered(layers.get(rounds, []), {"": (0,) * (levels - 1) + (1,)}, rounds, levels)
        self.splits: dict[CasinoRow, Counts] = {}
        self.after: dict[tuple[CasinoRow, str], CasinoRow] = {}
        # Each row, with the first plays of Bob's that reach it.
        reached = {self.root: ""}
        for left in reversed(range(rounds)):
            vectors = {}
            for node, bob in reached.items():
                red = self.splits[node] = splits[node]
                black = tuple(count - reds for count, reds in zip(node.histories, red, strict=True))
                vectors[bob + "R"], vectors[bob + "B"] = successors(red, black), successors(black, red)
            children = _entered(layers.get(left, []), vectors, left, levels)
            self.after.update(zip(product(reached, "RB"), children, strict=True))
            reached = {}
            for child, bob in zip(children, vectors, strict=True):
                reached.setdefault(child, bob)

    def table(self) -> Table:
        rows = self.splits.items()
        return Table(GRAPH, {tuple(map(encode, node)): encode(red) for node, red in rows})


def successors(right: Counts, wrong: Counts) -> Counts:
    """A right Slave lets the Master match or miss. A wrong one costs a Mulligan whichever he plays."""
    fallen = [kept + 2 * missed for kept, missed in zip(right[1:], wrong[1:], strict=True)]
    return tuple(kept + fell for kept, fell in zip(right, [*fallen, 0], strict=True))


def read_splits(table: Table) -> Splits:
    splits = {}
    for row, move in table.rows.items():
        left, histories, red = decode(row[0]), _counts(decode(row[1])), _counts(decode(move))
        if type(left) is not int or left < 1:
            raise Rejected(f"{table.place(row)}: rounds_left should be a whole number, 1 or more.")
        if not histories or not histories[-1]:
            raise Rejected(
                f"{table.place(row)}: histories should be counts from 0 to {MAX_COUNT:,}, "
                "such as (3, 1), and the last may not be 0."
            )
        if len(red) != len(histories) or any(map(gt, red, histories)):
            raise Rejected(f"{table.place(row)}: red should give a part of each count in histories.")
        splits[CasinoRow(left, histories)] = red
    return splits


def _counts(value: object) -> Counts:
    fits = isinstance(value, tuple) and all(type(count) is int and 0 <= count <= MAX_COUNT for count in value)
    return value if isinstance(value, tuple) and fits else ()


def _entered(
    layer: Sequence[CasinoRow], vectors: Mapping[str, Counts], left: int, levels: int
) -> list[CasinoRow]:
    """The first row that each vector dominates: fewest levels first, then fewest histories from the top."""
    if len(layer) > MAX_WIDTH:
        raise Rejected(f"The graph has over {MAX_WIDTH:,} rows for one round, which is the limit.")
    rows = [node for node in layer if len(node.histories) <= levels]
    rows.sort(key=lambda node: (len(node.histories), node.histories[::-1]))
    # For each vector, a bit for each row that asks no more than it has at any level so far, or above.
    masks = [(1 << len(rows)) - 1] * len(vectors)
    for level in range(levels):
        asked = [sum(row.histories[level:]) for row in rows]
        order = sorted(range(len(rows)), key=asked.__getitem__)
        least = list(accumulate((1 << at for at in order), or_, initial=0))
        asked.sort()
        totals = [sum(vector[level:]) for vector in vectors.values()]
        masks = [mask & least[bisect(asked, total)] for mask, total in zip(masks, totals, strict=True)]
    for mask, (bob, histories) in zip(masks, vectors.items(), strict=True):
        when = f"After Bob plays {bob}" if bob else "At the start"
        if not any(histories):
            raise Rejected(f"The graph fails. {when}, no history survives.")
        if not mask:
            raise Rejected(
                f"The graph fails. {when}, the histories are {histories}, "
                f"which dominate no row with {counted(left, 'round')} left."
            )
    return [rows[(mask & -mask).bit_length() - 1] for mask in masks]
