"""Testing a merged graph against the rules as written: each edge must lie on a play that agrees with it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from synth.frontend.rules import Rules
from synth.frontend.supervision import supervised
from synth.kernel.calls import Call, Kind, Then, as_sequence
from synth.kernel.cells import encode
from synth.kernel.errors import Mistake
from synth.kernel.games.rules.explore import WHO
from synth.kernel.games.rules.graph import LOSS, WIN, Explored
from synth.kernel.games.rules.graph import branches as branches_of
from synth.kernel.games.rules.known_calls import KnownCalls
from synth.kernel.host import ITERATORS, Host, Stop
from synth.kernel.then import key_of, on_entry
from synth.runtime.progress import report
from synth.runtime.spreading import in_shares

# In a larger graph, a decision's options that lead to the same node count as one edge.
EVERY_OPTION = 50_000
BLOCKS_PER_SHARE, EDGES_PER_SHARE = 8, 4_000
DISAGREES = (
    "the rules as written do not agree here with the copy in which equal states were merged, so there is no "
    "verdict. That is a fault of synth's. A smaller game, or one that uses game.then, needs no such copy"
)


def require_agreement(
    rules: Rules, explored: Explored, payoffs: Callable[[object], Hashable] | None = None
) -> None:
    report("Testing the merged states against the rules")
    rules, edges = rules.fresh(), sum(len(node.children) for node in explored.graph.nodes)

    def test(share: int, shares: int) -> None:
        tester = _Test(Then(rules), explored, payoffs, edges <= EVERY_OPTION)
        supervised(rules, partial(tester.run, share, shares))

    in_shares(test, edges // EDGES_PER_SHARE)


def _routes(explored: Explored) -> Iterator[tuple[int, list[int], int]]:
    """Each node, branches from the root to it, and how many of those it shares with the node before."""
    nodes, route, opened = explored.graph.nodes, list[int](), set[int]()
    met, pending = bytearray(len(nodes)), [(explored.graph.root, 0, list[int]())]
    while pending:
        at, shared, route[shared:] = pending.pop()
        yield at, route, shared
        if id(children := nodes[at].children) not in opened:
            opened.add(id(children))
            for branch, child in enumerate(children):
                if not met[child]:
                    met[child] = True
                    pending.append((child, len(route), [branch]))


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
    def __init__(
        self, start: Then, explored: Explored, payoffs: Callable[[object], Hashable] | None, every: bool
    ) -> None:
        self.every, self.explored, self.payoffs, self.nodes = every, explored, payoffs, explored.graph.nodes
        self.untested: list[Sequence[int] | None] = []
        # Where the play starts and where `game.then` goes on, each after so many calls.
        self.entries = [(0, start)]
        self.numbers = {each[:2]: at for at, each in enumerate(explored.decisions)}
        self.host, self.call = Host(start, self.ask), KnownCalls().of
        self.answers: list[_Answer] = []
        self.route: list[int] = []
        # Where among the answers a function, known by its entry, last made each decision.
        self.made: dict[tuple[int, int], int] = {}
        # The call at which this play leaves the one before, whose options need not be listed again.
        self.turning: _Answer | None = None
        self.shortest = _shortest_ways(explored)
        self.plays = self.depth = self.entry = 0

    def run(self, share: int, shares: int) -> None:
        """Tests the edges from some blocks of nodes. Each play takes as many untested ones as it can."""
        block = 1 + len(self.nodes) // (BLOCKS_PER_SHARE * shares)
        self.untested = [None if at // block % shares == share else () for at in range(len(self.nodes))]
        self.play()
        answers, valid = self.answers, 0
        for at, self.route, shared in _routes(self.explored):  # noqa: B020
            valid = min(valid, shared)
            while self.left(at):
                while answers and answers[-1].steps > valid:
                    self.turning = answers.pop()
                self.play()
                valid = len(self.route)
            self.untested[at] = ()

    def left(self, at: int) -> Any:
        """The node's branches that are still to be tested."""
        if self.untested[at] is None:
            kind, children, _, _ = self.nodes[at]
            if self.every or kind != "decide":
                self.untested[at] = list(range(len(children)))
            else:
                # The option that stands for its edge changes from node to node.
                self.untested[at] = [each[at % len(each)] for each in branches_of(children).values()]
        return self.untested[at]

    def play(self) -> None:
        self.plays += 1
        entries = self.entries
        while entries[-1][0] > len(self.answers):
            entries.pop()
        while True:
            self.depth = self.entry = entries[-1][0]
            if type(outcome := self.host.run(*entries[-1][1])) is not Then:
                break
            entries.append((self.depth, on_entry(outcome, key_of(outcome))))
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
        earlier = self.made.get((self.entry, decision), -1)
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
            elif left := self.left(at):
                branch = left.pop()
            else:
                # Over tested edges, one play in eight wanders, and the others go straight to an end.
                branch = self.shortest[at] if self.plays % 8 else hash((self.plays, steps)) % len(children)
            choice, steps, at = branches[branch], steps + 1, children[branch]
            if decision >= 0:
                self.made[self.entry, decision] = depth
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
