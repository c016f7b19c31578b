"""A table that follows from the others: a last guess, or the move of a player who sees all that matters.

If no play consults a table twice, its moves cannot change which of its situations arise. So any move that
wins every play through a situation will do there, whatever is chosen in the other situations.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from synth.formats.document import Paragraph
from synth.kernel.calls import Call
from synth.kernel.cells import Cell
from synth.kernel.errors import InputError, TooLarge, abridge
from synth.kernel.game import Part
from synth.kernel.referee import Follower, team_won
from synth.kernel.tables import Schema, Situation
from synth.prose.forms import Form, shown

_MOST_RUNS = 100_000


class _Future(NamedTuple):
    won: bool
    tables: frozenset[str] = frozenset()


class _Lookahead(Follower[_Future]):
    """Tries every move of one table, while the others follow their forms."""

    judges = False

    def __init__(self, schemas: Mapping[str, Schema], forms: Mapping[str, Form], table: str) -> None:
        super().__init__(schemas, lambda name, seen: forms[name].move(seen) if name in forms else None)
        self.table, self.later = table, set[str]()
        self.winning: dict[Situation, list[Cell]] = {}
        self.sees_enough = True

    def branches(self, call: Call) -> Sequence[int]:
        if self.runs > _MOST_RUNS or self.table in self.later:
            raise TooLarge
        if call.kind == "decide" and call.name == self.table:
            return range(len(call.options.cells))
        return super().branches(call)

    def stopped(self) -> _Future:
        return _Future(False)

    def leaf(self, outcome: object) -> _Future:
        return _Future(team_won(outcome))

    def join(self, call: Call, results: list[_Future]) -> _Future:
        tables = frozenset[str]().union(*(result.tables for result in results))
        if call.kind != "decide":
            return _Future(all(result.won for result in results), tables)
        if call.name == self.table:
            self.later |= tables
            here = [cell for cell, result in zip(call.options.cells, results, strict=True) if result.won]
            before = self.winning.setdefault(situation := self.situation(call), here)
            if before != here:
                self.sees_enough = False
                self.winning[situation] = [cell for cell in before if cell in here]
        return _Future(any(result.won for result in results), tables | {call.name})


def derived(part: Part, schemas: Mapping[str, Schema], forms: Mapping[str, Form], table: str) -> Form | None:
    lookahead = _Lookahead(schemas, forms, table)
    try:
        lookahead.walk(part.start)
    except InputError:
        return None
    winning = lookahead.winning
    if (
        table in lookahead.later
        or not all(winning.values())
        or (lookahead.later and not lookahead.sees_enough)
    ):
        return None
    if lookahead.later:
        text = "make any move that wins. To find one, try each in turn, and play on by the other rules."
    else:
        unique = all(len(moves) == 1 for moves in winning.values())
        text = (
            "keep those choices of the adversary's that, under the other rules, would lead to just what is "
            "seen. "
            + ("Name the one answer still possible." if unique else "Make any move that wins against all.")
        )
    return Form(
        [Paragraph(f"{table}: {text}")],
        0,
        lambda situation: next(iter(winning.get(situation, ())), None),
        lambda situation: (
            f"the moves that win here are {abridge(map(shown, winning[situation]))}"
            if len(winning[situation]) > 1
            else "no other move would win"
        ),
        derived=True,
    )
