"""The referee: it runs the rules as written, on every play that a strategy allows.

It runs them from the top for each play. The calls up to the latest pick that has an option left get the same
answers as before, and that pick gets its next option. It builds no graph, and does not use the explorer.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice
from math import prod
from typing import Any, NamedTuple, TypeAlias

from synth.kernel.calls import NO_OPTIONS, Call, Kind, Options, Then, as_sequence, cell_of, team_won
from synth.kernel.cells import Cell, plain
from synth.kernel.errors import Mistake, Unrepeatable
from synth.kernel.host import ITERATORS, MAX_CALLS, Endless, Host, Stop
from synth.kernel.literals import decode
from synth.kernel.tables import Schema, Situation, Strategy, Table, open_schema
from synth.kernel.then import key_of, on_entry, require_progress

# A move for a table's name and what is seen, or None where there is none.
Policy: TypeAlias = Callable[[str, Situation], Cell | None]
TICK, LISTED = 1024, 1 << 16
_NO_MORE: Iterator[Any] = iter(())
MISSING: Any = object()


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


class Gap(NamedTuple):
    """A situation in which the tables give no move, or one that is not among the options."""

    schema: Schema
    situation: Situation
    move: Cell | None
    options: Options


class Loss(NamedTuple):
    """A play that the team loses, or that stops at a gap. Each call lists only the option that was taken."""

    play: Play
    gap: Gap | None = None


@dataclass(frozen=True)
class Replay:
    """`used` has a row, without wildcards, for each situation that arose, and `loss` is the first found.

    `odds` are those of a win against an adversary who picks at random, if they were asked for.
    """

    plays: int
    lost: int
    loss: Loss | None
    used: dict[str, Table]
    odds: Fraction = Fraction()
    merged: bool = False


def follow(strategy: Strategy) -> Policy:
    return lambda name, situation: strategy[name].move(situation) if name in strategy else None


def replay(start: Then, schemas: Mapping[str, Schema], policy: Policy) -> Replay:
    return Referee(schemas, policy).replay(start)


@dataclass(slots=True)
class Turn:
    """A call of the current play, its answer, and the `rest` of the answers that it is yet to get.

    `first` is the first option as written. `odds` has chance's, and `size` is 0 if it is not yet known.
    """

    kind: Kind
    name: str
    seen: dict[str, Any]
    first: object
    value: Any
    rest: Iterator[Any] = _NO_MORE
    size: int = 1
    odds: Sequence[Fraction] = ()
    at: int = 0


@dataclass(slots=True)
class Tally:
    """The plays from one state: the start, or a call of `game.then`. They are counted once."""

    state: Then
    key: object
    turns: list[Turn]
    plays: int = 0
    lost: int = 0
    odds: Fraction = Fraction()


class Referee:
    """A table that has no schema takes its columns from the call. `tick` is called every TICK runs."""

    def __init__(
        self,
        schemas: Mapping[str, Schema],
        policy: Policy,
        *,
        weigh: bool = False,
        backwards: bool = False,
        tick: Callable[["Referee"], None] | None = None,
    ) -> None:
        self.policy, self.weigh, self.backwards, self.tick = policy, weigh, backwards, tick
        self.used = {name: Table(schema) for name, schema in schemas.items()}
        self.stack: list[Tally] = []
        # The states that are finished, and with None those of the current play.
        self.counted: dict[object, Tally | None] = {}
        self.turns: list[Turn] = []
        self.runs = self.depth = 0
        self.again = False
        self.loss: Loss | None = None
        self.gap: Gap | None = None

    def replay(self, start: Then) -> Replay:
        self.host, stack, counted = Host(start, self.ask), self.stack, self.counted
        stack.append(tally := Tally(start, None, []))
        while True:
            outcome = self.run(tally)
            if type(outcome) is not Then:
                won = outcome is not Stop and team_won(outcome)
                if not won and self.loss is None:
                    self.loss = Loss(self.play(), self.gap)
                below: tuple[int, int, Fraction | int] = 1, not won, won
            elif known := counted.get(key := key_of(outcome)):
                below = known.plays, known.lost, known.odds
            else:
                require_progress(key in counted, len(stack))
                counted[key] = None
                stack.append(tally := Tally(on_entry(outcome, key), key, []))
                continue
            while not self.advance(tally, *below):
                counted[tally.key] = stack.pop()
                if not stack:
                    return Replay(tally.plays, tally.lost, self.loss, self.used, tally.odds)
                below, tally = (tally.plays, tally.lost, tally.odds), stack[-1]

    def run(self, tally: Tally) -> object:
        self.runs += 1
        if self.tick and self.runs % TICK == 0:
            self.tick(self)
        self.turns, self.depth, self.gap = tally.turns, 0, None
        outcome = self.host.run(*tally.state)
        if self.again:
            self.again = False
            return self.run(tally)
        if self.depth < len(self.turns):
            raise Unrepeatable
        return outcome

    def advance(self, tally: Tally, plays: int, lost: int, odds: Fraction | int) -> bool:
        """Counts the plays below the current one, and moves to the next. Says whether there is one."""
        tally.plays += plays
        tally.lost += lost
        turns = tally.turns
        if self.weigh and odds:
            tally.odds += odds * prod(t.odds[t.at] if t.odds else Fraction(1, t.size) for t in turns)
        while turns:
            turn = turns[-1]
            for value in turn.rest:
                turn.value, turn.at = value, turn.at + 1
                return True
            turns.pop()
        return False

    def ask(self, kind: Kind, name: str, options: Any, seen: dict[str, Any], player: str | None) -> Any:
        depth, turns = self.depth, self.turns
        self.depth = depth + 1
        if depth < len(turns):
            turn = turns[depth]
            if turn.name != name or turn.seen != seen:
                raise Unrepeatable
            if type(options) in ITERATORS:
                self.host.unread.append((options, turn.first))
            return turn.value
        if depth >= MAX_CALLS:
            raise Endless
        if kind == "decide":
            first, value = self.move(name, options, seen)
            turns.append(Turn(kind, name, seen, first, value))
            return value
        odds: Sequence[Fraction] = ()
        if kind == "chance":
            options, odds = zip(*options, strict=True)
        first, values, size = self.picks(options, bool(odds))
        if (value := next(rest := iter(values), MISSING)) is MISSING:
            raise Mistake(NO_OPTIONS)
        turns.append(Turn(kind, name, seen, first, value, rest, size, odds[:: -1 if self.backwards else 1]))
        if self.again:
            raise Stop
        return value

    def picks(self, options: Any, ordered: bool) -> tuple[object, Iterable[Any], int]:
        """The first option as written, all of them in the order to be tried, and their number.

        Chance's are `ordered` already, as its odds are.
        """
        if type(options) is range:
            size = options.index(options[-1]) + 1 if options else 0
            return None, options[::-1] if self.backwards else options, size
        if type(options) in ITERATORS and not self.weigh:
            head = tuple(islice(options, LISTED))
            if len(head) == LISTED:
                # The rest are read as they are needed, so this run of the rules must not go on to touch them.
                self.again = True
                return head[0], chain(head, options), 0
            options = head
        listed = options if type(options) is tuple else as_sequence(options)
        values = listed if ordered else _in_order(listed)
        return listed[0], values[::-1] if self.backwards else values, len(listed)

    def move(self, name: str, options: Any, seen: dict[str, Any]) -> tuple[object, Any]:
        """The first option as written, and the one taken. Without one, the play is lost whatever follows."""
        if name not in self.used:
            self.used[name] = Table(open_schema(name, dict.fromkeys(sorted(seen), ())))
        table = self.used[name]
        situation = situation_in(table.schema, seen, cell_of)
        listed = options if type(options) in (range, tuple) else as_sequence(options)
        if (move := self.policy(name, situation)) is not None:
            first, option = among(_value_of(move), listed)
            if option is not MISSING:
                table.rows[situation] = move
                return first, option
        self.gap = None if self.loss else Gap(table.schema, situation, move, Options(listed))
        raise Stop

    def play(self) -> Play:
        turns = (turn for tally in self.stack for turn in tally.turns)
        return [
            Step(Call(t.kind, t.name, Options([t.value]), {k: cell_of(t.seen[k]) for k in t.seen}), 0)
            for t in turns
        ]


def situation_in(schema: Schema, seen: Mapping[str, Any], cell: Callable[[Any], Cell] = str) -> Situation:
    situation = tuple([cell(seen[column.name]) for column in schema.seen if column.name in seen])
    if not len(schema.seen) == len(situation) == len(seen):
        raise Mistake(
            f"{schema.name} sees ({', '.join(sorted(seen))}) here, "
            f"but its table has the columns ({', '.join(schema.header[:-1])})"
        )
    return situation


def among(move: object, options: Any) -> tuple[object, Any]:
    """The first option, and the one that is the move, or else MISSING. Python would find 1 equal to True."""
    if not options:
        raise Mistake(NO_OPTIONS)
    if type(options) is range:
        number = move if type(move) is int else plain(move)
        return None, number if type(number) is int and number in options else MISSING
    listed = options if type(options) in (tuple, list) else as_sequence(options)
    try:
        if (option := listed[listed.index(move)]) is move and type(move) in (int, bool, str):
            return listed[0], move
    except ValueError:
        option = listed[0]
    with suppress(Mistake):
        cell = cell_of(move)
        return listed[0], next((plain(it) for it in chain([option], listed) if cell_of(it) == cell), MISSING)
    return listed[0], MISSING


@lru_cache(1 << 16)
def _value_of(move: Cell) -> object:
    """A cell that is not spelt as synth spells it matches nothing."""
    with suppress(ValueError):
        if cell_of(value := decode(move)) == move:
            return value
    return MISSING


def _in_order(options: Sequence[Any]) -> Sequence[Any]:
    """As `Options` has them, unless that is slow. The order only decides which loss is the first."""
    with suppress(TypeError):
        if len(set(options)) == len(options) > 0:
            return sorted(map(plain, options))
    return Options(options).values
