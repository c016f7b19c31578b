"""A table that follows from the others: a last guess, or the move of a player who sees all that matters.

If no play consults a table twice, its moves cannot change which of its situations arise. So any move that
wins every play through a situation will do there, whatever is chosen in the other situations.
"""

from collections.abc import Mapping, Sequence

from synth.formats.document import Paragraph
from synth.frontend.traces import Moves, trace
from synth.kernel.calls import Call
from synth.kernel.cells import Cell
from synth.kernel.errors import InputError
from synth.kernel.game import Part
from synth.kernel.games.rules.graph import WIN
from synth.kernel.tables import Schema, Situation
from synth.prose.checks import derived_rule, winning_moves
from synth.prose.forms import Form, shown

_MOST_RUNS = 100_000


def derived(part: Part, schemas: Mapping[str, Schema], forms: Mapping[str, Form], table: str) -> Form | None:
    """Tries every move of one table, while the others follow their forms."""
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
