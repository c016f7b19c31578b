"""Orbit folding, against trying every value of small models."""

from itertools import product
from random import Random

from synth.kernel.model import Linear, Model, total
from synth.solvers.orbits import fold, orbits


def solutions(model):
    every = product(*(range(high + 1) for high in model.highs))
    return [
        list(v) for v in every if all(Linear(dict(terms)).value(v) <= b for terms, b in model.constraints)
    ]


def test_orbits_join_the_cycles_of_all_generators():
    assert orbits(5, [[2, 0, 1, 3, 4]]) == [[0, 2, 1], [3], [4]]
    assert orbits(5, [[1, 0, 2, 3, 4], [0, 3, 2, 1, 4]]) == [[0, 1, 3], [2], [4]]


def test_folding_leaves_just_the_solutions_that_any_group_fixes():
    outcomes = set()
    for seed in range(200):
        chance, model = Random(seed), Model()
        variables = [model.integer(("x", at), chance.randint(1, 2)) for at in range(5)]
        for _ in range(3):
            model.at_most(total(each * chance.randint(-2, 1) for each in variables), chance.randint(-2, 1))
        generators = [list(range(5)) for _ in range(chance.randint(0, 2))]
        for images in generators:
            one, two, three = chance.sample(range(5), 3)
            images[one], images[two], images[three] = chance.sample([one, two, three], 3)
        folded = fold(model, generators)
        fixed = [v for v in solutions(model) if all([v[at] for at in images] == v for images in generators)]
        assert sorted(map(folded.unfold, solutions(folded.model))) == fixed, seed
        outcomes.add(bool(fixed))
    assert outcomes == {True, False}
