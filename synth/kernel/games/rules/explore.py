"""The explorer: it runs the rules as written along every path, and builds the game's graph."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from synth.kernel.calls import Call, Kind, Then, as_sequence, team_won
from synth.kernel.cells import encode
from synth.kernel.errors import Mistake, Unrepeatable, abridge
from synth.kernel.games.rules.graph import LOSS, WIN, Explored, InformationSet, node_of
from synth.kernel.games.rules.known_calls import KnownCalls
from synth.kernel.host import ITERATORS, MAX_CALLS, Endless, Host, Stop
from synth.kernel.tables import Situation
from synth.kernel.then import key_of, on_entry, require_progress

TICK = 256
# In a game with payoffs, each table sees who moves. No keyword has a space.
WHO = "who moves"


@dataclass(slots=True)
class Frame:
    """A call on the current path. It is given the option `choice`, and its earlier ones led to `results`."""

    call: Call
    seen: dict[str, Any]
    first: object
    branches: Sequence[int]
    choice: int
    results: list[int]
    # Where the function has met this decision before, and so makes the same move.
    repeated: "Frame | None" = None
    # For an explorer that merges states.
    note: Any = None


@dataclass(slots=True)
class Segment:
    """One function's share of the current path: the start's, or that of a call of `game.then`."""

    start: Then
    key: Hashable
    frames: list[Frame] = field(default_factory=list)


class Explorer:
    """With `choose`, it follows only those options of each decision. `tick` is called every TICK runs.

    With `payoffs`, plays end in what that function makes of their outcomes.
    """

    def __init__(
        self,
        choose: Callable[[Call], Sequence[int]] | None = None,
        *,
        payoffs: Callable[[object], Hashable] | None = None,
        backwards: bool = False,
        tick: Callable[[Any], None] | None = None,
    ) -> None:
        self.choose, self.payoffs, self.backwards, self.tick = choose, payoffs, backwards, tick
        self.found = Explored(followed=None if choose is None else [])
        self.segments: list[Segment] = []
        self.frames: list[Frame] = []
        self.runs = self.depth = 0
        # The node of each state that is finished, and the states on the current path.
        self.folded: dict[Hashable, int] = {}
        self.entered: set[Hashable] = set()
        self._call = KnownCalls().of
        self._decisions: dict[tuple[str, Situation], int] = {}
        self._picks: dict[Hashable, int] = {}
        self._ends: dict[Hashable, int] = {}
        # How often each decision is on the current path.
        self._open: list[int] = []
        # Many nodes have the same children, such as one WIN among losses. They share a tuple.
        self._children: dict[tuple[int, ...], tuple[int, ...]] = {}
        self._gap = LOSS

    def explore(self, start: Then) -> Explored:
        self.host = Host(start, self.ask)
        segments = self.segments = [Segment(start, None)]
        while True:
            self.runs += 1
            if self.tick and self.runs % TICK == 0:
                self.tick(self)
            if (node := self.visit(segments[-1])) is None:
                continue
            while not self.advance(segment := segments[-1], node):
                if segment.frames:
                    node = self.join(segment.frames.pop())
                    continue
                self.entered.discard(segments.pop().key)
                self.folded[segment.key] = node
                if not segments:
                    self.found.graph.root = node
                    return self.found

    def visit(self, segment: Segment) -> int | None:
        """Runs down the current path, and then first options. Gives the node reached, or enters a state."""
        self.frames, self.depth = segment.frames, 0
        return self.arrive(self.host.run(*segment.start))

    def arrive(self, outcome: object) -> int | None:
        if self.depth < len(self.frames):
            raise Unrepeatable
        if type(outcome) is Then:
            if (node := self.folded.get(key := key_of(outcome))) is None:
                require_progress(key in self.entered, len(self.segments))
                self.entered.add(key)
                self.segments.append(Segment(on_entry(outcome, key), key))
            return node
        if outcome is Stop:
            return self._gap
        if not self.payoffs:
            return WIN if outcome is True or (outcome is not False and team_won(outcome)) else LOSS
        number = self._ends.setdefault(end := self.payoffs(outcome), len(self._ends))
        if number == len(self.found.ends):
            self.found.ends.append(end)
        return self.found.graph.add(node_of(("end", (), number, ())))

    def advance(self, segment: Segment, node: int) -> bool:
        """Notes where the latest call's branch leads, and takes its next. Says whether there is one."""
        if not segment.frames:
            return False
        frame = segment.frames[-1]
        frame.results.append(node)
        if more := len(frame.results) < len(frame.branches):
            frame.choice = frame.branches[len(frame.results)]
        return more

    def join(self, frame: Frame) -> int:
        call, children = frame.call, tuple(frame.results[::-1] if self.backwards else frame.results)
        if call.number >= 0:
            self._open[call.number] -= 1
        if frame.repeated:
            return children[0]
        label = call.number if call.number >= 0 or self.choose else -1
        return self.add(call.kind, children, label, call.odds)

    def add(self, kind: str, children: tuple[int, ...], label: int, odds: object) -> int:
        return self.found.graph.add(
            node_of((kind, self._children.setdefault(children, children), label, odds))
        )

    def ask(self, kind: Kind, name: str, options: Any, seen: dict[str, Any], player: str | None) -> Any:
        depth = self.depth
        self.depth = depth + 1
        if depth < len(self.frames):
            frame = self.frames[depth]
            if frame.call.name != name or frame.seen != seen:
                raise Unrepeatable
            if type(options) in ITERATORS:
                self.host.unread.append((options, frame.first))
            return frame.call.options.values[frame.choice]
        if depth >= MAX_CALLS:
            raise Endless
        first = None
        if type(options) in ITERATORS and (options := as_sequence(options)):
            first = options[0]
        call = self._call(kind, name, options, seen, player)
        if call.number == -1:
            call.number = self.number(call)
        frame = Frame(call, seen, first, range(len(call.options.cells)), 0, [])
        if kind == "decide":
            self._narrow(frame)
        if self.backwards:
            frame.branches = frame.branches[::-1]
        self.enter(frame)
        return call.options.values[frame.choice]

    def enter(self, frame: Frame) -> None:
        frame.choice = frame.branches[0]
        self.frames.append(frame)

    def _narrow(self, frame: Frame) -> None:
        decision = frame.call.number
        if self.found.followed is not None:
            frame.branches = self.found.followed[decision]
            if not frame.branches:
                self._gap = self.add("decide", (), decision, ())
                raise Stop
        self._open[decision] += 1
        if self._open[decision] > 1 and len(frame.branches) > 1:
            for earlier in self.frames:
                if earlier.call.number == decision:
                    frame.branches, frame.repeated, self.found.repeats = (earlier.choice,), earlier, True
                    break

    def number(self, call: Call) -> int:
        """Decisions and picks are numbered as they are first met."""
        found = self.found
        if self.payoffs and call.kind != "chance" and type(call.player) is not str:
            raise Mistake(
                "in a game with payoffs, each move is game.chance(...) or game.player(name).decide(...), "
                "with the name as a string"
            )
        if call.kind != "decide":
            key = call.kind, call.name, call.options.cells, call.odds
            if (number := self._picks.setdefault(key, len(found.picks))) == len(found.picks):
                found.picks.append(call)
            return -2 - number
        seen = call.seen | {WHO: encode(call.player)} if self.payoffs else call.seen
        if found.columns.get(call.name) != (names := tuple(sorted(seen))):
            self.add_table(call.name, names)
        situation = tuple(map(seen.__getitem__, names))
        number = self._decisions.setdefault((call.name, situation), len(found.decisions))
        if number == len(found.decisions):
            found.decisions.append(InformationSet(call.name, situation, call.options))
            self._open.append(0)
            if self.choose and found.followed is not None:
                found.followed.append(self.choose(call))
        elif (before := found.decisions[number].options.cells) != call.options.cells:
            shown = ", ".join(f"{name}={seen[name]}" for name in names) or "nothing"
            raise Mistake(
                f"{call.name} sees {shown} with two different sets of options: "
                f"[{abridge(before)}] and [{abridge(call.options.cells)}]. "
                "A player knows their options, so pass whatever sets them as a seen value"
            )
        return number

    def add_table(self, table: str, names: tuple[str, ...]) -> None:
        columns = self.found.columns
        if table in columns:
            raise Mistake(
                f"{table} sees ({', '.join(names)}) here, but ({', '.join(columns[table])}) elsewhere. "
                "A table keeps the same seen names throughout"
            )
        columns[table] = names
