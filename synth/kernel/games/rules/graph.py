"""A game as a graph in which identical subgames are one node."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import chain
from operator import itemgetter
from typing import Any, Literal, NamedTuple, TypeAlias

from synth.kernel.calls import Call, Kind, Options
from synth.kernel.tables import Schema, Situation, open_schema

LOSS, WIN = 0, 1
# For each kind and name of call, the distinct options that it offered, in the order first met.
Offers: TypeAlias = dict[tuple[Kind, str], list[Options]]


class InformationSet(NamedTuple):
    """One row of a table: a situation, and the moves open in it."""

    table: str
    situation: Situation
    options: Options


class Node(NamedTuple):
    """`children` and `odds` run parallel to the call's options; `decision` indexes the game's decisions.

    A "toll" has one child, and is passed only by departing from the decision's row in `--near`.
    """

    kind: Literal["end", "adversary", "chance", "decide", "toll"]
    children: tuple[int, ...] = ()
    decision: int = -1
    odds: tuple[Fraction, ...] = ()


# The constructor's defaults and keywords cost more than the tuple does.
node_of: Callable[[tuple[object, ...]], Node] = partial(tuple.__new__, Node)


class Graph:
    """Nodes are known by their index. LOSS and WIN come first, and children before their parents."""

    def __init__(self) -> None:
        self.nodes = [Node("end"), Node("end")]
        self.root = LOSS
        self._live: tuple[int, list[int]] = LOSS, []
        self._known: dict[Node, int] = {}

    def add(self, node: Node) -> int:
        at = self._known.setdefault(node, len(self.nodes))
        if at == len(self.nodes):
            self.nodes.append(node)
        return at

    def live(self) -> list[int]:
        """The nodes under the root, children first, less LOSS and WIN."""
        if self._live[0] == self.root:
            return self._live[1]
        found = {LOSS, WIN}
        latest = {self.root} - found
        while latest:
            found |= latest
            distinct = set(map(itemgetter(1), map(self.nodes.__getitem__, latest)))
            latest = set(chain.from_iterable(distinct)) - found
        self._live = self.root, sorted(found)[WIN + 1 :]
        return self._live[1]


@dataclass
class Explored:
    """The game as played: nothing is simplified, so every branch and its odds are still there.

    `columns` has each table's seen names, sorted. A decision that one function meets again has no second
    node. After `game.then` it has, and must take the same option at both.

    A *trace* has `followed`: for each decision, the options to which its nodes' children belong. There a
    pick's node has `-2 - decision` as its place in `picks`. In a game with payoffs, an "end" indexes `ends`.
    """

    graph: Graph = field(default_factory=Graph)
    decisions: list[InformationSet] = field(default_factory=list)
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    picks: list[Call] = field(default_factory=list)
    followed: list[Sequence[int]] | None = None
    ends: list[Any] = field(default_factory=list)
    repeats: bool = False
    merged: bool = False

    @cached_property
    def schemas(self) -> dict[str, Schema]:
        rows: dict[str, list[InformationSet]] = {table: [] for table in sorted(self.columns)}
        for decision in self.decisions:
            rows[decision.table].append(decision)
        return {
            table: open_schema(
                table,
                {name: [each.situation[at] for each in met] for at, name in enumerate(self.columns[table])},
                chain.from_iterable(options.cells for options in {each.options for each in met}),
            )
            for table, met in rows.items()
        }

    @cached_property
    def calls(self) -> Offers:
        offers: dict[tuple[Any, str], dict[object, Options]] = {}
        for call in self.picks:
            offers.setdefault((call.kind, call.name), {})[call.options.cells] = call.options
        for table, _, options in self.decisions:
            offers.setdefault(("decide", table), {})[options.cells] = options
        return {key: list(each.values()) for key, each in offers.items()}

    def call(self, label: int) -> Call:
        """The call of a decision's node, or of any node in a trace."""
        if label < 0:
            return self.picks[-2 - label]
        table, situation, options = self.decisions[label]
        return Call("decide", table, options, dict(zip(self.columns[table], situation, strict=True)))


def reachable(start: int, children: Callable[[int], Iterable[int]]) -> list[int]:
    """In ascending order."""
    found, latest = {start}, {start}
    while latest := set(chain.from_iterable(map(children, latest))) - found:
        found |= latest
    return sorted(found)


@lru_cache(1 << 12)
def branches(children: tuple[int, ...]) -> dict[int, tuple[int, ...]]:
    """The options that lead to each child."""
    options = defaultdict(list)
    for option, child in enumerate(children):
        options[child].append(option)
    return {child: tuple(each) for child, each in options.items()}
