"""A formula for a move as a person reads it, and worked out for one situation."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from synth.families.formulas import Formula, Variable
from synth.formats.document import listed
from synth.kernel.cells import encode
from synth.kernel.tables import Situation
from synth.prose.forms import shown


def formula_in_words(formula: Formula) -> str:
    moves = formula.moves
    if not formula.terms:
        return shown(moves[formula.constant])
    text = _expression(formula, _named_terms(formula))
    if moves != tuple(map(str, range(len(moves)))):
        text += ", where " + listed([f"{at} means {shown(move)}" for at, move in enumerate(moves)])
    return text


def worked(formula: Formula, situation: Situation) -> str:
    values = [(variable.value(situation), weight) for variable, weight in formula.terms]
    figures = _expression(formula, ((f"({value})" if value < 0 else str(value), w) for value, w in values))
    return f"{figures} = {formula.moves.index(formula.move(situation))}"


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
