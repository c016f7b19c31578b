"""The shortest way found to state any table: a sequence, a formula, a few rules, exceptions or a grid."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from synth.families.decision_lists import decision_list
from synth.families.formulas import Formula, Variable, decoded, fit
from synth.families.renamings import fewest_rules
from synth.formats.document import Document, Grid, Items, Paragraph, listed
from synth.kernel.cells import Cell, encode, order
from synth.kernel.literals import cell_order
from synth.kernel.tables import Schema, Situation, Table
from synth.prose.forms import Form, shown, side_by_side
from synth.prose.renaming import by_renaming

_MOST_EXCEPTIONS, _LONGEST_SEQUENCE = 40, 200
_FROM_ZERO = "Items count from 0, so {0}[0] is the first item of {0}."
_Rows = Mapping[Situation, Cell]


def stated(
    table: Table, ignored: Collection[str] = (), sequence: Callable[[], Sequence[Cell]] = tuple
) -> Form:
    """`table` has just the rows that arise. Any other situation gets whatever move is shortest to state.

    `sequence` gives the table's moves, if every play makes them in one order.
    """
    name, names = table.schema.name, table.schema.header[:-1]
    kept = _looked_at(table, ignored)
    rows = {tuple(situation[at] for at in kept): move for situation, move in table.rows.items()}
    schema = Schema(name, tuple(table.schema.seen[at] for at in kept), table.schema.move)
    rows = dict(sorted(rows.items(), key=lambda row: _order(row[0])))
    if 1 < len(rows) <= _LONGEST_SEQUENCE and item_column(rows) is None and (moves := sequence()):
        return replace(_in_order(schema, rows, moves), move=table.rows.get)
    form = _shortest(schema, rows)
    if form.rules > 2 and (rules := fewest_rules(rows)) and 2 * len(rules.rows) <= form.rules:
        form = by_renaming(schema, rules)
    opening, *rest = form.blocks
    assert isinstance(opening, Paragraph)
    unseen = [column for at, column in enumerate(names) if at not in kept]
    lead = f"{name}, without looking at {listed(unseen, 'or')}" if unseen and kept else name
    return replace(
        form,
        blocks=[Paragraph(f"{lead}: {opening.text}"), *rest],
        move=lambda situation: form.move(tuple(situation[at] for at in kept)),
        working=lambda situation: form.working(tuple(situation[at] for at in kept)),
    )


def length(form: Form) -> float:
    """Roughly how many lines it fills."""
    lines = 0.0
    for block in form.blocks:
        if isinstance(block, Grid):
            wide = sum(max(map(len, column)) + 2 for column in zip(block.header, *block.rows, strict=True))
            lines += (len(block.rows) + 1) * max(1, wide / 90)
        else:
            lines += sum(1 + len(item) // 90 for item in block.items) if isinstance(block, Items) else 1
    return lines


def _looked_at(table: Table, ignored: Collection[str]) -> list[int]:
    names = table.schema.header[:-1]
    kept = list(range(len(names)))
    for column in sorted(kept, key=lambda at: (names[at] not in ignored, -len({s[at] for s in table.rows}))):
        others = [at for at in kept if at != column]
        moves: dict[Situation, Cell] = {}
        if all(moves.setdefault(tuple(s[at] for at in others), m) == m for s, m in table.rows.items()):
            kept = others
    return kept


def _in_order(schema: Schema, rows: _Rows, moves: Sequence[Cell]) -> Form:
    text = f"{schema.name}: always these {len(moves):,} moves in order"
    if len(schema.seen) == 1 and [*rows.values()] == [*moves]:
        (first,), *_, (last,) = rows
        text += f", as {schema.seen[0].name} goes from {shown(first)} to {shown(last)}"
    return Form([Paragraph(f"{text}: {'; '.join(map(shown, moves))}.")], 1, rows.get)


def _shortest(schema: Schema, rows: _Rows) -> Form:
    if not rows:
        return Form([Paragraph("never has to move.")], 0, rows.get)
    if not schema.seen:
        return Form([Paragraph(f"always {shown(rows[()])}.")], 1, rows.get)
    if formula := fit(schema, rows):
        return _by_formula(formula, rows)
    names = schema.header[:-1]
    if (at := item_column(rows)) is None:
        lines = [[*map(shown, situation), shown(move)] for situation, move in rows.items()]
        blocks: Document = [Paragraph("look up what is seen."), side_by_side([*names, "move"], lines)]
        plain = Form(blocks, len(rows), rows.get)
        grid = min([*_two_way(names, rows), plain, *_by_move(names, rows)], key=length)
    else:
        grid = _grouped(names, rows, at)
    # A grid is read at a glance, so a list must be clearly shorter.
    return next((form for form in _with_exceptions(names, rows) if 1.5 * length(form) < length(grid)), grid)


def _by_formula(formula: Formula, rows: _Rows) -> Form:
    def worked(situation: Situation) -> str:
        values = [(variable.value(situation), weight) for variable, weight in formula.terms]
        figures = _expression(formula, ((f"({n})" if n < 0 else str(n), weight) for n, weight in values))
        return f"{figures} = {formula.moves.index(formula.move(situation))}"

    moves, variables = formula.moves, [variable for variable, _ in formula.terms]
    text = _expression(formula, _named_terms(formula)) if variables else shown(moves[formula.constant])
    if variables and moves != tuple(map(str, range(len(moves)))):
        text += ", where " + listed([f"{at} means {shown(move)}" for at, move in enumerate(moves)])
    items = [(each, each.item) for each in variables if each.item is not None]
    notes = [_FROM_ZERO.format(each.column) for each, _ in items[:1]]
    values = ((decoded(situation[each.at]), item) for each, item in items for situation in rows)
    if any(not isinstance(value, tuple | str) or item >= len(value) for value, item in values):
        notes.append("An item that is missing counts as 0.")
    notes += ["A claim in brackets is 1 if true, and else 0."] * any(each.equals for each in variables)
    notes += ["xor is addition in binary without carrying, and comes after *."] * formula.exclusive
    return Form([Paragraph(f"{text}.")], 1, formula.move, worked, notes=tuple(notes))


def _with_exceptions(names: Sequence[str], rows: _Rows) -> Iterator[Form]:
    slots: list[tuple[int, int | None]] = [(at, None) for at in range(len(names))]
    for at in range(len(names)):
        sizes = {len(_items(situation[at])) for situation in rows}
        slots += [(at, item) for item in range(min(sizes))] * (len(sizes) == 1)

    def features(situation: Situation) -> list[Cell | None]:
        items = [dict(enumerate(_items(cell))) for cell in situation]
        return [situation[at] if item is None else items[at].get(item) for at, item in slots]

    [(default, _)] = Counter(rows.values()).most_common(1)
    examples = [(features(situation), move) for situation, move in rows.items()]
    if found := decision_list(examples, range(len(slots)), default, _MOST_EXCEPTIONS):
        labels = [names[at] + ("" if item is None else f"[{item}]") for at, item in slots]
        lines = [
            f"If {listed([f'{labels[slot]} is {shown(str(cell))}' for slot, cell in conditions.items()])}: "
            f"{shown(move)}."
            for conditions, move in found.rules
        ]
        asked = [slots[slot] for rule in found.rules for slot in rule.conditions]
        opening = f"{shown(default)}, unless a line below fits; the first that fits counts."
        yield Form(
            [Paragraph(opening), Items(lines)],
            len(lines) + 1,
            lambda situation: found.move(features(situation)),
            notes=tuple(_FROM_ZERO.format(names[at]) for at, item in asked if item is not None)[:1],
        )


def item_column(rows: _Rows) -> int | None:
    """The column that numbers the pieces of a move that is made item by item, as a weighing is by coins."""
    columns = [set(cells) for cells in zip(*rows, strict=True)]
    numbered = [at for at, cells in enumerate(columns) if all(map(str.isdecimal, cells))]
    if len(columns) < 2 or not numbered:
        return None
    at = max(numbered, key=lambda at: len(columns[at]))
    return at if len(set(rows.values())) < min(len(columns[at]), 4) else None


def _grouped(names: Sequence[str], rows: _Rows, at: int) -> Form:
    moves = sorted(set(rows.values()), key=cell_order)
    default = moves.pop(0) if len(moves) == 2 else None
    groups: dict[Situation, dict[Cell, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for situation, move in rows.items():
        if move != default:
            groups[_without(situation, at)][move].append(situation[at])
    lines = [
        [*map(shown, known), *(" ".join(groups[known].get(move, "-")) for move in moves)]
        for known in sorted(groups, key=_order)
    ]
    others = _without(names, at)
    opening = f"find the row for {listed(others)}, and make the move whose column lists this {names[at]}."
    opening += "" if default is None else f" If it is not listed, the move is {shown(default)}."
    grid = side_by_side([*others, *(f"{names[at]} for move {shown(move)}" for move in moves)], lines)
    return Form([Paragraph(opening), grid], len(lines), lambda situation: rows.get(situation, default))


def _two_way(names: Sequence[str], rows: _Rows) -> Iterator[Form]:
    cells = rows
    if len(names) == 1 and all(len(_items(cell)) == 2 for (cell,) in rows):
        cells = {_items(cell): move for (cell,), move in rows.items()}
        names = [f"the {place} item of {names[0]}" for place in ("first", "second")]
    for at in range(len(names)) if len(names) > 1 else ():
        across = sorted({situation[at] for situation in cells}, key=cell_order)
        down = sorted({_without(situation, at) for situation in cells}, key=_order)
        if len(across) * len(down) <= 2 * len(cells):
            moves = {(_without(each, at), each[at]): shown(move) for each, move in cells.items()}
            lines = [
                [", ".join(map(shown, row)), *(moves.get((row, x), "-") for x in across)] for row in down
            ]
            opening = f"look up {listed(_without(names, at))} down the side, and {names[at]} along the top."
            opening += " A dash marks what never arises." * (len(across) * len(down) > len(cells))
            yield Form([Paragraph(opening), Grid(["", *map(shown, across)], lines)], len(rows), rows.get)


def _by_move(names: Sequence[str], rows: _Rows) -> Iterator[Form]:
    [(default, count)] = Counter(rows.values()).most_common(1)
    if 3 * count < len(rows):
        return
    groups: dict[Cell, list[str]] = {}
    for situation, move in rows.items():
        if move != default:
            cells = ", ".join(map(shown, situation))
            groups.setdefault(move, []).append(cells if len(names) == 1 else f"({cells})")
    lines = [f"{shown(move)} for {'; '.join(groups[move])}" for move in sorted(groups, key=cell_order)]
    opening = f"{shown(default)}, except for these values of {listed(names)}."
    yield Form([Paragraph(opening), Items(lines)], 1 + len(rows) - count, lambda s: rows.get(s, default))


def _without(cells: Sequence[str], at: int) -> Situation:
    return *cells[:at], *cells[at + 1 :]


def _items(cell: Cell) -> tuple[Cell, ...]:
    value = decoded(cell)
    return tuple(map(encode, value)) if isinstance(value, tuple) else ()


def _order(situation: Situation) -> list[object]:
    values = map(decoded, situation)
    return [(len(value) if isinstance(value, str | tuple) else 0, order(value)) for value in values]


def _expression(formula: Formula, terms: Iterable[tuple[str, int]]) -> str:
    size, text = len(formula.moves), str(formula.constant or "")
    for name, weight in terms:
        minus = not formula.exclusive and weight > size / 2
        weight = size - weight if minus else weight
        sign = " xor " if formula.exclusive else " - " if minus else " + "
        text += (sign if text else "-" * minus) + (name if weight == 1 else f"{weight} * {name}")
    if formula.exclusive and all(variable.equals for variable, _ in formula.terms):
        return text
    if re.fullmatch(r"\([^()]*\)", text):
        text = text[1:-1]
    return f"({text}) mod {size}" if " " in text or "-" in text else f"{text} mod {size}"


def _named_terms(formula: Formula) -> Iterator[tuple[str, int]]:
    """A run of items with one weight is named by its ends."""
    for (_, equals, weight), terms in groupby(formula.terms, lambda t: (t[0].at, t[0].equals, t[1])):
        run = [variable for variable, _ in terms]
        if formula.exclusive or len(run) < 3 or equals or [each.item for each in run] != [*range(len(run))]:
            yield from ((_name(variable), weight) for variable in run)
        else:
            yield f"({_name(run[0])} + ... + {_name(run[-1])})", weight


def _name(variable: Variable) -> str:
    name = variable.column if variable.item is None else f"{variable.column}[{variable.item}]"
    return name if variable.equals is None else f"[{name} is {shown(encode(variable.equals))}]"
