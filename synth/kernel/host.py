"""The `game` that the rules receive. It checks each call's form, and lets no `except` hide a fault."""

from collections.abc import Callable, Container
from itertools import combinations, combinations_with_replacement, permutations, product
from types import FunctionType
from typing import Any, TypeAlias

from synth.kernel.calls import Kind, Then, as_sequence, possible_outcomes
from synth.kernel.cells import plain
from synth.kernel.errors import FAULTS, Mistake, Unrepeatable, misuse
from synth.kernel.then import key_of, on_entry, require_progress

MAX_CALLS = 20_000
# Iterators that run none of the user's code, and so need not be read each time that a play is run again.
ITERATORS = frozenset({combinations, combinations_with_replacement, permutations, product})
_INERT = ITERATORS | {tuple, range, list, str, set, frozenset, dict}
_MISSING: Any = object()

# Answers a call, given its kind, its name, its options, what is seen, and the player.
Ask: TypeAlias = Callable[[Kind, str, Any, dict[str, Any], str | None], Any]


class Stop(Exception):
    """Raised by `ask` to end a play early. The class itself is then the play's outcome."""


class Endless(Mistake):
    def __init__(self) -> None:
        super().__init__(f"one play made {MAX_CALLS:,} calls, and may never end")


class game:
    __slots__ = ("adversary", "chance", "decide", "player", "then")

    def __init__(self, **methods: Callable[..., Any]) -> None:
        for name, method in methods.items():
            object.__setattr__(self, name, method)

    def __getattr__(self, name: str) -> Any:
        # Python and its libraries look for such names on any object.
        error = AttributeError if name.startswith("_") else misuse
        raise error(f"'game' object has no attribute {name!r}. It has {', '.join(game.__slots__)}")

    def __setattr__(self, name: str, value: object) -> None:
        raise misuse(f"nothing can be stored on game. Keep {name} in a variable, and pass it to game.then")


class Host:
    """Whoever leaves one of the ITERATORS unread adds it to `unread`, with the item that it starts with.

    Each method takes any arguments, since Python's own complaint is a TypeError, which the rules could catch.
    """

    def __init__(self, start: Then, ask: Ask) -> None:
        self.ask, self.went_on = ask, False
        self.faults: list[BaseException] = []
        self.unread: list[tuple[Any, object]] = []
        # The closures and lambdas that were made before any play, as far as the loader knows them.
        self.lasting: Container[object] = getattr(start.function, "lasting", ())
        self.game = game(
            adversary=self._adversary,
            decide=self._decider(None),
            chance=self._chance,
            player=self._player,
            then=self._then,
        )

    def run(self, function: Callable[..., object], args: tuple[Any, ...]) -> object:
        """What `function(game, *args)` returns."""
        FAULTS.set(faults := self.faults)
        self.went_on = False
        try:
            outcome = function(self.game, *args)
        except (Exception, SystemExit):
            if not faults:
                raise
        if faults:
            # Whatever the rules made of it, it was meant for us.
            if type(faults[0]) is not Stop:
                raise faults[0]
            faults.clear()
            outcome, self.went_on = Stop, False
        while self.unread:
            iterator, first = self.unread.pop()
            if next(iterator, None) != first:
                raise Unrepeatable("an iterator is read again after it was given to game")
        if self.went_on and type(outcome) is not Then:
            raise Mistake("game.then was called, but not returned. Write `return game.then(...)`")
        return outcome if type(outcome) is bool or self.went_on else plain(outcome)

    def play(self, start: Then) -> object:
        """The outcome of a whole play, through every `game.then`."""
        outcome, entered = self.run(*start), set[object]()
        while type(outcome) is Then:
            require_progress((key := key_of(outcome)) in entered, len(entered))
            entered.add(key)
            outcome = self.run(*on_entry(outcome, key))
        return outcome

    def _call(self, kind: Kind, name: str, options: Any, seen: dict[str, Any], player: str | None) -> Any:
        if type(name) is not str:
            raise misuse(f"the first argument must be a name, as a string, not {name!r:.60}")
        if kind == "chance" or type(options) not in _INERT:
            try:
                options = possible_outcomes(options) if kind == "chance" else as_sequence(options)
            # Any other error comes from the user's own generator, and is theirs to catch.
            except Mistake as mistake:
                self.faults.append(mistake)
                raise
        if self.faults:
            raise self.faults[0]
        try:
            return self.ask(kind, name, options, seen, player)
        except Exception as error:
            self.faults.append(error)
            raise

    def _adversary(self, name: str = _MISSING, options: Any = _MISSING, *more: Any, **named: Any) -> Any:
        if options is _MISSING or more or named:
            raise misuse("game.adversary() missing an argument, or given one too many: (name, options)")
        return self._call("adversary", name, options, named, None)

    def _chance(self, name: str = _MISSING, odds: Any = _MISSING, *more: Any, **named: Any) -> Any:
        if odds is _MISSING or more or named:
            raise misuse("game.chance() missing an argument, or given one too many: (name, odds)")
        return self._call("chance", name, odds, named, None)

    def _decider(self, player: str | None) -> Callable[..., Any]:
        def decide(table: str = _MISSING, options: Any = _MISSING, /, *more: Any, **seen: Any) -> Any:
            if options is _MISSING or more:
                raise misuse(
                    "write game.decide(table, options, left=hat): "
                    "each seen value needs a name, and the rest none"
                )
            return self._call("decide", table, options, seen, player)

        return decide

    def _player(self, name: str = _MISSING, *more: Any, **named: Any) -> game:
        if name is _MISSING or more or named:
            raise misuse("game.player() takes just the player's name")
        return game(decide=self._decider(name))

    def _then(self, function: object = None, /, *args: object, **named: object) -> Then:
        if named:
            raise misuse("game.then takes its arguments by position, without names")
        # A closure made during the play could carry state that the arguments do not show.
        if type(function) is not FunctionType or (
            "<" in function.__qualname__ and function not in self.lasting
        ):
            if hasattr(function, "cache_info"):
                raise misuse("game.then needs a function with no cache. It already explores each state once")
            raise misuse("game.then needs a top-level function. Pass what it must know as arguments")
        self.went_on = True
        return tuple.__new__(Then, (function, args))
