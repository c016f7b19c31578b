"""A game as a graph in which identical subgames are one node."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial
from itertools import chain
from typing import Any, Literal, NamedTuple

from synth.kernel.calls import Call, Options
from synth.kernel.tables import Situation

LOSS, WIN = 0, 1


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

    @property
    def chances(self) -> Sequence[Fraction]:
        """An adversary who is weighed picks at random."""
        return self.odds or (Fraction(1, len(self.children) or 1),) * len(self.children)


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
        if self._live[0] != self.root:
            nodes = self.nodes
            self._live = self.root, [at for at in reachable(self.root, lambda at: nodes[at][1]) if at > WIN]
        return self._live[1]

    def openings(self) -> list[int]:
        """Where plays first wait for the team, or end without it."""
        nodes = self.nodes
        opening = reachable(self.root, lambda at: () if nodes[at].kind == "decide" else nodes[at].children)
        return [at for at in opening if nodes[at].kind in ("decide", "end")]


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

    def call(self, label: int) -> Call:
        """The call of a decision's node, or of any node in a trace."""
        if label < 0:
            return self.picks[-2 - label]
        table, situation, options = self.decisions[label]
        return Call("decide", table, options, dict(zip(self.columns[table], situation, strict=True)))


def reachable(start: int, children: Callable[[int], tuple[int, ...]]) -> list[int]:
    """In ascending order."""
    found, latest = {start}, {start}
    # Many nodes have the same children.
    while latest := set(chain.from_iterable(set(map(children, latest)))) - found:
        found |= latest
    return sorted(found)


@lru_cache(1 << 12)
def branches(children: tuple[int, ...]) -> dict[int, tuple[int, ...]]:
    """The options that lead to each child."""
    options = defaultdict(list)
    for option, child in enumerate(children):
        options[child].append(option)
    return {child: tuple(each) for child, each in options.items()}
