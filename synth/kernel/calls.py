"""What rules may ask of `game`, and the checks on each argument."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, islice
from math import isclose, isfinite
from typing import Any, Literal, NamedTuple, TypeAlias

from synth.kernel.cells import Cell, encode, order, plain
from synth.kernel.errors import Mistake, TooLarge, misuse

MAX_OPTIONS = 1 << 20
# Fewer options are not worth an index.
LONG = 64
_PLAIN = frozenset({int, str})
NO_OPTIONS = "there are no options to choose from"


class TooManyOptions(Mistake, TooLarge):
    def __init__(self) -> None:
        super().__init__(
            f"one call may have at most {MAX_OPTIONS:,} options, and fewer if each is very long. "
            "Decide a large move item by item"
        )


class Then(NamedTuple):
    """Where a game starts or goes on: `function(game, *args)`."""

    function: Callable[..., object]
    args: tuple[Any, ...] = ()

    def __bool__(self) -> bool:
        # In `any(...)` or before `and`, it would silently count as a win.
        raise misuse("game.then gives no result to test. Return it as it is: `return game.then(...)`")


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
            raise Mistake(NO_OPTIONS)
        if len(set(self.cells)) < len(self.cells):
            twice = next(cell for at, cell in enumerate(self.cells) if self.index[cell] != at)
            raise Mistake(f"the option {twice} is repeated")

    @cached_property
    def index(self) -> dict[Cell, int]:
        return dict(zip(self.cells, range(len(self.cells)), strict=True))

    def find(self, cell: Cell) -> int | None:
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
    # The explorer's number for it: from 0 up for a decision, and from -2 down for a pick.
    number: int = field(default=-1, compare=False)


def is_flat(value: object) -> bool:
    """The commonest compound value, which needs no recursion: a tuple of integers and strings."""
    return type(value) is tuple and _PLAIN.issuperset(map(type, value))


def cell_of(value: object) -> Cell:
    try:
        return repr(value) if type(value) is int or is_flat(value) else encode(value)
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
    listed = tuple(islice(stream, LONG))
    if len(listed) == LONG:
        # Listing them must not fill the memory.
        most = MAX_OPTIONS * 32 // max(32, len(listed[0]) if isinstance(listed[0], tuple) else 0)
        if len(listed := listed + tuple(islice(stream, max(0, most + 1 - LONG)))) > most:
            raise TooManyOptions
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
        rounded = "miss 1 by a hair, as floats are rounded. Use Fraction" * isclose(total, 1)
        raise Mistake(f"the probabilities {rounded or f'sum to {total}, not to 1'}")
    return tuple(pair for pair in exact if pair[1])


def team_won(outcome: object) -> bool:
    if type(outcome) is bool:
        return outcome
    if isinstance(outcome, dict):
        raise Mistake("these rules return payoffs, not True or False. Ask for them with `synth value`")
    raise Mistake(f"the rules must return True, False or game.then(...), not {outcome!r:.60}")
