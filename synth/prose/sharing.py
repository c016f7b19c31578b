"""Players who follow one rule, each reading columns of their own, as around a circle."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice, permutations

from synth.formats.document import Paragraph, listed
from synth.kernel.cells import Cell
from synth.kernel.goal import Ignored
from synth.kernel.tables import Situation, Strategy, Table
from synth.prose.forms import Form
from synth.prose.listing import stated

_MOST_ORDERS = 120


def shared(tables: Strategy, forms: Mapping[str, Form], ignore: Ignored) -> dict[str, Form]:
    """The same forms, but with one for any tables that follow one rule, each with its own columns."""
    teams: list[tuple[Table, dict[str, Sequence[int]]]] = []
    for name in (name for name, form in forms.items() if form.rules > 1):
        table = tables[name]
        for leader, orders in teams:
            if order := _agreeing(leader, table):
                leader.rows.update({_reordered(seen, order): move for seen, move in table.rows.items()})
                orders[name] = order
                break
        else:
            teams.append((Table(table.schema, dict(table.rows)), {}))
    found = dict(forms)
    for leader, orders in (team for team in teams if team[1]):
        name, names = leader.schema.name, leader.schema.header[:-1]
        form = stated(leader, [column for owner, column in ignore if owner == name])
        if form.rules >= sum(forms[each].rules for each in (name, *orders)):
            continue
        own = {each: _reordered(tables[each].schema.header, order) for each, order in orders.items()}
        text = f"{listed([*own])} follow{'s' * (len(own) == 1)} the same rule as {name}"
        if others := [f"{each} reads {listed(seen)}" for each, seen in own.items() if seen != names]:
            text += f". In place of {listed(names)}, {'; '.join(others)}"
        found[name] = replace(form, blocks=[*form.blocks, Paragraph(f"{text}.")])
        found |= {each: _following(form, order) for each, order in orders.items()}
    return found


def _agreeing(leader: Table, table: Table) -> Sequence[int]:
    """An order of the table's columns in which it shares many rows with the leader, and breaks none."""
    if len(table.schema.seen) == len(leader.schema.seen):
        for order in islice(permutations(range(len(table.schema.seen))), _MOST_ORDERS):
            rows = ((leader.rows.get(_reordered(seen, order)), move) for seen, move in table.rows.items())
            met = 0
            for theirs, move in rows:
                if theirs not in (None, move):
                    break
                met += theirs == move
            else:
                if 2 * met >= min(len(table.rows), len(leader.rows)):
                    return order
    return ()


def _following(form: Form, order: Sequence[int]) -> Form:
    def move(situation: Situation) -> Cell | None:
        return form.move(_reordered(situation, order))

    return Form([], 0, move, lambda situation: form.working(_reordered(situation, order)))


def _reordered(cells: Sequence[str], order: Sequence[int]) -> Situation:
    return tuple([cells[at] for at in order])
