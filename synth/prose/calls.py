"""A game told by the calls that its rules make: who picks what, who sees what, and from which options."""

from collections.abc import Mapping, Sequence

from synth.formats.document import Document, Items, Paragraph, listed
from synth.kernel.calls import Offers, Options
from synth.kernel.cells import Cell, cell_order, decode
from synth.prose.forms import shown

_PARTIAL = (
    "This account is partial: the whole game was not explored, so it has only the picks and moves that "
    "arise under the strategy below."
)


def calls_in_words(calls: Offers, seen: Mapping[str, Sequence[str]], whole: bool) -> Document:
    """`seen` has each table's columns. The calls are `whole` if they are those of every possible play."""
    picks: dict[tuple[str, str], list[str]] = {}
    moves = {}
    for (kind, name), offers in calls.items():
        pooled, narrower = _pooled(offers)
        if kind != "decide":
            offer = _choice(pooled) + ", though not all are open in every play" * bool(narrower)
            picks.setdefault((picker(kind), offer), []).append(name)
        elif narrower:
            moves[name] = (
                f"from options that depend on that: in one situation, {_choice(narrower)}. "
                f"Over all situations, the move is {_choice(pooled)}"
            )
        else:
            moves[name] = _choice(pooled)
    lines = [f"{who} picks {listed(names)}: {offer}." for (who, offer), names in picks.items()]
    lines += [f"{name} sees {listed(seen[name])}, and chooses {moves[name]}." for name in sorted(moves)]
    luck = " or chance" * any(kind == "chance" for kind, _ in calls)
    opening = (
        f"The team agrees on a plan, and must win whatever the adversary{luck} picks. "
        "Each move may depend only on what is seen."
    )
    return [Paragraph(opening if whole else f"{opening} {_PARTIAL}"), Items(lines)]


def picker(kind: str) -> str:
    return "Chance" if kind == "chance" else "The adversary"


def _pooled(offers: Sequence[Options]) -> tuple[Sequence[Cell], Sequence[Cell]]:
    """Every option that was offered, and an offer that lacks some of them, if there is one."""
    pooled = {cell for offer in offers for cell in offer.cells}
    narrower = min((offer.cells for offer in offers if len(offer.cells) < len(pooled)), default=())
    return sorted(pooled, key=cell_order), narrower


def _choice(cells: Sequence[Cell]) -> str:
    numbers = sorted(value for value in map(decode, cells) if type(value) is int)
    if len(cells) > 6 and len(numbers) == len(cells) == numbers[-1] - numbers[0] + 1:
        return f"one of {len(cells):,} options, from {numbers[0]} to {numbers[-1]}"
    if len(cells) <= 6 or sum(map(len, cells)) <= 60:
        return listed([shown(cell) for cell in cells], "or")
    return f"one of {len(cells):,} options, such as {shown(cells[0])} or {shown(cells[-1])}"
