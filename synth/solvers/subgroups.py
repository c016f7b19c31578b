"""Solutions fixed by a cyclic group of the model's symmetries, as in the Kramer–Mesner method for designs.

The variables of each orbit become one. Most groups fix no solution, so many are tried, each briefly.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from math import inf, lcm
from random import Random
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from synth.kernel.model import Model
from synth.solvers import cadical, weighting
from synth.solvers.automorphisms import Image, automorphisms
from synth.solvers.engine import Answer, GaveUp, Query, Refuted, Solved
from synth.solvers.orbits import fold

# Bounds on the work of a group's first try.
STEPS, CONFLICTS = 2_000, 300
# The elements drawn before the first try, and before each later one.
FIRST_DRAWS, DRAWS = 200, 20
SAMPLE = 200
PRIMES = [n for n in range(2, 64) if all(n % factor for factor in range(2, n))]

Array: TypeAlias = NDArray[np.int64]
# Counts that conjugate groups share.
Kind: TypeAlias = tuple[int, ...]


@dataclass
class _Group:
    """`image` generates it. `fewest` is how near local search has come, in broken clauses."""

    image: Array
    size: float
    tries: int = 0
    fewest: int = 15

    @property
    def cost(self) -> float:
        return self.size * (self.tries**2 * (1 + self.fewest) / 12 or 1)


def solve(model: Model, query: Query) -> Answer:
    """Large groups leave small models. Groups of prime order are few, and every other group holds one."""
    if not (symmetries := automorphisms(model)):
        return GaveUp("there is no symmetry")
    random, matrix = Random(query.seed), _Matrix(model)
    searches = [
        _search(matrix, _elements(symmetries, len(model.highs), orders, random), random)
        for orders in (range(64, 1, -1), PRIMES)
    ]
    spent = dict.fromkeys(searches, 0.0)
    while spent:
        search = min(spent, key=spent.__getitem__)
        match next(search, None):
            case Solved() as answer:
                return answer
            case None:
                del spent[search]
            case work:
                spent[search] += work
    return GaveUp("no symmetry that was tried fixes a solution")


def _search(matrix: "_Matrix", elements: Iterator[Array], random: Random) -> Iterator[Solved | float]:
    """Tries the cheapest group, again and again. Yields a solution, or roughly the work of each try."""
    groups: dict[Kind, _Group] = {}
    refuted: set[Kind] = set()
    sifted: Counter[Kind] = Counter()
    while True:
        # A group whose turn is far off is not worth sifting. It will be drawn again.
        horizon = 1.5 * min((group.cost for group in groups.values()), default=inf)
        for image in islice(elements, DRAWS if groups else FIRST_DRAWS):
            if not (profile := matrix.profile(orbits := _orbits(image))):
                continue
            # For variety, a group waits the longer, the more have had its profile.
            if (size := profile[0] * (1 + sifted[profile]) ** 0.4) < horizon:
                sifted[profile] += 1
                if (kind := profile + matrix.shape(orbits)) not in refuted:
                    groups.setdefault(kind, _Group(image, size)).image = image
        if not groups:
            return
        kind, group = min(groups.items(), key=lambda item: item[1].cost)
        folded = fold(matrix.representatives(_orbits(group.image)), [group.image.tolist()])
        match _try(folded.model, group.tries, random.getrandbits(30)):
            case Solved(values):
                yield Solved(folded.unfold(values))
            case Refuted():
                refuted.add(kind)
                del groups[kind]
            case weighting.Stuck(fewest=fewest):
                group.fewest = fewest
        group.tries += 1
        yield group.tries**2


def _try(folded: Model, tries: int, seed: int) -> Answer:
    local = weighting.solve(
        folded, Query(seed=seed, work=min(2 * len(folded.highs), STEPS) * (1 + tries) ** 2)
    )
    if isinstance(local, Solved) or (isinstance(local, weighting.Stuck) and not tries):
        return local
    answer = cadical.solve(folded, Query(with_proof=False, seed=seed, work=CONFLICTS * (1 + tries) ** 2))
    return local if isinstance(answer, GaveUp) else answer


def _elements(symmetries: list[Image], size: int, orders: Sequence[int], random: Random) -> Iterator[Array]:
    """Random elements by product replacement, each as its powers that have one of these orders."""
    pool = []
    for moved in symmetries:
        pool.append(image := np.arange(size))
        image[list(moved)] = list(moved.values())
    pool += [np.arange(size)] * 4
    for step in count(-10 * len(pool)):
        one, other = random.sample(range(len(pool)), 2)
        pool[one] = image = pool[one][pool[other]]
        if step >= 0:
            order = lcm(*set(np.bincount(_orbits(image)).tolist()) - {0})
            yield from [_power(image, order // each) for each in orders if order % each == 0] or [image]


def _power(image: Array, exponent: int) -> Array:
    result = np.arange(len(image))
    while exponent:
        if exponent & 1:
            result = image[result]
        image, exponent = image[image], exponent >> 1
    return result


def _orbits(image: Array) -> Array:
    """The least variable of each one's cycle, by pointer doubling."""
    least = np.arange(len(image))
    while not np.array_equal(lower := np.minimum(least, least[image]), least):
        least, image = lower, image[image]
    return least


class _Matrix:
    """The constraints as arrays, in which a group is sifted in about a millisecond."""

    def __init__(self, model: Model) -> None:
        self.model, size = model, len(model.highs)
        self.constraints = constraints = [each for each in model.constraints if each.terms]
        self.lengths = np.array([len(terms) for terms, _ in constraints])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.variables = np.array([variable for terms, _ in constraints for variable, _ in terms])
        self.weights = np.array([weight for terms, _ in constraints for _, weight in terms])
        self.bounds = np.array([bound for _, bound in constraints])
        self.noise = np.random.default_rng(0).integers(2**62, size=size)
        self.scratch = np.empty_like(self.weights)
        # For each variable, one of the constraints that let at most one of their variables be 1.
        self.row = -1 - np.arange(size)
        for at, (terms, bound) in enumerate(constraints):
            if bound == 1 and all(weight == 1 for _, weight in terms):
                self.row[[variable for variable, _ in terms]] = at
        # Symmetric constraints fail in droves, so a sample of the clauses is enough.
        clauses = [terms for terms, bound in constraints if bound == -1 and all(w < 0 for _, w in terms)]
        sample = Random(0).sample(clauses, min(len(clauses), SAMPLE))
        self.sampled = np.array([variable for terms in sample for variable, _ in terms], dtype=np.int64)
        self.sampled_starts = np.cumsum([0, *map(len, sample)])[:-1]

    def profile(self, orbits: Array) -> Kind | None:
        """How many orbits may be 1, and how many have each length. None if that leaves a clause none."""
        size = len(orbits)
        # An orbit that meets one row twice must be 0.
        pairs = np.sort(self.row * size + orbits)
        free = np.ones(size, dtype=bool)
        free[pairs[1:][pairs[1:] == pairs[:-1]] % size] = False
        sizes = np.bincount(orbits)
        if (
            sizes.max() == 1
            or not np.logical_or.reduceat(free[orbits][self.sampled], self.sampled_starts).all()
        ):
            return None
        return int(np.count_nonzero(sizes[free[: len(sizes)]])), *np.bincount(sizes)[1:].tolist()

    def shape(self, orbits: Array) -> Kind:
        """How many constraints and terms the folded model has."""
        distinct = self._distinct(orbits)
        lengths = self.lengths[distinct]
        owners = np.repeat(np.arange(len(distinct)), lengths)
        at = np.arange(len(owners)) + (self.starts[distinct] - np.cumsum(lengths) + lengths)[owners]
        cells = np.sort(owners * len(orbits) + orbits[self.variables[at]])
        return len(distinct), int(np.count_nonzero(np.diff(cells)))

    def representatives(self, orbits: Array) -> Model:
        """A model that folds to the same, with far fewer constraints to read."""
        model = Model()
        model.names, model.highs = self.model.names, self.model.highs
        model.constraints = [self.constraints[at] for at in self._distinct(orbits).tolist()]
        return model

    def _distinct(self, orbits: Array) -> Array:
        """One constraint of each set that folding makes equal."""
        self.noise[orbits].take(self.variables, out=self.scratch, mode="clip")
        self.scratch *= self.weights
        return np.unique(np.add.reduceat(self.scratch, self.starts) + self.bounds, return_index=True)[1]
