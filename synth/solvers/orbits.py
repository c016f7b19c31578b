"""Orbit folding: the solutions of a model that a group of permutations of its variables leaves unchanged.

The variables of each orbit become one. The permutations need not be symmetries of the model, since every
solution of the folded model unfolds to one of the original. That there is none proves nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from synth.kernel.model import Model

# Each point's image.
Permutation: TypeAlias = Sequence[int]


class Folded(NamedTuple):
    """`orbit_of` gives, for each variable of the original, its variable in `model`."""

    model: Model
    orbit_of: list[int]

    def unfold(self, values: Sequence[int]) -> list[int]:
        return [values[orbit] for orbit in self.orbit_of]


def orbits(size: int, generators: Sequence[Permutation]) -> list[list[int]]:
    """Each starts with its least point. The orbits of one permutation are its cycles, in their order."""
    found, met = [], [False] * size
    for start in range(size):
        if not met[start]:
            met[start] = True
            found.append(orbit := [start])
            for point in orbit:
                for images in generators:
                    if not met[image := images[point]]:
                        met[image] = True
                        orbit.append(image)
    return found


def fold(model: Model, generators: Sequence[Permutation]) -> Folded:
    """An orbit has the name of its first variable. Constraints that become equal are kept once."""
    folded, orbit_of = Model(), [0] * len(model.highs)
    for number, orbit in enumerate(orbits(len(orbit_of), generators)):
        folded.names.append(model.names[orbit[0]])
        folded.highs.append(min([model.highs[variable] for variable in orbit]))
        for variable in orbit:
            orbit_of[variable] = number
    demands, met = set(model.demands), set[object]()
    for at, (terms, bound) in enumerate(model.constraints):
        weights: dict[int, int] = {}
        for variable, weight in terms:
            weights[orbit_of[variable]] = weights.get(orbit_of[variable], 0) + weight
        if bound == -1 and max(weights.values(), default=0) < 0:
            # A clause stays one, however often it names an orbit.
            weights = dict.fromkeys(weights, -1)
        if (key := (frozenset(weights.items()), bound)) not in met:
            met.add(key)
            folded.limit(weights, bound, demand=at in demands)
    return Folded(folded, orbit_of)
