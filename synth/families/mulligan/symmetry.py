"""Symmetric search: only strategies that stay the same when Red and Black swap and the deck is permuted.

It can find a strategy, and its failure proves nothing.
"""

import random
from typing import TypeAlias

from synth.families.mulligan.graphs import ColouredGraph
from synth.kernel.games.mulligan.reductions import ReducedDeck
from synth.kernel.games.mulligan.setting import OTHER_COLOUR
from synth.kernel.model import Model, Name
from synth.solvers.orbits import Permutation, orbits

# A few random elements generate most groups.
GENERATORS, SAMPLES = 6, 200
# For each (kind, label) in a reduced deck, the label that it turns into.
Symmetry: TypeAlias = dict[tuple[str, str], str]


def promising_symmetries(deck: ReducedDeck) -> list[Symmetry]:
    """One symmetry of each cycle shape that can go with a swap of colours; those that fold most first."""
    things, generators = _automorphisms(deck)
    lone = [things.index(("listener", each.label)) for each in deck.listeners if len(each.cases) == 1]
    chance, element = random.Random(0), list(range(len(things)))
    by_shape: dict[tuple[int, ...], list[int]] = {}
    for _ in range(SAMPLES if generators else 0):
        for generator in chance.choices(generators, k=chance.randint(1, 3)):
            element = [generator[image] for image in element]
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


def _automorphisms(deck: ReducedDeck) -> tuple[list[tuple[str, str]], list[list[int]]]:
    traits: dict[tuple[str, str], object] = {}
    edges = []
    for listener in deck.listeners:
        traits["listener", listener.label] = len(listener.cases), listener.mulligans
    for picks in deck.pick_groups:
        traits["pick", picks.label] = len(picks.cards)
        edges += [(("pick", picks.label), ("listener", listener.label)) for listener in picks.listeners]
    kept_picks = {card: picks for picks in deck.pick_groups for card in picks.cards}
    for group in deck.bob_groups:
        traits["bob", group.label] = len(group.cards), group.own and group.own[0].cost
        for case in group.shared:
            traits["case", case.name] = case.cost
            edges.append((("bob", group.label), ("case", case.name)))
        # Tying Bob's cards to the same cards as picks keeps the two sides moving together.
        twins = dict.fromkeys(kept_picks[card].label for card in group.cards if card in kept_picks)
        edges += [(("bob", group.label), ("pick", label)) for label in twins]
    index = {thing: at for at, thing in enumerate(traits)}
    edges_by_index = [(index[one], index[other]) for one, other in edges]
    graph, chance = (
        ColouredGraph([(kind, trait) for (kind, _), trait in traits.items()], edges_by_index),
        random.Random(0),
    )
    return list(traits), list(filter(None, (graph.isomorphism(graph, chance) for _ in range(GENERATORS))))
