"""A winning strategy as a few rules, which the referee has replayed just as they are stated."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from synth.formats.document import Paragraph
from synth.frontend.traces import Moves, trace
from synth.kernel.calls import Call
from synth.kernel.cells import Cell
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Game, Part
from synth.kernel.games.rules.graph import WIN, Explored
from synth.kernel.goal import Goal
from synth.kernel.referee import Replay, follow
from synth.kernel.tables import Schema, Situation, Strategy, Table
from synth.kernel.verdicts import verify_part
from synth.prose.checks import derived_rule, winning_moves
from synth.prose.forms import Form, shown
from synth.prose.listing import length, stated
from synth.prose.sharing import shared
from synth.prose.story import story_of
from synth.strategies.playing import Player

# Looking a move up in this many rules is less work than deriving it.
_FEW_RULES = 9
_MOST_RUNS = 100_000


@dataclass(frozen=True)
class ShortPart:
    """`original` has the rows that arise under the tables, and `replay` is that of the `forms`."""

    part: Part
    forms: Mapping[str, Form]
    original: Strategy
    replay: Replay

    @property
    def player(self) -> Player:
        return Player(self.part, self.replay.used)

    @property
    def is_literal(self) -> bool:
        return all(table.rows == self.replay.used[name].rows for name, table in self.original.items())


@dataclass(frozen=True)
class Short:
    parts: tuple[ShortPart, ...]

    @property
    def rules(self) -> dict[str, int]:
        """How many rules are stated for each table."""
        return {name: form.rules for part in self.parts for name, form in part.forms.items()}

    @property
    def size(self) -> int:
        return sum(self.rules.values())

    @property
    def strategy(self) -> Strategy:
        """The stated rules as ordinary tables."""
        return {name: table for part in self.parts for name, table in part.replay.used.items()}


def shorten(game: Game, strategy: Strategy, goal: Goal | None = None) -> Short:
    """Raises Rejected unless the strategy wins and meets the goal. The short form does both too."""
    return Short(tuple(_shorten_part(game, part, strategy, goal or Goal()) for part in game.parts))


def _shorten_part(game: Game, part: Part, strategy: Strategy, goal: Goal) -> ShortPart:
    checked = verify_part(game, part, strategy, goal.given, goal.ignore)
    original = checked.used
    if blocks := story_of(part).strategy_in_words(original):
        [(name, table)] = original.items()
        form = Form(blocks, len(table.rows), table.move)
        return ShortPart(part, {name: form}, original, checked)
    for forms in _candidates(part, original, goal):
        tables = {name: _Stated(table, forms[name]) for name, table in original.items()}
        # A derived move may break a given row, or look at an ignored column.
        with suppress(Rejected):
            return ShortPart(part, forms, original, verify_part(game, part, tables, goal.given, goal.ignore))
    raise AssertionError("The rules as stated differ from the tables.")


def _candidates(part: Part, used: Strategy, goal: Goal) -> Iterator[dict[str, Form]]:
    """Shortest first. The last derives nothing, and so moves as the tables do."""
    story = story_of(part)
    if forms := story.forms(used, goal.ignore, derive=True):
        yield forms
    forms = story.forms(used, goal.ignore, derive=False)
    own, traced = bool(forms), cache(partial(_trace, part, used))
    for name, table in used.items():
        if name not in forms:
            ignored = [column for owner, column in goal.ignore if owner == name]
            forms[name] = stated(table, ignored, tuple if own else partial(_sequence, traced, name))
    alone, forms = forms, forms if own else shared(used, forms, goal.ignore)
    schemas = {name: table.schema for name, table in used.items()}
    long = [name for name, form in forms.items() if form.rules > _FEW_RULES and len(forms) > 1 and not own]
    # A rule that others follow must be stated.
    long = [name for name in long if forms[name] is alone[name]]
    for name in sorted(long, key=lambda name: -length(forms[name]))[:3]:
        if form := _derived(part, schemas, forms, name):
            yield {**{other: each for other, each in forms.items() if other != name}, name: form}
    yield forms


def _trace(part: Part, used: Strategy) -> Explored | None:
    with suppress(InputError):
        return trace(part.start, Moves({name: t.schema for name, t in used.items()}, follow(used)))
    return None


def _sequence(traced: Callable[[], Explored | None], table: str) -> Sequence[Cell]:
    """The table's moves, if there are several and each play makes them in one order, as far as it goes."""
    if (plays := traced()) is None or plays.repeats or not plays.followed:
        return ()
    moves: list[tuple[Cell, ...]] = [(), ()]
    for kind, children, label, _ in plays.graph.nodes[WIN + 1 :]:
        longest = max((moves[at] for at in children), key=len, default=())
        if any(moves[at] != longest[: len(moves[at])] for at in children):
            return ()
        if kind == "decide" and (row := plays.decisions[label]).table == table:
            longest = row.options.cells[plays.followed[label][0]], *longest
        moves.append(longest)
    return whole if len(whole := moves[plays.graph.root]) > 1 else ()


class _Stated(Table):
    """A table that asks a form for its moves."""

    def __init__(self, table: Table, form: Form) -> None:
        # The casino's checkers read the rows directly.
        moves = {situation: form.move(situation) for situation in table.rows}
        super().__init__(table.schema, {seen: move for seen, move in moves.items() if move is not None})
        self._form = form

    def move(self, situation: Situation) -> Cell | None:
        return self.rows[situation] if situation in self.rows else self._form.move(situation)


def _derived(part: Part, schemas: Mapping[str, Schema], forms: Mapping[str, Form], table: str) -> Form | None:
    """A table that follows from the others, found by trying its every move while they follow their forms.

    If no play consults a table twice, its moves cannot change which of its situations arise. So any move that
    wins every play through a situation will do there, whatever is chosen in the other situations.
    """
    moves = Moves(schemas, lambda name, seen: forms[name].move(seen) if name in forms else None)

    def branches(call: Call) -> Sequence[int]:
        return range(len(call.options.cells)) if call.name == table else moves(call)

    try:
        traced = trace(part.start, branches, _MOST_RUNS)
    except InputError:
        return None
    # For each node, whether it can be won, and the tables that are consulted from there on.
    won, consulted = [False, True], [frozenset[str](), frozenset[str]()]
    winning: dict[Situation, list[Cell]] = {}
    later, sees_enough = set[str](), True
    for kind, children, label, _ in traced.graph.nodes[WIN + 1 :]:
        call, tables = traced.call(label), frozenset[str]().union(*(consulted[at] for at in children))
        won.append((any if kind == "decide" else all)(won[at] for at in children))
        consulted.append(tables | {call.name} if kind == "decide" else tables)
        if kind == "decide" and call.name == table:
            later |= tables
            here = [cell for cell, at in zip(call.options.cells, children, strict=True) if won[at]]
            before = winning.setdefault(situation := moves.situation(call), here)
            if before != here:
                sees_enough, winning[situation] = False, [cell for cell in before if cell in here]
    if traced.repeats or table in later or not all(winning.values()) or (later and not sees_enough):
        return None
    return Form(
        [Paragraph(derived_rule(table, bool(later), all(len(each) == 1 for each in winning.values())))],
        0,
        lambda situation: next(iter(winning.get(situation, ())), None),
        lambda situation: winning_moves(list(map(shown, winning[situation]))),
        derived=True,
    )
