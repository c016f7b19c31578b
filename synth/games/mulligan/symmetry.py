"""Symmetric search: only strategies that a symmetry of the deck leaves unchanged. Failure proves nothing."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from synth.core.model import Linear, Model, Name, total
from synth.games.mulligan.reductions import Reduced
from synth.games.mulligan.setting import OTHER_COLOUR, swap_colours

SAMPLES = 200


class Symmetry(NamedTuple):
    """`images` maps each (kind, label) in a reduced deck to a label. `swap` exchanges Red and Black too."""

    images: dict[tuple[str, str], str]
    swap: bool

    def rename(self, name: Name) -> Name:
        variable, first, bob, *rest = map(str, name)
        bob = swap_colours(bob) if self.swap else bob
        if variable == "send":
            return variable, self.images["bob", first], bob, self.images["pick", rest[0]]
        listener = self.images["listener", first]
        if variable in OTHER_COLOUR:
            return OTHER_COLOUR[variable] if self.swap else variable, listener, bob, *name[3:]
        return (
            variable,
            listener,
            bob,
            rest[0],
            self.images["case" if variable == "guess" else "bob", rest[1]],
        )


def promising_symmetries(deck: Reduced) -> list[Symmetry]:
    """One symmetry of each cycle shape that moves every lone listener; those that fold most come first."""
    things, generators = _automorphisms(deck)
    lone = [things.index(("listener", each.label)) for each in deck.listeners if len(each.cases) == 1]
    chance, element = random.Random(0), list(range(len(things)))
    by_shape: dict[tuple[int, bool, tuple[int, ...]], list[int]] = {}
    for _ in range(SAMPLES if generators else 0):
        for generator in chance.choices(generators, k=chance.randint(1, 2 * len(generators))):
            element = [generator[image] for image in element]
        cycles = _cycles(element)
        lengths = {member: len(cycle) for cycle in cycles for member in cycle}
        if len(cycles) < len(things) and all(lengths[listener] > 1 for listener in lone):
            # An odd cycle with a swap would ask one first play to be both colours.
            swap = all(lengths[listener] % 2 == 0 for listener in lone)
            by_shape.setdefault((len(cycles), swap, tuple(sorted(map(len, cycles)))), element)
    return [
        Symmetry({thing: things[image][1] for thing, image in zip(things, element, strict=True)}, swap)
        for (_, swap, _), element in sorted(by_shape.items())
    ]


def fold(model: Model, symmetry: Symmetry) -> tuple[Model, list[int]]:
    """The model with one variable for each orbit, and each old variable's new index."""
    index = {name: variable for variable, name in enumerate(model.names)}
    folded, orbit_of = Model(), [0] * len(index)
    for orbit, cycle in enumerate(_cycles([index[symmetry.rename(name)] for name in model.names])):
        folded.integer(model.names[cycle[0]], model.highs[cycle[0]])
        for variable in cycle:
            orbit_of[variable] = orbit
    for terms, bound in model.constraints:
        folded.at_most(total(Linear({orbit_of[variable]: weight}) for variable, weight in terms), bound)
    folded.constraints = list(dict.fromkeys(folded.constraints))
    return folded, orbit_of


def _automorphisms(deck: Reduced) -> tuple[list[tuple[str, str]], list[list[int]]]:
    import igraph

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
    palette: dict[object, int] = {}
    colours = [palette.setdefault((kind, trait), len(palette)) for (kind, _), trait in traits.items()]
    graph = igraph.Graph(len(index), [(index[one], index[other]) for one, other in edges])
    return list(traits), graph.automorphism_group(color=colours)


def _cycles(permutation: Sequence[int]) -> list[list[int]]:
    cycles, met = [], set()
    for start in range(len(permutation)):
        if start not in met:
            cycle = [start]
            while permutation[cycle[-1]] != start:
                cycle.append(permutation[cycle[-1]])
            met.update(cycle)
            cycles.append(cycle)
    return cycles
