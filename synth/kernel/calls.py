"""What rules may ask of `game`: the checks on each argument, and when two states are the same."""

import marshal
import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, islice
from math import isfinite
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, NoneType
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from synth.kernel.cells import Cell, encode, order, plain
from synth.kernel.errors import InputError

MAX_OPTIONS = 1 << 20
_PLAIN = frozenset({int, str})
_SCALARS = frozenset({bool, NoneType, float, complex, bytes, range, Fraction, Decimal, BuiltinFunctionType})
# What marshal writes for bytes, which NumPy's scalars would pass for, and for numbers that may be NaN.
_DOUBTFUL = re.compile(b"[sgy]").search
MAX_KNOWN, MAX_HELD, LONG = 1 << 15, 16, 64
Option = TypeVar("Option")
# What has gone wrong in the current run, whether or not the rules caught it.
FAULTS: ContextVar[list[BaseException]] = ContextVar("faults")


class Mistake(InputError):
    """A misuse of `game`. Whoever supervises the rules adds the user's file and line."""


def misuse(message: str) -> Mistake:
    """A Mistake that no `except` in the rules can hide."""
    FAULTS.get([]).append(mistake := Mistake(message))
    return mistake


class Then(NamedTuple):
    """Where a game starts or goes on: `function(game, *args)`."""

    function: Callable[..., object]
    args: tuple[Any, ...] = ()

    def __bool__(self) -> bool:
        # In `any(...)` or before `and`, it would silently count as a win.
        raise misuse("game.then gives no result to test. Return it as it is: `return game.then(...)`")


class Context(Protocol):
    """The `game` that a team game's rules receive."""

    def adversary(self, name: str, options: Iterable[Option]) -> Option: ...
    def decide(self, table: str, options: Iterable[Option], /, **seen: object) -> Option: ...
    def then(self, function: Callable[..., object], *args: object) -> Then: ...


# Only for whole numbers and tuples of them, which are equal just if they are written alike.
_numeral = lru_cache(maxsize=1 << 16)(repr)


class Options:
    """A call's options in a canonical order, so that the order in which they were written never matters."""

    def __init__(self, values: Iterable[object]) -> None:
        listed: list[Any] = list(values)
        kinds = set(map(type, listed))
        # Whole numbers, and tuples of them, sort and are written as Python has it.
        quick = (set(map(type, chain.from_iterable(listed))) if kinds == {tuple} else kinds) == {int}
        self.values: tuple[Any, ...] = tuple(
            sorted(listed) if quick else sorted(map(plain, listed), key=order)
        )
        self.cells: tuple[Cell, ...] = tuple(map(_numeral if quick else cell_of, self.values))
        if not self.cells:
            raise Mistake("there are no options to choose from")
        if len(set(self.cells)) < len(self.cells):
            twice = next(cell for at, cell in enumerate(self.cells) if self.index[cell] != at)
            raise Mistake(f"the option {twice} is repeated")

    @cached_property
    def index(self) -> dict[Cell, int]:
        return dict(zip(self.cells, range(len(self.cells)), strict=True))

    def find(self, cell: Cell) -> int | None:
        """A few options are not worth an index."""
        if len(self.cells) > LONG:
            return self.index.get(cell)
        return self.cells.index(cell) if cell in self.cells else None


Kind: TypeAlias = Literal["adversary", "chance", "decide"]


@dataclass(slots=True)
class Call:
    """One question from the rules, shared by all who ask it. `odds` run parallel to chance's options."""

    kind: Kind
    name: str
    options: Options
    seen: dict[str, Cell]
    player: str | None = None
    odds: tuple[Fraction, ...] = ()
    # The explorer's number for the decision.
    number: int = field(default=-1, compare=False)


class KnownCalls:
    """Spares checking and encoding the same call again. Equality alone would confuse 1 with True.

    A spelling is kept only if it is exact and its call is valid, so finding it here needs no further check.
    """

    def __init__(self) -> None:
        self._calls: dict[object, Call] = {}
        self._options: dict[object, Options] = {}
        self._twins: dict[object, tuple[object, Options]] = {}
        # Long options by id. Keeping a tuple keeps its id unique.
        self._held: dict[object, tuple[object, Options]] = {}

    def of(self, kind: Kind, name: str, values: Any, seen: dict[str, Any], player: str | None) -> Call:
        if type(name) is not str:
            raise Mistake(f"the first argument must be a name, as a string, not {name!r:.60}")
        if kind == "chance":
            outcomes, odds = zip(*values, strict=True)
            return Call(kind, name, Options(outcomes), {}, None, odds)
        options = (type(values) is range and self._options.get(values)) or self._options_of(values)
        try:
            spelling = marshal.dumps((seen, player), 2)
        except ValueError:
            spelling = b""
        if call := self._calls.get(key := (kind, name, options, spelling)):
            return call
        call = Call(kind, name, options, dict(zip(seen, map(cell_of, seen.values()))), player)  # noqa: B905
        if spelling and marshal.loads(spelling) == (seen, player):
            _keep(self._calls, key, call, MAX_KNOWN)
        return call

    def _options_of(self, values: Any) -> Options:
        if type(values) is range:
            return _keep(self._options, values, Options(as_sequence(values)), MAX_KNOWN)
        if held := self._held.get(id(values)):
            return held[1]
        try:
            spelling: object = marshal.dumps(values, 2)
        except ValueError:
            spelling = None
        if not (options := self._options.get(spelling)):
            if spelling_of(values):
                options = _keep(self._options, spelling, Options(as_sequence(values)), MAX_KNOWN)
            else:
                twin = self._twins.get(text := repr(values))
                options = twin[1] if twin and twin[0] == values else Options(as_sequence(values))
                _keep(self._twins, text, (values, options), MAX_KNOWN)
        if len(values) > LONG or not spelling:
            _keep(self._held, id(values), (values, options), MAX_HELD)
        return options


def _keep(known: dict[object, Option], key: object, value: Option, most: int) -> Option:
    if len(known) >= most:
        known.clear()
    known[key] = value
    return value


class Step(NamedTuple):
    call: Call
    choice: int

    @property
    def cell(self) -> Cell:
        return self.call.options.cells[self.choice]

    @property
    def value(self) -> Any:
        return self.call.options.values[self.choice]


Play: TypeAlias = list[Step]
# For each kind and name of call, the distinct options that it offered, in the order first met.
Offers: TypeAlias = dict[tuple[Kind, str], list[Options]]


def is_flat(value: object) -> bool:
    """The commonest compound value, which needs no recursion: a tuple of integers and strings."""
    return type(value) is tuple and _PLAIN.issuperset(map(type, value))


def spelling_of(value: Any) -> bytes | None:
    """Equal only for equal values of the same built-in types, none of which can change. It is quick."""
    try:
        hash(value)
        spelling = marshal.dumps(value, 2)
    except (TypeError, ValueError):
        return None
    return spelling if not _DOUBTFUL(spelling) or marshal.loads(spelling) == value else None


@lru_cache(maxsize=1 << 14)
def _spelt_cell(spelling: bytes) -> Cell:
    return encode(marshal.loads(spelling))


def cell_of(value: object) -> Cell:
    try:
        if type(value) is int or is_flat(value):
            return repr(value)
        return (
            _spelt_cell(spelling)
            if type(value) is tuple and (spelling := spelling_of(value))
            else encode(value)
        )
    except (TypeError, ValueError) as error:
        raise Mistake(
            f"{error}, which cannot be written to a table. "
            "Use integers, strings, booleans, None, and tuples or frozensets of those"
        ) from None


def as_sequence(options: Iterable[object]) -> tuple[object, ...]:
    try:
        stream = iter(options)
    except TypeError:
        raise Mistake(
            f"options must be a collection such as a list or a range, not {options!r:.60}"
        ) from None
    listed = tuple(islice(stream, MAX_OPTIONS + 1))
    if len(listed) > MAX_OPTIONS:
        raise Mistake(f"one call may have at most {MAX_OPTIONS:,} options. Decide a large move item by item")
    return listed


def exact_number(number: object) -> Fraction:
    """A float is taken for the simple fraction that it rounds: 1/3 or 0.1, say."""
    number = plain(number)
    if isinstance(number, int | Fraction) and not isinstance(number, bool):
        return Fraction(number)
    if not isinstance(number, float) or not isfinite(number):
        raise Mistake(f"{number!r:.60} is not a number. Use an integer, a Fraction or a float")
    simple = Fraction(number).limit_denominator(10**6)
    return simple if abs(simple - Fraction(number)) * 10**14 <= abs(simple) else Fraction(repr(number))


def possible_outcomes(odds: object) -> tuple[tuple[object, Fraction], ...]:
    if not isinstance(odds, Mapping):
        raise Mistake("chance needs a dictionary of {outcome: probability}")
    exact = [(outcome, exact_number(odds[outcome])) for outcome in sorted(odds, key=order)]
    if any(probability < 0 for _, probability in exact):
        raise Mistake("a probability is negative")
    if (total := sum(probability for _, probability in exact)) != 1:
        raise Mistake(f"the probabilities sum to {total}, not to 1")
    return tuple(pair for pair in exact if pair[1])


def arguments_key(arguments: tuple[object, ...]) -> object:
    return spelling_of(arguments) or state_key(arguments)


def state_key(value: object) -> object:
    """Equal only for arguments that the rules cannot tell apart. One that could change is a Mistake."""
    kind = type(value)
    if kind is int or kind is str or is_flat(value):
        return value
    if isinstance(value, Enum):
        # The purity check watches its attributes.
        return kind, id(value), value
    if isinstance(value, tuple):
        return kind, _attributes(value), *map(state_key, value)
    if isinstance(value, frozenset):
        return kind, _attributes(value), frozenset(map(state_key, value))
    if kind in _SCALARS or isinstance(value, type):
        return kind, value, repr(value)
    if isinstance(value, FunctionType) and value.__closure__ is None:
        return kind, value
    if getattr(vars(kind).get("__dataclass_params__"), "frozen", False):
        # Its own equality may leave fields out.
        return kind, _attributes(value)
    if (number := plain(value)) is not value:
        return state_key(number)
    raise Mistake(
        f"game.then needs arguments that cannot change, and a {kind.__name__} can. "
        "Use numbers, strings, tuples, frozensets, enums or frozen dataclasses"
    )


def _attributes(value: object) -> object:
    """All of them, since a class may keep more than its fields."""
    if type(value) is tuple or type(value) is frozenset:
        return None
    slots = [
        it for kind in type(value).__mro__ for it in vars(kind).values() if type(it) is MemberDescriptorType
    ]
    held = {it.__name__: getattr(value, it.__name__) for it in slots if hasattr(value, it.__name__)}
    return tuple((name, state_key(each)) for name, each in (held | getattr(value, "__dict__", {})).items())


def is_setless(spelling: object) -> bool:
    """It may say no wrongly, as the byte that marks a frozenset has other uses."""
    return type(spelling) is bytes and b">" not in spelling


def on_entry(state: Then) -> Then:
    """Equal frozensets can iterate in different orders, unless they are built in the same one."""
    return Then(state.function, _rebuilt(state.args))


def _rebuilt(value: Any) -> Any:
    if type(value) is frozenset:
        return frozenset(sorted(map(_rebuilt, value), key=order))
    if not isinstance(value, tuple) or is_flat(value) or isinstance(value, Enum):
        return plain(value)
    made = tuple.__new__(type(value), map(_rebuilt, value))
    getattr(made, "__dict__", {}).update(getattr(value, "__dict__", {}))
    return made


def gist(outcome: object) -> object:
    """As much of a run's outcome as a rerun must match. Objects made afresh each time may differ."""
    if type(outcome) is Then:
        return outcome.function, [_cell_if_any(argument) for argument in outcome.args]
    return outcome if type(outcome) in (bool, dict) or isinstance(outcome, type) else None


def _cell_if_any(value: object) -> str | None:
    try:
        return cell_of(value)
    except Mistake:
        return repr(value) if type(value) is float else None
