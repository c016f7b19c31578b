"""A small tree of counts of plays, as arithmetic on how many rows of a table make each move."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from math import gcd
from string import ascii_lowercase
from typing import NamedTuple

from synth.formats.document import Arithmetic, Block, Document, Paragraph, listed
from synth.kernel.checker import COUNT, Leaf, add_up, leaves
from synth.kernel.errors import counted
from synth.kernel.games.rules.horizon import VolumeFormulation
from synth.kernel.model import Model
from synth.prose.forms import shown

MAX_CASES, MAX_LINES = 4, 8


class _Unlike(Exception):
    """The rows that make one move are not all treated alike."""


class _Inequality(NamedTuple):
    weights: Mapping[str, int]
    bound: int

    def __str__(self) -> str:
        def side(sign: int) -> str:
            weights = {letter: sign * weight for letter, weight in self.weights.items() if sign * weight > 0}
            terms = [f"{weight if weight > 1 else ''}{letter}" for letter, weight in weights.items()]
            return " + ".join(terms + [f"{-sign * self.bound:,}"] * (sign * self.bound < 0)) or "0"

        return f"{side(1)} ≤ {side(-1)}"


def cases_in_words(formulation: VolumeFormulation, proof: str, left_out: str) -> Document | None:
    model = formulation.model
    alike: dict[tuple[object, object], list[int]] = {}
    for variable, (kind, table, *_, move) in enumerate(model.names):
        if kind != "move":
            return None
        alike.setdefault((table, move), []).append(variable)
    cases = list(islice(leaves(model, proof), MAX_CASES + 1))
    if len(alike) > MAX_LINES or len(cases) > MAX_CASES or any(leaf.kind != COUNT for leaf in cases):
        return None
    letters = dict(zip(ascii_lowercase, alike.values(), strict=False))
    meanings = [
        f"{letter} of the {counted(len(letters[letter]), 'row')} of {table} play {shown(str(move))}"
        for letter, (table, move) in zip(letters, alike, strict=True)
    ]
    opening = Paragraph(
        f"Take the first rows whose moves matter, and say that {listed(meanings)}. The rest of the game then "
        "falls into branches that share no row. In each, the plays that the adversary can force must not "
        f"outnumber those that its rows can win.{left_out} Each case below adds up to something false."
    )
    try:
        return [opening, *(block for leaf in cases for block in _case(formulation, letters, leaf))]
    except _Unlike:
        return None


def _case(formulation: VolumeFormulation, letters: Mapping[str, list[int]], leaf: Leaf) -> Iterator[Block]:
    model, size = formulation.model.copy(), len(formulation.model.constraints)
    model.constraints += leaf.assumptions

    def summed(multipliers: Mapping[int, int]) -> _Inequality:
        weights, bound = add_up(model, Counter(multipliers))
        if any(len({weights[variable] for variable in each}) > 1 for each in letters.values()):
            raise _Unlike
        return _Inequality({letter: weights[each[0]] for letter, each in letters.items()}, bound)

    cited: Counter[int] = Counter()
    for number, times in map(str.split, filter(str.strip, leaf.proof.splitlines())):
        cited[int(number) - 1] += int(times)
    one_move = {at: times for at, times in cited.items() if times and at < size and _is_one_row(model, at)}
    rows = []
    if common := gcd(*one_move.values()):
        moves = summed({at: times // common for at, times in one_move.items()})
        rows.append([f"{common:,} ×", str(moves), "each row makes one move"])
    for at in sorted(at for at in cited.keys() - one_move.keys() if cited[at]):
        why = "this case" if at >= size else "the rules demand it"
        if at in formulation.bounds:
            why = f"a branch can win only {counted(formulation.bounds[at][1].room, 'play')}"
        rows.append([f"{cited[at]:,} ×", str(summed({at: 1})), why])
    whole = summed(cited)
    if len(rows) > MAX_LINES or min(whole.weights.values(), default=0) < 0:
        raise _Unlike
    assumed = [str(summed({at: 1})) for at in range(size, len(model.constraints))]
    yield Paragraph(f"If {listed(assumed)}:" if assumed else "In every case:")
    yield Arithmetic([*rows, ["sum", str(whole), "which is false"]], figures=1)


def _is_one_row(model: Model, constraint: int) -> bool:
    return len({model.names[variable][:-1] for variable, _ in model.constraints[constraint].terms}) == 1
