"""Symmetry breaking keeps a solution in every orbit, and takes no permutation on trust."""

from itertools import product
from random import Random

import pytest

from synth.kernel.checker import Invalid, break_symmetries
from synth.kernel.model import Linear, Model
from synth.solvers.automorphisms import MAX_VARIABLES, generators


def model_of(highs, rows):
    model = Model()
    for at, high in enumerate(highs):
        model.integer(("x", at), high)
    for weights, bound in rows:
        model.at_most(Linear(dict(enumerate(weights))), bound)
    return model


def admits(model, values):
    """Gives each further variable its least value that fits, which is all that a `tied` ever needs."""
    values = list(values)
    for terms, bound in model.constraints:
        values += [0] * (terms[-1][0] + 1 - len(values)) if terms else []
        if sum(weight * values[at] for at, weight in terms) > bound:
            if not terms or model.names[terms[-1][0]][0] != "tied" or terms[-1][1] > 0:
                return False
            values[terms[-1][0]] = 1
    return True


def moved(values, cycles):
    image = {at: cycle[(n + 1) % len(cycle)] for cycle in cycles for n, at in enumerate(cycle)}
    return tuple(values[image.get(at, at)] for at in range(len(values)))


def test_exactly_the_solutions_that_no_symmetry_makes_greater_are_kept():
    pruned = 0
    for seed in range(60):
        random = Random(seed)
        shuffled, cut = random.sample(range(6), 6), random.randint(1, 4)
        planted = [shuffled[:cut], shuffled[cut:]]
        weights, bound, rows = [random.randint(-2, 2) for _ in range(6)], random.randint(0, 2), []
        for _ in range(12):
            rows.append((weights := moved(weights, planted), bound))
        model = model_of([1] * 6, rows)
        symmetries = [planted, *generators(model)]
        broken = break_symmetries(model, symmetries)
        solutions = [values for values in product([0, 1], repeat=6) if admits(model, values)]
        leaders = [values for values in solutions if all(values >= moved(values, s) for s in symmetries)]
        assert [values for values in product([0, 1], repeat=6) if admits(broken, values)] == leaders, seed
        assert len(model.highs) == 6
        pruned += len(leaders) < len(solutions)
    assert pruned > 40


def test_a_comparison_stops_at_a_larger_integer():
    model = model_of([2, 2, 1, 1], [([1, 1, 1, 1], 3)])
    assert break_symmetries(model, [[[0, 1], [2, 3]]]).constraints == model.constraints


@pytest.mark.parametrize(
    "symmetries",
    [
        [[[0, 2]]],
        [[[0, 1]], [[1, 2]]],
        [[[3, 4]]],
        [[[0, 1], [1, 0]]],
        [[[0, 0]]],
        [[[0, 5]]],
        [[[0, -4]]],
        [[[0, True]]],
        [[[0, [1]]]],
        [[0, 1]],
        [None],
        "01",
    ],
)
def test_what_is_no_symmetry_is_rejected(symmetries):
    model = model_of([1, 1, 1, 1, 2], [([1, 1, 2], 2)])
    assert len(break_symmetries(model, [[[0, 1]]]).constraints) == 2
    with pytest.raises(Invalid):
        break_symmetries(model, symmetries)


def test_a_huge_model_is_not_searched_for_symmetries():
    assert generators(model_of([1, 1], [])) == [[[0, 1]]]
    assert generators(model_of([1] * (MAX_VARIABLES + 1), [])) == []
