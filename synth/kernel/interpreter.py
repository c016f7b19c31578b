"""One run of a rules function: answering its calls along a path."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, combinations_with_replacement, permutations, product
from types import FunctionType, SimpleNamespace
from typing import Any

from synth.kernel.calls import (
    Call,
    Kind,
    KnownCalls,
    Mistake,
    Offers,
    Options,
    Play,
    Step,
    Then,
    as_sequence,
    misuse,
    possible_outcomes,
)
from synth.kernel.cells import plain
from synth.kernel.purity import HIDDEN_STATE, NOT_REPEATABLE, Leak

MAX_CALLS = 20_000
# Rules that differ from run to run only in their result show it when a run is repeated.
# The period is a prime, so that it does not keep to the same branch of each call.
REPEAT_FIRST, REPEAT_EVERY = 64, 31
# The outcome of a run that reaches a state already folded.
MERGED = object()
_MISSING: Any = object()
_DECIDE = "write game.decide(table, options, left=hat): each seen value needs a name, and the rest none"
# Long options of these types are mostly left unread on a rerun.
_INERT = frozenset({list, set, frozenset, combinations, combinations_with_replacement, permutations, product})


class game(SimpleNamespace):
    """What the rules receive."""

    def __getattr__(self, name: str) -> Any:
        # Python and its libraries look for such names on any object.
        error = AttributeError if name.startswith("_") else misuse
        raise error(f"'game' object has no attribute {name!r}. It has {', '.join(vars(self))}")

    def __setattr__(self, name: str, value: object) -> None:
        raise misuse(f"nothing can be stored on game. Keep {name} in a variable, and pass it to game.then")


class Stop(Exception):
    """Unwinds the rules when there is no branch to follow."""


@dataclass(slots=True)
class Frame:
    """A call on the current path. `asked` is its raw form, which is quick to compare on a rerun.

    `resume` is the state just after it, if that could be saved. If all that matters of the choice is a
    `test`, that is a function of the choice and its other argument; `last` if the rules return its result.
    A decision `recurs` if the play may meet it again, and its choice is then part of every later state.
    """

    asked: tuple[object, ...]
    call: Call
    branches: Sequence[int]
    choice: int
    results: list[Any]
    resume: tuple[Any, ...] | bytes | None = None
    test: tuple[Callable[[Any, Any], bool], object] | None = None
    last: bool = False
    recurs: bool = False


@dataclass(slots=True)
class Segment:
    """One function's share of the current path, up to a `then` or to the call at which it `stopped`.

    `states` are those that it has entered, each with the number of frames that came before it.
    """

    start: Then
    key: Hashable
    frames: list[Frame] = field(default_factory=list)
    stopped: Call | None = None
    states: list[tuple[int, Hashable]] = field(default_factory=list)


class Runner(ABC):
    """Replays the choices in a segment's frames, and adds a frame for each call beyond them.

    `running` stays true if the `latest` run ends in an error, and `faults` are the errors that `game` raised.
    """

    latest: Segment

    def __init__(self) -> None:
        self.runs = self.started = self.depth = 0
        self.segments: list[Segment] = []
        self.faults: list[BaseException] = []
        self.running = self._repeating = self._went_on = False
        self.frames: list[Frame] = []
        # The functions that were there before any play.
        self._lasting: set[object] = set()
        self._call = KnownCalls().of
        self._offered: dict[tuple[Kind, str], dict[object, Options]] = {}
        self.game = game(
            adversary=self._adversary,
            decide=self._decide,
            chance=self._chance,
            player=self._player,
            then=self._then,
        )
        self._attributes = vars(self.game)

    @abstractmethod
    def branches(self, call: Call) -> Sequence[int]:
        """Which options to follow, by index. None at all ends the play here, as `stopped`."""

    @property
    def calls(self) -> Offers:
        return {key: list(each.values()) for key, each in self._offered.items()}

    def path(self) -> Play:
        return [Step(frame.call, frame.choice) for segment in self.segments for frame in segment.frames]

    def earlier_choice(self, call: Call) -> int | None:
        """What this run of the current function already chose in the same situation."""
        for frame in self.frames:
            if frame.call.seen == call.seen and frame.call.name == call.name and frame.call.kind == "decide":
                self.recur(frame)
                return frame.choice
        return None

    def recur(self, frame: Frame) -> None:
        frame.recurs = True

    def play(self, segment: Segment) -> object:
        """By whatever means gives the same as the rules' own function."""
        return segment.start.function(self.game, *segment.start.args)

    def run(self, segment: Segment, repeating: bool) -> object:
        self.latest, self.frames, self._repeating = segment, segment.frames, repeating
        self.depth, self._went_on, self.running = 0, False, True
        self.started += 1
        try:
            outcome = Runner.play(self, segment) if repeating else self.play(segment)
        except (Exception, SystemExit):
            if not self.faults:
                raise
        if self.faults:
            # Whatever the rules made of it, it was meant for us.
            if type(self.faults[0]) is not Stop:
                raise self.faults[0]
            self.faults.clear()
            outcome, self._went_on = Stop, False
        self.running = False
        if self.depth < len(self.frames):
            raise Mistake(NOT_REPEATABLE)
        if self._went_on:
            if type(outcome) is not Then:
                raise Mistake("game.then was called, but not returned. Write `return game.then(...)`")
            if len(self._attributes) > 5:
                raise Leak(HIDDEN_STATE)
        return outcome if type(outcome) is bool or self._went_on else plain(outcome)

    # Python's own complaint about arguments would be a TypeError, which the rules could catch.
    def _adversary(
        self, name: str = _MISSING, options: Any = _MISSING, *more: object, **named: object
    ) -> Any:
        if options is _MISSING or more or named:
            raise misuse(
                "game.adversary() missing an argument, or given one too many. It takes (name, options)"
            )
        return self._ask("adversary", name, options, {}, None)

    def _chance(self, name: str = _MISSING, odds: Any = _MISSING, *more: object, **named: object) -> Any:
        if odds is _MISSING or more or named:
            raise misuse("game.chance() missing an argument, or given one too many. It takes (name, odds)")
        return self._ask("chance", name, odds, {}, None)

    def _decide(
        self, table: str = _MISSING, options: Any = _MISSING, /, *more: object, **seen: object
    ) -> Any:
        if options is _MISSING or more:
            raise misuse(_DECIDE)
        return self._ask("decide", table, options, seen, None)

    def _player(self, name: str = _MISSING, *more: object, **named: object) -> game:
        def decide(table: str = _MISSING, options: Any = _MISSING, /, *more: object, **seen: object) -> Any:
            if options is _MISSING or more:
                raise misuse(_DECIDE)
            return self._ask("decide", table, options, seen, name)

        if name is _MISSING or more or named:
            raise misuse("game.player() takes just the player's name")
        return game(decide=decide)

    def _then(self, function: object = None, /, *args: object, **named: object) -> Then:
        if named:
            raise misuse("game.then takes its arguments by position, without names")
        # A closure made during the play could carry state that the arguments do not show.
        if type(function) is not FunctionType or (
            function not in self._lasting and "<" in function.__qualname__
        ):
            if hasattr(function, "cache_info"):
                raise misuse("game.then needs a function with no cache. It already explores each state once")
            raise misuse("game.then needs a top-level function. Pass what it must know as arguments")
        self._went_on = True
        return tuple.__new__(Then, (function, args))

    def _ask(self, kind: Kind, name: str, options: Any, seen: dict[str, object], player: str | None) -> Any:
        if self.faults:
            raise self.faults[0]
        depth = self.depth
        frame = self.frames[depth] if depth < len(self.frames) else None
        try:
            if kind == "chance":
                options = possible_outcomes(options)
            elif type(options) is not tuple and type(options) is not range:
                if frame is not None and type(options) in _INERT and not self._worth_rereading(frame):
                    options = frame.asked[2]
                else:
                    options = as_sequence(options)
                    if self.depth != depth:
                        # The options were a generator that made calls of its own.
                        return self._ask(kind, name, options, seen, player)
            asked = kind, name, options, seen, player
            self.depth = depth + 1
            if frame is not None:
                if asked != frame.asked and not _same(self._call(*asked), frame.call):
                    raise Mistake(NOT_REPEATABLE)
                return frame.call.options.values[frame.choice]
            if self._repeating:
                stopped = self.latest.stopped
                raise Stop if stopped and _same(self._call(*asked), stopped) else Mistake(NOT_REPEATABLE)
            if depth >= MAX_CALLS:
                raise Mistake(f"one play made {MAX_CALLS:,} calls, and may never end")
            call = self._call(kind, name, options, seen, player)
            self._offered.setdefault((kind, name), {}).setdefault(call.options.cells, call.options)
            branches = self.branches(call)
            if not branches:
                self.latest.stopped = call
                raise Stop
            self.frames.append(Frame(asked, call, branches, branches[0], []))
            return call.options.values[branches[0]]
        except Exception as error:
            # An error from the user's own generator of options is theirs to catch.
            if self.depth > depth or isinstance(error, Mistake):
                self.faults.append(error)
            raise

    def _worth_rereading(self, frame: Frame) -> bool:
        """Long options are compared only now and then, or every run would cost as much as all of them."""
        size = len(frame.call.options.cells)
        due = self.runs <= REPEAT_FIRST or self.runs % size == 0
        # A repeat leaves them unread, which exposes rules that notice whether an iterator was read.
        return size <= REPEAT_EVERY or (due and not self._repeating)


def _same(one: Call, other: Call) -> bool:
    return all(
        getattr(one, part) == getattr(other, part) for part in ("kind", "name", "seen", "player", "odds")
    ) and (one.options.cells == other.options.cells)
