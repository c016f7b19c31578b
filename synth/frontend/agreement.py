"""Testing a merged graph against the rules as written: each edge must lie on a play that agrees with it."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from synth.frontend.rules import Rules
from synth.kernel.calls import Call, Kind, Mistake, Then, as_sequence
from synth.kernel.cells import encode
from synth.kernel.games.rules.explore import WHO
from synth.kernel.games.rules.graph import LOSS, WIN, Explored
from synth.kernel.games.rules.known_calls import KnownCalls
from synth.kernel.host import ITERATORS, Host, Stop
from synth.kernel.then import key_of, on_entry
from synth.runtime.progress import report
from synth.runtime.spreading import in_shares

# In a larger graph, a decision's options that lead to the same node count as one edge.
EVERY_OPTION = 50_000
BLOCK, NODES_PER_SHARE = 512, 5_000
DISAGREES = (
    "the rules as written do not agree here with the copy in which equal states were merged, so there is no "
    "verdict. That is a fault of synth's. A smaller game, or one that uses game.then, needs no such copy"
)


def require_agreement(
    rules: Rules, explored: Explored, payoffs: Callable[[object], Hashable] | None = None
) -> None:
    report("Testing the merged states against the rules")
    rules = rules.fresh()

    def test(share: int, shares: int) -> None:
        rules.supervised(partial(_Test(Then(rules), explored, payoffs).run, share, shares))

    in_shares(test, len(explored.graph.nodes) // NODES_PER_SHARE)


def routes(explored: Explored) -> Iterator[tuple[list[int], int]]:
    """Branches from the root that cover every edge, each with how many it shares with the one before."""
    nodes, turn = explored.graph.nodes, count()
    every = sum(len(node.children) for node in nodes) <= EVERY_OPTION

    def branches(at: int) -> Iterator[int]:
        kind, children, _, _ = nodes[at]
        if every or kind != "decide":
            return iter(range(len(children)))
        # The option that stands for its edge changes from node to node.
        start, twice = next(turn) % len(children), children * 2
        return (twice.index(child, start) % len(children) for child in set(children))

    at, route, shared = explored.graph.root, list[int](), 0
    visited, stack = bytearray(len(nodes)), list[tuple[int, Iterator[int]]]()
    while True:
        if nodes[at].children and not visited[at]:
            visited[at] = True
            stack.append((at, branches(at)))
            route.append(0)
        else:
            yield route, shared
            shared = len(route)
        while stack and (branch := next(stack[-1][1], -1)) < 0:
            del stack[-1], route[-1]
        if not stack:
            return
        route[-1], at, shared = branch, nodes[stack[-1][0]].children[branch], min(shared, len(route) - 1)


def _shortest_ways(explored: Explored) -> list[int]:
    """For each node, the branch that ends a play soonest."""
    lengths: list[int] = []
    ways, known = [], dict[int, tuple[int, int]]()
    for node in explored.graph.nodes:
        # Many nodes share their tuple of children.
        if (best := known.get(id(node.children))) is None:
            pairs = zip(map(lengths.__getitem__, node.children), count())
            best = known[id(node.children)] = min(pairs, default=(0, 0))
        lengths.append(best[0] + 1)
        ways.append(best[1])
    return ways


class _Answer(NamedTuple):
    """To a call of the current play, which has then taken so many `steps` in the graph, to `node`."""

    value: object
    first: object
    steps: int
    node: int
    call: Call
    choice: int


class _Test:
    def __init__(self, start: Then, explored: Explored, payoffs: Callable[[object], Hashable] | None) -> None:
        self.start, self.explored, self.payoffs, self.nodes = start, explored, payoffs, explored.graph.nodes
        self.numbers = {each[:2]: at for at, each in enumerate(explored.decisions)}
        self.host, self.call = Host(start, self.ask), KnownCalls().of
        self.answers: list[_Answer] = []
        self.route: list[int] = []
        # Where among the answers each decision was last made.
        self.made: dict[int, int] = {}
        # The call at which this play leaves the one before, whose options need not be listed again.
        self.turning: _Answer | None = None
        self.shortest = _shortest_ways(explored)
        self.plays = self.depth = self.entry = 0

    def run(self, share: int, shares: int) -> None:
        answers, valid = self.answers, 0
        for self.plays, (self.route, shared) in enumerate(routes(self.explored)):  # noqa: B020
            valid = min(valid, shared)
            if self.plays // BLOCK % shares == share:
                while answers and answers[-1].steps > valid:
                    self.turning = answers.pop()
                self.play()
                valid = len(self.route)

    def play(self) -> None:
        self.depth = self.entry = 0
        outcome = self.host.run(*self.start)
        while type(outcome) is Then:
            self.entry = self.depth
            outcome = self.host.run(*on_entry(outcome, key_of(outcome)))
        at = self.answers[-1].node if self.answers else self.explored.graph.root
        if outcome is Stop:
            return
        if self.payoffs and self.nodes[at].kind == "end":
            agrees = self.payoffs(outcome) == self.explored.ends[self.nodes[at].decision]
        else:
            agrees = (outcome is True and at == WIN) or (outcome is False and at == LOSS)
        if not agrees or self.depth != len(self.answers):
            raise Mistake(DISAGREES)

    def ask(self, kind: Kind, name: str, options: Any, seen: dict[str, Any], player: str | None) -> Any:
        answers, depth = self.answers, self.depth
        self.depth = depth + 1
        if depth < len(answers):
            if type(options) in ITERATORS:
                self.host.unread.append((options, answers[depth].first))
            return answers[depth].value
        first = None
        if turning := self.turning:
            first, call, self.turning = turning.first, turning.call, None
            if type(options) in ITERATORS:
                self.host.unread.append((options, first))
        else:
            if type(options) in ITERATORS and (options := as_sequence(options)):
                first = options[0]
            call = self.call(kind, name, options, seen, player)
        if call.number == -1 and kind == "decide":
            call.number = self.decision(call)
        steps, at = answers[-1][2:4] if answers else (0, self.explored.graph.root)
        decision, followed = call.number, self.explored.followed
        branches = range(len(call.options.cells)) if decision < 0 or followed is None else followed[decision]
        earlier = self.made.get(decision, -1)
        if self.entry <= earlier < depth and answers[earlier].call.number == decision and len(branches) > 1:
            choice = answers[earlier].choice
        else:
            node_kind, children, label, odds = self.nodes[at]
            if (node_kind, len(children), odds) != (kind, len(branches), call.odds) or max(
                label, -1
            ) != decision:
                raise Mistake(DISAGREES)
            if not children:
                raise Stop
            if steps < len(self.route):
                branch = self.route[steps]
            else:
                # Beyond the route, one play in eight wanders, and the others go straight to an end.
                branch = self.shortest[at] if self.plays % 8 else hash((self.plays, steps)) % len(children)
            choice, steps, at = branches[branch], steps + 1, children[branch]
            if decision >= 0:
                self.made[decision] = depth
        value = call.options.values[choice]
        answers.append(tuple.__new__(_Answer, (value, first, steps, at, call, choice)))
        return value

    def decision(self, call: Call) -> int:
        seen = call.seen | {WHO: encode(call.player)} if self.payoffs else call.seen
        names = tuple(sorted(seen))
        number = self.numbers.get((call.name, tuple(map(seen.__getitem__, names))))
        if (
            number is None
            or names != self.explored.columns[call.name]
            or call.options.cells != self.explored.decisions[number].options.cells
        ):
            raise Mistake(DISAGREES)
        return number
