"""A table that treats values alike, as one rule for each orbit, and how to bring what is seen to its rule."""

from collections.abc import Sequence

from synth.families.renamings import Names, Rules
from synth.formats.document import Document, Paragraph, listed
from synth.kernel.tables import Schema, Situation
from synth.prose.forms import Form, shown, side_by_side

_UP_TO = {"any": "any swaps", "even": "an even number of swaps", "shift": "a shift"}
_FEW = 4
_SWAPS = (
    "A swap exchanges two values wherever they stand in the places named. Make swaps until what is seen "
    "matches a rule. If the move is one of those places, undo the swaps on the rule's move, last first."
)
_NOTES = {
    "any": (_SWAPS,),
    "even": (_SWAPS, "A swap of two values that are not seen counts too, and so can make the number even."),
    "shift": (
        "A shift moves every value in the places named on by the same number of steps, in the order listed, "
        "where the first follows the last. Shift until what is seen matches a rule. If the move is one of "
        "those places, shift the rule's move back as far.",
    ),
}


def by_renaming(schema: Schema, rules: Rules) -> Form:
    (kind, values, places), names = rules.group, schema.header[:-1]

    def row(cells: Sequence[str]) -> str:
        return f"({', '.join(cells)})" if len(cells) > 1 else cells[0]

    def working(situation: Situation) -> str:
        (*seen, move), renamed = rules.ways[situation]
        if renamed == values:
            return ""
        steps = "swapping " + ", then ".join(_swaps(values, renamed))
        steps = f"a shift of {renamed.index(values[0])}" if kind == "shift" else steps
        back = f", which undone is {shown(str(rules.move(situation)))}" * (len(names) in places)
        return f"{steps} gives {row([*map(shown, seen)])}, and its rule gives {shown(move)}{back}"

    where = listed([(*names, "the move")[at] for at in places])
    text = f"up to {_UP_TO[kind]} of {listed([*map(shown, values)])} in {where}, "
    lines = [[*map(shown, rule)] for rule in rules.rows]
    if len(lines) <= _FEW:
        said = "; ".join(f"{row(seen)} gives {move}" for *seen, move in lines)
        lead = f"the rules for {row(names)} are" if len(lines) > 1 else f"the one rule for {row(names)} is"
        blocks: Document = [Paragraph(f"{text}{lead}: {said}.")]
    else:
        blocks = [Paragraph(f"{text}the rules are these."), side_by_side([*names, "move"], lines)]
    return Form(blocks, len(lines), rules.move, working, notes=_NOTES[kind])


def _swaps(values: Names, renamed: Names) -> list[str]:
    """Those that take each of `renamed` back to its value, in turn."""
    now, swaps = list(renamed), []
    for at, value in enumerate(values):
        if (other := now[at]) != value:
            now = [{value: other, other: value}.get(each, each) for each in now]
            swaps.append(f"{shown(other)} with {shown(value)}")
    return swaps
