"""What the losing plays of a strategy have in common.

One walk keeps the graph of the plays that are lost, in which a subgame that is reached twice is one node.
Plays are then counted on that graph, and never listed.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from synth.kernel.calls import Call
from synth.kernel.errors import counted
from synth.kernel.game import Part
from synth.kernel.referee import Follower, team_won
from synth.kernel.tables import Situation, Strategy
from synth.prose.story import story_of
from synth.strategies.standing import schemas_in

MAX_NAMED, MAX_COUNTED = 3, 24


class _Trait(NamedTuple):
    """A choice of the adversary's, a table's row, or a table that gives no legal move."""

    kind: Literal["choice", "row", "gap"]
    name: str
    cells: Situation = ()


@dataclass(eq=False, slots=True)
class _Node:
    """`edges` lead only to nodes that hold a loss."""

    wins: bool
    lost: int
    edges: tuple[tuple[_Trait | None, "_Node"], ...] = ()


_WON, _LOST = _Node(True, 0), _Node(False, 1)


class _Losses(Follower[_Node]):
    """`nodes` has each node after its children. `innocent` holds the traits of the plays that are won."""

    judges = False

    def __init__(self, part: Part, strategy: Strategy) -> None:
        super().__init__(schemas_in(part, strategy), story_of(part).policy(strategy))
        self.strategy, self.nodes = strategy, [_LOST]
        self.innocent: set[_Trait | None] = set()
        self.root = self.walk(part.start)

    def leaf(self, outcome: object) -> _Node:
        return _WON if team_won(outcome) else _LOST

    def stopped(self) -> _Node:
        call = self.latest.stopped
        return self._node([(_Trait("gap", call.name) if call else None, _LOST)])

    def join(self, call: Call, results: list[_Node]) -> _Node:
        if call.kind != "decide":
            choices = (_Trait("choice", call.name, (cell,)) for cell in call.options.cells)
            return self._node(list(zip(choices, results, strict=True)))
        row = self.strategy[call.name].row_for(self.situation(call)) if call.name in self.strategy else None
        return self._node([(None if row is None else _Trait("row", call.name, row), results[0])])

    def _node(self, edges: list[tuple[_Trait | None, _Node]]) -> _Node:
        self.innocent.update(trait for trait, child in edges if child.wins)
        if not (lost := sum(child.lost for _, child in edges)):
            return _WON
        wins = any(child.wins for _, child in edges)
        self.nodes.append(_Node(wins, lost, tuple(edge for edge in edges if edge[1].lost)))
        return self.nodes[-1]

    def sightings(self) -> Counter[_Trait]:
        """How often each trait is met in a losing play. One play may meet it twice."""
        routes, met = Counter({self.root: 1}), Counter[_Trait]()
        for node in reversed(self.nodes):
            for trait, child in node.edges:
                routes[child] += routes[node]
                if trait:
                    met[trait] += routes[node] * child.lost
        return met

    def count(self, trait: _Trait) -> int:
        """How many losing plays have the trait."""
        below: dict[_Node, int] = {}
        for node in self.nodes:
            below[node] = sum(child.lost if each == trait else below[child] for each, child in node.edges)
        return below[self.root]


def in_common(part: Part, strategy: Strategy) -> tuple[str, ...]:
    """Sentences on what every losing play has, and on what only losing plays have."""
    losses = _Losses(part, strategy)
    lost, met = losses.root.lost, losses.sightings()
    suspects = [trait for trait, n in met.most_common() if n >= lost or trait not in losses.innocent]
    counts = {trait: losses.count(trait) for trait in suspects[:MAX_COUNTED]}
    every = "The one losing play" if lost == 1 else "Every losing play"

    def predicate(trait: _Trait, s: str) -> str:
        if trait.kind == "gap":
            return f"stop{s} where {trait.name}.csv gives no legal move"
        if trait.kind == "choice":
            return f"{'has' if s else 'have'} {trait.name}={trait.cells[0] or '(empty)'}"
        table = strategy[trait.name]
        number = f" row {table.lines[trait.cells]}" if trait.cells in table.lines else ""
        row = f"{table.schema.describe(trait.cells)} -> {table.rows[trait.cells]}"
        return f"use{s} {trait.name}.csv{number} ({row})"

    shared = [trait for trait, count in counts.items() if count == lost]
    choices = [predicate(trait, "s").removeprefix("has ") for trait in shared if trait.kind == "choice"]
    lines = [f"{every} has {', '.join(choices)}."] if choices and lost > 1 else []
    guilty = [t for t in counts if t not in losses.innocent and (t.kind != "choice" or t not in shared)]
    rows = [trait for trait in shared if trait.kind != "choice"]
    # A row that winning plays use too may still be the wrong one, but a single play has many such rows.
    named = [trait for trait in rows if trait in guilty]
    partial = [] if named else sorted((t for t in guilty if counts[t] > 1), key=lambda trait: -counts[trait])
    named += [trait for trait in rows if trait not in guilty and lost > 1][: MAX_NAMED - 1] + partial
    for trait in named[:MAX_NAMED]:
        who = every if counts[trait] == lost else f"{counts[trait]:,} of the {counted(lost, 'losing play')}"
        alone = ", and no winning play does" * (losses.root.wins and trait in guilty and trait.kind != "gap")
        lines.append(f"{who} {predicate(trait, 's' * (counts[trait] == lost))}{alone}.")
    return tuple(lines)
