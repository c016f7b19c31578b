"""Running the rules along every path, to learn the whole game."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from sys import maxsize

from synth.kernel.calls import Call, Mistake, Offers, Then
from synth.kernel.cells import Cell, cell_order
from synth.kernel.errors import abridge
from synth.kernel.games.rules.graph import LOSS, WIN, Graph, InformationSet, node_of
from synth.kernel.games.rules.limits import check_seen_names, check_size, check_table_name
from synth.kernel.interpreter import Frame
from synth.kernel.referee import MOVE, team_won
from synth.kernel.tables import Column, Schema, Situation
from synth.kernel.walk import Walker


@dataclass(frozen=True)
class Explored:
    """The game as played: nothing is simplified, so every branch and its odds are still there.

    `columns` has each table's seen names, sorted. A decision that a play meets again after `game.then`
    has a node each time, and must take the same option at both.
    """

    graph: Graph
    decisions: list[InformationSet]
    columns: dict[str, tuple[str, ...]]
    caveat: str
    calls: Offers = field(default_factory=dict)

    @cached_property
    def schemas(self) -> dict[str, Schema]:
        rows: dict[str, list[InformationSet]] = {table: [] for table in sorted(self.columns)}
        for decision in self.decisions:
            rows[decision.table].append(decision)
        return {table: self._schema(table, decisions) for table, decisions in rows.items()}

    @cached_property
    def digest(self) -> str:
        """The same for the same game, however its source is worded."""
        digest = hashlib.sha256(ascii(sorted(self.columns.items())).encode())
        # Many decisions share their options, and many nodes their children.
        spelt, listed = lru_cache(1 << 12)(ascii), lru_cache(1 << 12)(str)
        for table, situation, options in self.decisions:
            digest.update(f"({table!a}, {situation!a}, {spelt(options.cells)})".encode())
        for kind, children, decision, odds in self.graph.nodes:
            digest.update(f"{kind}{listed(children)}{decision}{odds or '()'}".encode())
        digest.update(f"root {self.graph.root}".encode())
        return digest.hexdigest()

    def _schema(self, table: str, decisions: list[InformationSet]) -> Schema:
        seen = tuple(
            _column(name, {decision.situation[at] for decision in decisions})
            for at, name in enumerate(self.columns[table])
        )
        moves = set[Cell]().union(*(each.cells for each in {decision.options for decision in decisions}))
        return Schema(table, seen, _column(MOVE, moves))


def explore(start: Then) -> Explored:
    return Explorer().explore(start)


def _column(name: str, cells: set[Cell]) -> Column:
    return Column(name, tuple(sorted(cells, key=cell_order)), closed=False)


class Explorer(Walker[int]):
    def __init__(self) -> None:
        super().__init__()
        self.graph = Graph()
        self.decisions: list[InformationSet] = []
        self.columns: dict[str, tuple[str, ...]] = {}
        self._numbers: dict[tuple[str, Situation], int] = {}
        # How often each decision is on the current path, and its level: how many were when it was first met.
        self._open: list[int] = []
        self._levels: list[int] = []
        self._level = self._next_check = 0
        # For the nodes so far surveyed: the least level under each, and each decision's first node.
        self._lowest: list[int] = [maxsize, maxsize]
        self._first: dict[int, int] = {}
        self._without: defaultdict[int, set[int]] = defaultdict(set)
        # Many nodes have the same children, such as one WIN among losses. They share a tuple.
        self._children: dict[tuple[int, ...], tuple[int, ...]] = {}

    def explore(self, start: Then) -> Explored:
        self.graph.root = self.walk(start)
        return Explored(self.graph, self.decisions, self.columns, self.caveat, self.calls)

    def branches(self, call: Call) -> Sequence[int]:
        if self.runs >= self._next_check:
            self._next_check = self.runs + 1 + min(self.runs // 16, 20_000)
            self.take_stock()
        if call.kind != "decide":
            return self.followed(range(len(call.options.cells)))
        if (decision := call.number) < 0:
            decision = call.number = self._number(call)
        self._open[decision] += 1
        self._level += 1
        if self._open[decision] > 1 and (repeated := self.earlier_choice(call)) is not None:
            return (repeated,)
        return range(len(call.options.cells))

    def followed(self, options: range) -> range:
        """Of the adversary's or chance's."""
        return options

    def join_some(self, call: Call, results: list[int]) -> int:
        """For a call of which some options were not followed."""
        return results[0]

    def take_stock(self) -> None:
        """Is called now and then."""
        check_size(self.runs, max(self.states, len(self.graph.nodes)), len(self.columns))

    def meets_again(self, result: int) -> Frame | None:
        """Within one function, a decision that a play meets twice has one node. A merge must keep to that."""
        nodes, lowest, first = self.graph.nodes, self._lowest, self._first
        while len(lowest) <= result:
            _, children, decision, _ = nodes[len(lowest)]
            level = maxsize if decision < 0 else self._levels[decision]
            first.setdefault(decision, len(lowest))
            lowest.append(min(level, *map(lowest.__getitem__, children)))
        for frame in self.frames:
            decision = frame.call.number
            if (
                decision < 0
                or lowest[result] > self._levels[decision]
                or decision not in first
                or frame.recurs
            ):
                continue
            found, pending, without = set(), [result], self._without[decision]
            while pending:
                at = pending.pop()
                if (
                    at < first[decision]
                    or at in found
                    or at in without
                    or lowest[at] > self._levels[decision]
                ):
                    continue
                if nodes[at].decision == decision:
                    return frame
                found.add(at)
                pending += nodes[at].children
            without |= found
        return None

    def leaf(self, outcome: object) -> int:
        return WIN if outcome is True or (outcome is not False and team_won(outcome)) else LOSS

    def join(self, call: Call, results: list[int]) -> int:
        if (decision := call.number) >= 0:
            self._open[decision] -= 1
            self._level -= 1
        if len(results) < len(call.options.cells):
            return self.join_some(call, results)
        children = tuple(results)
        children = self._children.setdefault(children, children)
        return self.graph.add(node_of((call.kind, children, decision, call.odds)))

    def _number(self, call: Call) -> int:
        names = tuple(sorted(call.seen))
        if self.columns.get(call.name) != names:
            self._add_table(call.name, names)
        situation = tuple(map(call.seen.__getitem__, names))
        number = self._numbers.setdefault((call.name, situation), len(self.decisions))
        if number == len(self.decisions):
            self.decisions.append(InformationSet(call.name, situation, call.options))
            self._open.append(0)
            self._levels.append(self._level)
        elif (before := self.decisions[number].options.cells) != call.options.cells:
            seen = ", ".join(f"{name}={call.seen[name]}" for name in names) or "nothing"
            raise Mistake(
                f"{call.name} sees {seen} with two different sets of options: "
                f"[{abridge(before)}] and [{abridge(call.options.cells)}]. "
                "A player knows their options, so pass whatever sets them as a seen value"
            )
        return number

    def _add_table(self, table: str, names: tuple[str, ...]) -> None:
        if table in self.columns:
            raise Mistake(
                f"{table} sees ({', '.join(names)}) here, but ({', '.join(self.columns[table])}) elsewhere. "
                "A table keeps the same seen names throughout"
            )
        check_table_name(table, self.columns)
        check_seen_names(names)
        self.columns[table] = names
