"""Finding a model's symmetries with BLISS. Untrusted: the checker verifies each one."""

from functools import cache
from typing import TypeAlias

from synth.kernel.model import Model
from synth.solvers.drawing import Drawing

# No spare conjugates are added past either: each costs clauses, and a pass over the model to verify.
MAX_SYMMETRIES, MOVED_BUDGET = 60, 6_000
# How many images of variables may be worked out in listing one generator's conjugates.
LISTING_BUDGET = 60_000
# igraph lists the image of every vertex under every generator, which can fill all memory.
MAX_VARIABLES = 100_000

# The image of each variable that moves.
Image: TypeAlias = dict[int, int]
# A generator, and then those by which it is conjugated in turn.
Word: TypeAlias = tuple[int, ...]


def generators(model: Model) -> list[list[list[int]]]:
    """Permutations of the variables that keep the model, each as a list of cycles.

    A few generators can span a group and break little of it. Only exchanges of near neighbours sort a
    solution fully, so these are sought among the conjugates, by their effect on the first group of variables.
    """
    basis = automorphisms(model)
    group = {at for at, name in enumerate(model.names) if name[0] == model.names[0][0]}
    heads = [{at: image[at] for at in image.keys() & group} or image for image in basis]
    _tighten(basis, heads)
    met, nearest, spare = set[object](), list[Word](), list[Word]()
    orbit = {at: {at} for head in heads for at in head}
    for start in sorted(range(len(basis)), key=lambda at: len(heads[at])):
        firsts, joins = set[int](), any(image not in orbit[at] for at, image in heads[start].items())
        for head, word in sorted(_conjugates(heads, start, met), key=lambda each: _reach(each[0])):
            # A generator that joins no orbits is mostly a product of smaller ones.
            if min(head) in firsts or (firsts and not joins):
                spare.append(word)
                continue
            nearest.append(word)
            firsts.add(min(head))
            for at, image in head.items():
                if image not in orbit[at]:
                    orbit |= dict.fromkeys(joined := orbit[at] | orbit[image], joined)

    @cache
    def whole(word: Word) -> Image:
        return _conjugate(whole(word[:-1]), basis[word[-1]]) if word[1:] else basis[word[0]]

    words = nearest[: max(MAX_SYMMETRIES, 2 * len(basis))]
    moved = sum(len(basis[word[0]]) for word in words)
    for word in sorted(spare, key=len):
        if len(words) >= MAX_SYMMETRIES or (moved := moved + len(basis[word[0]])) > MOVED_BUDGET:
            break
        words.append(word)
    return [_cycles(whole(word)) for word in words]


def _tighten(basis: list[Image], heads: list[Image]) -> None:
    """Conjugates each generator while that brings it nearer. A large group has too many to list them all."""
    changed = True
    while changed:
        changed = False
        for at, head in enumerate(heads):
            first = min(head)
            for whole, by in zip(basis, heads, strict=True):
                if (first in by or head[first] in by) and _reach(copy := _conjugate(head, by)) < _reach(head):
                    basis[at], heads[at], changed = _conjugate(basis[at], whole), copy, True
                    break


def _conjugates(heads: list[Image], start: int, met: set[object]) -> list[tuple[Image, Word]]:
    """Those of one generator that are not yet `met`, or past the budget the generator alone."""
    found, budget = list[tuple[Image, Word]](), LISTING_BUDGET

    def note(head: Image, word: Word) -> None:
        if (key := frozenset(head.items())) not in met:
            met.add(key)
            found.append((head, word))

    note(heads[start], (start,))
    for head, word in found:
        if (budget := budget - len(head) * len(heads)) < 0:
            # The nearest of a partial list are seldom neighbours, and would crowd out those that are.
            met -= {frozenset(each.items()) for each, _ in found[1:]}
            return found[:1]
        for at, by in enumerate(heads):
            note(_conjugate(head, by), (*word, at))
    return found


def _reach(image: Image) -> int:
    first = min(image)
    return image[first] - first


def _conjugate(image: Image, by: Image) -> Image:
    return {by.get(source, source): by.get(target, target) for source, target in image.items()}


def automorphisms(model: Model) -> list[Image]:
    """Generators. Variables and constraints are vertices, and a constraint has one for each weight."""
    if len(model.highs) > MAX_VARIABLES:
        return []
    first = model.names[0][0] if model.names else None
    kinds = [(high, name[0] == first, None) for high, name in zip(model.highs, model.names, strict=True)]
    drawing = Drawing([*kinds], directed=False)
    for terms, bound in dict.fromkeys(model.constraints):
        by_weight: dict[int, list[int]] = {}
        for variable, weight in terms:
            by_weight.setdefault(weight, []).append(variable)
        hub: list[int] = []
        for weight in sorted(by_weight):
            vertex = drawing.vertex((weight, None if hub else bound), *by_weight[weight], *hub)
            hub = hub or [vertex]
    images = (
        {at: image[at] for at in range(len(kinds)) if image[at] != at} for image in drawing.generators()
    )
    return [image for image in images if image]


def _cycles(image: Image) -> list[list[int]]:
    cycles, left = [], dict(image)
    for start in sorted(image):
        cycle, variable = [], start
        while variable in left:
            cycle.append(variable)
            variable = left.pop(variable)
        if cycle:
            cycles.append(cycle)
    return cycles
