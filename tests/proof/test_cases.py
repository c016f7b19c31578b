from itertools import product
from random import Random

import pytest

from synth.formats.cases import count_leaf, split
from synth.kernel.checker import Invalid, check_cases, opposite
from synth.kernel.model import Constraint, Linear, Model
from synth.solvers import cadical, lp
from synth.solvers.engine import Refuted

# 2x = 1 has a solution in fractions, so no count refutes it without a split.
HALF = Model()
HALF.at_most(1, 2 * (x := HALF.integer(("x",), 1)))
HALF.at_most(2 * x, 1)
LOW, HIGH = count_leaf({0: 1, 2: 2}), count_leaf({1: 1, 2: 2})
ZERO = split(Constraint(((0, 1),), 0))


def test_a_split_closes_what_no_count_can():
    assert check_cases(HALF, ZERO + LOW + HIGH) == 2


@pytest.mark.parametrize(
    ("proof", "said"),
    [
        ("", "still open"),
        (ZERO + LOW, "still open"),
        (ZERO + LOW + LOW, "Case 2 is not closed"),
        (ZERO + HIGH + LOW, "Case 1 is not closed"),
        (ZERO + LOW + HIGH + HIGH, "after its last case"),
        (LOW, "constraint 3, which this game lacks"),
        ("split 0 2 1\n" + LOW + HIGH, "variable 2"),
        ("split 0 0 1\n" + LOW + HIGH, "variable 0"),
        ("split 0.5 1 1\n" + LOW + HIGH, "no split"),
    ],
)
def test_a_faulty_tree_is_rejected(proof, said):
    with pytest.raises(Invalid, match=said):
        check_cases(HALF, proof)


def random_constraint(random):
    return Constraint(tuple((v, random.choice([-2, -1, 1, 3])) for v in range(3)), random.randint(-2, 3))


def best_tree(random, model, depth):
    if depth:
        at_most, sides = random_constraint(random), (model.copy(), model.copy())
        for side, assumption in zip(sides, (at_most, opposite(at_most)), strict=True):
            side.constraints.append(assumption)
        return split(at_most) + "".join(best_tree(random, side, depth - 1) for side in sides)
    if isinstance(count := lp.solve(model), Refuted) and random.random() < 0.5:
        return f"count\n{count.proof}"
    return f"clauses\n{getattr(cadical.solve(model), 'proof', '')}\n"


def test_a_tree_is_accepted_just_if_there_is_no_solution():
    refuted = 0
    for seed in range(60):
        random, model = Random(seed), Model()
        for variable in range(3):
            model.integer(("x", variable), 2)
        for terms, bound in (random_constraint(random) for _ in range(5)):
            model.at_most(Linear(dict(terms)), bound)
        proof = best_tree(random, model, 2)
        if any(
            all(Linear(dict(terms)).value(values) <= bound for terms, bound in model.constraints)
            for values in product(range(3), repeat=3)
        ):
            with pytest.raises(Invalid):
                check_cases(model, proof)
        else:
            refuted += check_cases(model, proof) == 4
    assert 10 < refuted < 50
