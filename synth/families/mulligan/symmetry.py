"""Symmetric search: only strategies that stay the same when Red and Black swap and the deck is permuted.

It can find a strategy, and its failure proves nothing.
"""

from collections.abc import Hashable
from typing import TypeAlias

from synth.kernel.games.mulligan.reductions import ReducedDeck
from synth.kernel.games.mulligan.setting import OTHER_COLOUR, Card
from synth.kernel.model import Model, Name
from synth.solvers.drawing import Drawing
from synth.solvers.orbits import Permutation, orbits

SAMPLES = 200
# For each (kind, label) in a reduced deck, the label that it turns into.
Symmetry: TypeAlias = dict[tuple[str, str], str]


def promising_symmetries(deck: ReducedDeck) -> list[Symmetry]:
    """One symmetry of each cycle shape that can go with a swap of colours; those that fold most first."""
    things, drawing = _drawing(deck)
    lone = [things.index(("listener", each.label)) for each in deck.listeners if len(each.cases) == 1]
    by_shape: dict[tuple[int, ...], Permutation] = {}
    for element in drawing.random_automorphisms(SAMPLES):
        cycles = orbits(len(element), [element])
        lengths = {member: len(cycle) for cycle in cycles for member in cycle}
        # An odd cycle would ask one first play to be both colours.
        if all(lengths[listener] % 2 == 0 for listener in lone):
            by_shape.setdefault((len(cycles), *sorted(map(len, cycles))), element)
    return [
        {thing: things[image][1] for thing, image in zip(things, element, strict=True)}
        for _, element in sorted(by_shape.items())
    ]


def on_variables(model: Model, symmetry: Symmetry) -> Permutation:
    index = {name: variable for variable, name in enumerate(model.names)}
    return [index[_mirrored(name, symmetry)] for name in model.names]


def _mirrored(name: Name, images: Symmetry) -> Name:
    variable, first, bob, *rest = map(str, name)
    bob = "".join([OTHER_COLOUR[play] for play in bob])
    if variable == "send":
        return variable, images["bob", first], bob, images["pick", rest[0]]
    if variable in OTHER_COLOUR:
        return OTHER_COLOUR[variable], images["listener", first], bob, *name[3:]
    guessed = images["case" if variable == "guess" else "bob", rest[1]]
    return variable, images["listener", first], bob, rest[0], guessed


def _drawing(deck: ReducedDeck) -> tuple[list[tuple[str, str]], Drawing]:
    drawing, things = Drawing(), dict[tuple[str, str], int]()

    def draw(kind: str, label: str, trait: Hashable, *heads: int) -> int:
        if (kind, label) not in things:
            things[kind, label] = drawing.vertex((kind, trait), *heads)
        return things[kind, label]

    kept_picks: dict[Card, int] = {}
    for picks in deck.pick_groups:
        told = [draw("listener", it.label, (len(it.cases), it.mulligans)) for it in picks.listeners]
        kept_picks |= dict.fromkeys(picks.cards, draw("pick", picks.label, len(picks.cards), *told))
    for group in deck.bob_groups:
        cases = [draw("case", case.name, case.cost) for case in group.shared]
        # Tying Bob's cards to the same cards as picks keeps the two sides moving together.
        twins = {kept_picks[card] for card in group.cards if card in kept_picks}
        draw("bob", group.label, (len(group.cards), group.own and group.own[0].cost), *cases, *twins)
    return list(things), drawing
