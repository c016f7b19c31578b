"""The explorer that rewritten code talks to: it starts runs in the middle, and ends them at known states."""

import marshal
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from sys import maxsize
from types import FunctionType, MethodType, NoneType
from typing import Any

from synth.frontend.blame import Obstacle
from synth.frontend.budget import Budget
from synth.frontend.kept_state import Watch
from synth.frontend.merging.rewrite import Resumable, rewrite
from synth.frontend.merging.source import Unmergeable, refuse_prying, sees_layout
from synth.frontend.merging.states import MERGED, Freezer, Site, thawed
from synth.frontend.names import UsersExplorer
from synth.frontend.rules import Rules
from synth.frontend.shares import explored_in_shares
from synth.frontend.size import MAX_RUNS, Branches
from synth.frontend.supervision import mention, supervised
from synth.kernel.calls import Call, Then, is_flat
from synth.kernel.errors import Mistake
from synth.kernel.games.rules.explore import Frame, Segment
from synth.kernel.games.rules.graph import LOSS, WIN, Explored

MAX_ENDINGS = 4096
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "in": lambda item, items: item in items,
    "not in": lambda item, items: item not in items,
}
_NATIVE = "this loop lies in a `try`, `with`, `match`, inner function or generator. Move it out"
_RETURNS = (
    "the game returns to an earlier state, so it may never end. "
    "Count the turns, and return False once there have been too many"
)
_SIMPLE = frozenset({int, str, bool, NoneType})


@dataclass(slots=True)
class Note:
    """`resume` is the state just after a call, if that could be saved.

    If all that matters of the choice is a `test`, that is a function of the choice and its other argument;
    `last` if the rules return its result. A decision `recurs` if the play may meet it again, and its choice
    is then part of every later state.
    """

    resume: tuple[Any, ...] | bytes | None = None
    test: tuple[Callable[[Any, Any], bool], object] | None = None
    last: bool = False
    recurs: bool = False


class MergingExplorer(UsersExplorer):
    """Raises Obstacle if nothing can be merged. `obstacles` counts what kept single states from merging.

    `stack` has the sites and live variables of the functions that wait for a helper to return.
    """

    def __init__(self, rules: Rules, *args: Any, **named: Any) -> None:
        super().__init__(*args, **named)
        self.rules, self.obstacles = rules, Counter[tuple[str, int, str]]()
        self.stack: tuple[Any, ...] = ()
        self.sites: list[Site] = []
        self._watch = Watch(rules.reach)
        self._rewritten: dict[tuple[object, int | str], Resumable | None] = {}
        # The states on the current path, each after so many segments and frames.
        self._states: list[tuple[tuple[int, int], Hashable]] = []
        self._known, self._recurring = LOSS, False
        # The results of `return game.decide(...) == x`, by its options and its test.
        self._endings: dict[Hashable, list[int]] = {}
        # How deep each decision was first met, the least such level under each node, and its first node.
        self._levels: list[int] = []
        self._lowest: list[int] = [maxsize, maxsize]
        self._first: dict[int, int] = {}
        self._without: defaultdict[int, set[int]] = defaultdict(set)

    def merged(self) -> Explored:
        self.prepare()
        self.found.merged = True
        found = self.explore(Then(self.rules))
        if self._watch.kept():
            raise self._keeps_state()
        return found

    def prepare(self) -> None:
        reach = self.rules.reach
        if reach.library:
            file, line, name = reach.library
            raise Obstacle(file, line, f"it reaches `{name}`, which may keep state of its own")
        for function in reach.own:
            try:
                refuse_prying(function)
            except Unmergeable as error:
                raise Obstacle(function.__code__.co_filename, error.line, error.reason) from None
        self._freezer = Freezer(reach.held, self.sites, sees_layout(reach.own))

    @property
    def obstacle(self) -> str:
        """What has most often kept states from merging, if anything has."""
        return "".join(str(Obstacle(*place)) for place, _ in self.obstacles.most_common(1))

    def _keeps_state(self) -> Obstacle:
        name = self._watch.kept()[0]
        return Obstacle(*mention(self.rules, name), f"the rules change `{name}`, which outlives the play")

    # Running

    def visit(self, segment: Segment) -> int | None:
        self.frames, self.depth = segment.frames, 0
        try:
            outcome = self.host.run(self._play, (segment,))
        except Exception:
            if self.host.faults:
                raise
            # Only the rules as written can show that the error is theirs.
            super().visit(segment)
            raise Obstacle("", 0, "the rules fail in the form that merging needs") from None
        if self._watch.places:
            self._require_unchanged()
        return self._known if outcome is MERGED else self.arrive(outcome)

    def _play(self, game: object, segment: Segment) -> object:
        self.game, self.stack, frames = game, (), segment.frames
        for depth in range(len(frames), 0, -1):
            if resume := (frame := frames[depth - 1]).note.resume:
                self.depth = depth
                return self._resume(resume, frame.call.options.values[frame.choice])
        function, args = segment.start
        if made := self._rewritten.get((function, 0)):
            return made.steps(0, made.bind(game, *args), None)
        self._freezer.own |= {id(game), id(self.host.game.then)}
        if isinstance(function, Rules):
            return self.call(function.func, *function.args, game, *args, **function.keywords)()
        return self.call(function, game, *args)()

    def _resume(self, key: tuple[Any, ...] | bytes, value: object) -> object:
        """Each function in turn is given what the one that it called returned."""
        state, sites = marshal.loads(key) if type(key) is bytes else thawed(key, []), self.sites
        site = sites[state[0]]
        if len(state) == len(site.names) + 1:
            return site.steps(site.step, state[1:], value)
        at = 0
        starts = []
        while at < len(state):
            starts.append(at)
            at += len(sites[state[at]].names) + 1
        for start in reversed(starts):
            site = sites[state[start]]
            self.stack = tuple(state[:start])
            value, at = site.steps(site.step, state[start + 1 : at], value), start
            if value is MERGED:
                break
        return value

    def _require_unchanged(self) -> None:
        if not self._watch.look():
            self.host.faults.append(obstacle := self._keeps_state())
            raise obstacle

    # What rewritten code calls

    def call(self, function: Any, /, *args: object, **named: object) -> Callable[[], object]:
        """The call of a function that is given `game`, ready to be made."""
        if type(function) is MethodType:
            function, args = function.__func__, (function.__self__, *args)
        if type(function) is FunctionType:
            given: list[tuple[int | str, object]] = [*enumerate(args), *named.items()]
            for place, value in given:
                if value is self.game:
                    if (function, place) not in self._rewritten:
                        if function not in self.rules.lasting:
                            break
                        self._rewritten[function, place] = self._rewrite(function, place)
                    if made := self._rewritten[function, place]:
                        return partial(made.steps, 0, made.bind(*args, **named), None)
                    break
        return partial(function, *args, **named)

    def _rewrite(self, function: FunctionType, place: int | str) -> Resumable | None:
        file = function.__code__.co_filename
        try:
            made = rewrite(function, place, self, self.sites)
        except Unmergeable as error:
            self.obstacles[file, error.line, error.reason] += 1
            return None
        self.obstacles.update((file, line, _NATIVE) for line in made.native)
        return made

    def wanted(self) -> bool:
        """A state is new only beyond the choices that are being replayed."""
        return 0 < self.depth == len(self.frames)

    def is_known(self, state: tuple[Any, ...]) -> bool:
        return (key := self._key(state)) is not None and self.reach(key)

    def keep(self, state: tuple[Any, ...]) -> None:
        """Saves the state after a new call, for its other options."""
        frame = self.frames[self.depth - 1]
        if not frame.results and frame.note.resume is None and len(frame.branches) > 1:
            frame.note.resume = self._key(state)

    def split(self, test: str, other: object, last: bool, depth: int) -> bool:
        """Notes that all that matters of the latest call is a test. Says whether any code follows that."""
        frame = self.frames[depth - 1]
        if self.depth != depth or frame.results:
            return False
        simple = type(other) in _SIMPLE or is_flat(other)
        if frame.call.kind == "decide" and simple and not frame.note.recurs and self._may_merge():
            frame.note.test, frame.note.last = (_TESTS[test], other), last and not self.stack
        return not frame.note.last

    # States

    def _may_merge(self) -> bool:
        """Whether the live variables are all there is to know of this run."""
        if self._watch.places:
            self._require_unchanged()
        return not (self.host.went_on or self.host.faults)

    def _key(self, state: tuple[Any, ...]) -> tuple[Any, ...] | bytes | None:
        if self._may_merge():
            try:
                return self._freezer.key(self.stack + state, self.sites[state[0]])
            except Unmergeable as error:
                self.obstacles[self.sites[state[0]].file, error.line, error.reason] += 1
        return None

    def keyed(self, state: Hashable) -> Hashable:
        earlier = [(it.call.number, it.choice) for it in self.frames if it.note.recurs]
        return (state, frozenset(earlier)) if earlier else state

    def reach(self, state: Hashable) -> bool:
        """Whether the state is finished, in which case the run is to end."""
        key, place = self.keyed(state) if self._recurring else state, (len(self.segments), self.depth)
        if (node := self.folded.get(key)) is not None:
            self._known = node
            if frame := self._meets_again(node):
                self.recur(frame)
                return self.reach(state)
            return True
        if key not in self.entered:
            self.entered.add(key)
            self._states.append((place, key))
        # A loop that makes no call is the stall guard's to stop.
        elif any(at[0] == place[0] and at < place and each == key for at, each in self._states):
            self.host.faults.append(mistake := Mistake(_RETURNS))
            raise mistake
        return False

    def enter(self, frame: Frame) -> None:
        if frame.repeated:
            self.recur(frame.repeated)
        frame.note, frame.choice = Note(), frame.branches[0]
        self.frames.append(frame)

    def advance(self, segment: Segment, node: int) -> bool:
        states, frames = self._states, segment.frames
        place = len(self.segments), len(frames)
        while states and states[-1][0] >= place:
            self.entered.discard(key := states.pop()[1])
            self.folded[key] = node
        if not frames:
            return False
        frame = frames[-1]
        frame.results.append(node)
        size = len(frame.branches)
        if frame.note.test and size > 1:
            self.fold_alike(frame)
        if more := len(frame.results) < size:
            frame.choice = frame.branches[len(frame.results)]
        return more

    def fold_alike(self, frame: Frame) -> None:
        """Options that pass the test alike share a result, so at most two of them are run."""
        options, note = frame.call.options, frame.note
        if note.last and (known := self._endings.get(ending := (options, note.test))):
            frame.results = known
            return
        (test, other), results = note.test, frame.results
        passes = list(map(test, options.values, repeat(other)))
        first, second, unlike = results[0], results[-1], not passes[0]
        if unlike in passes and (at := passes.index(unlike)) >= len(results):
            if not note.last:
                results += [first] * (at - len(results))
                return
            second = WIN if unlike else LOSS
        by_test = (first, second) if unlike else (second, first)
        frame.results = [by_test[each] for each in passes]
        if note.last and len(self._endings) < MAX_ENDINGS:
            self._endings[ending] = frame.results

    # Decisions that a function meets twice

    def recur(self, frame: Frame) -> None:
        if not frame.note.recurs:
            frame.note.recurs, frame.note.test, self._recurring = True, None, True
            # The states since then were keyed without its choice, so their results are not kept.
            place = len(self.segments), next(at for at, each in enumerate(self.frames) if each is frame)
            while self._states and self._states[-1][0] > place:
                self.entered.discard(self._states.pop()[1])

    def number(self, call: Call) -> int:
        if (number := super().number(call)) == len(self._levels):
            self._levels.append(len(self.segments) + self.depth)
        return number

    def _meets_again(self, result: int) -> Frame | None:
        """A decision of this run that does not yet recur, though it has a node at or under `result`."""
        nodes, lowest, first = self.found.graph.nodes, self._lowest, self._first
        while len(lowest) <= result:
            kind, children, decision, _ = nodes[len(lowest)]
            level = maxsize
            if kind == "decide":
                level = self._levels[decision]
                first.setdefault(decision, len(lowest))
            lowest.append(min([level, *map(lowest.__getitem__, children)]))
        for frame in self.frames:
            decision = frame.call.number
            if decision < 0 or lowest[result] > (level := self._levels[decision]) or decision not in first:
                continue
            if frame.note.recurs or len(frame.branches) == 1:
                continue
            found, pending, without = set(), [result], self._without[decision]
            while pending:
                at = pending.pop()
                if at < first[decision] or at in found or at in without or lowest[at] > level:
                    continue
                if nodes[at].decision == decision and nodes[at].kind == "decide":
                    return frame
                found.add(at)
                pending += nodes[at].children
            without |= found
        return None


def merged_graph(rules: Rules, choose: Branches | None, payoffs: Any = None, shares: int = 1) -> Explored:
    def walk(kind: type[MergingExplorer]) -> MergingExplorer:
        explorer = kind(copy := rules.fresh(), choose, payoffs=payoffs, tick=Budget(MAX_RUNS))
        supervised(copy, explorer.merged)
        return explorer

    shared = not (choose or payoffs) and explored_in_shares(MergingExplorer, walk, shares)
    return shared or walk(MergingExplorer).found
