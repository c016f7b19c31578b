"""Any play, told call by call in the names that its rules give to things."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from synth.formats.document import listed
from synth.kernel.calls import Call
from synth.kernel.cells import Cell, encode
from synth.kernel.literals import cell_order, decode
from synth.kernel.referee import Play
from synth.kernel.tables import Situation, Table
from synth.prose.forms import shown

PICKERS = {"adversary": "The adversary", "chance": "Chance"}
_LISTED_ITEMS = 40


class Line(NamedTuple):
    """A sentence on the steps that lie between the line before it and `end`. There may be none."""

    end: int
    text: str


def call_by_call(play: Play) -> Iterator[Line]:
    at, histories = 0, dict[str, Cell]()
    while at < len(play):
        call, cell = play[at].call, play[at].cell
        if call.kind != "decide":
            yield Line(at := at + 1, f"{PICKERS[call.kind]} picks {call.name} = {shown(cell)}.")
            continue
        # What the rules work out, such as the result of a weighing, shows only in a history that grows.
        for name, seen in call.seen.items():
            if name in histories or seen in ("", "()"):
                if (news := _added(histories.get(name, seen), seen)) and news != [play[at - 1].cell]:
                    yield Line(at, f"That adds {listed([*map(shown, news)])} to {name}.")
                histories[name] = seen
        end = at + 1
        item = _item(call, play[end].call) if end < len(play) else None
        while item and end < len(play) and _item(play[end - 1].call, play[end].call) == item:
            end += 1
        facts = [f"{name} is {shown(seen)}" for name, seen in call.seen.items() if name != item]
        move = _by_item([(s.cell, s.call.seen[item]) for s in play[at:end]], item) if item else shown(cell)
        yield Line(at := end, f"Knowing {'that ' * bool(facts)}{listed(facts)}, {call.name} chooses {move}.")


def _added(before: Cell, after: Cell) -> list[Cell]:
    """What has been put at the end of a text or a tuple."""
    match decode(before), decode(after):
        case str(old), str(new) if new != old and new.startswith(old):
            return [encode(new[len(old) :])]
        case tuple(old), tuple(new) if new[: len(old)] == old:
            return [*map(encode, new[len(old) :])]
    return []


def _item(call: Call, following: Call) -> str | None:
    """The one column in which two calls of a table differ, unless it is a history that grows."""
    if (following.kind, following.name) != (call.kind, call.name):
        return None
    changed = [name for name, cell in call.seen.items() if following.seen.get(name, cell) != cell]
    if len(changed) != 1 or _added(call.seen[changed[0]], following.seen[changed[0]]):
        return None
    return changed[0]


def whole_move(table: Table, at: int, situation: Situation) -> str:
    """The moves for every item in the column `at`, with all else as in the situation, if those are few."""
    name, items = table.schema.header[at], table.schema.seen[at].cells
    if len(items) > _LISTED_ITEMS:
        return ""
    moves = ((table.move((*situation[:at], item, *situation[at + 1 :])), item) for item in items)
    return _by_item([(move, item) for move, item in moves if move is not None], name)


def _by_item(pairs: list[tuple[Cell, Cell]], column: str) -> str:
    """Items that come in order are gathered by their moves. Any other order may matter, and so is kept."""
    if (ordered := sorted(pairs, key=lambda pair: cell_order(pair[1]))) in (pairs, pairs[::-1]):
        pairs = sorted(ordered, key=lambda pair: pair[0])
    return "; ".join(
        f"{shown(move)} for {column} {', '.join(shown(item) for _, item in alike)}"
        for move, alike in groupby(pairs, key=lambda pair: pair[0])
    )
