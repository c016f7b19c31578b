"""Every engine keeps to the protocol, against trying every value of small models."""

import random
from itertools import product

import pytest

from synth.kernel.certificate import check_proof
from synth.kernel.model import Model, total
from synth.solvers import engine as engines
from synth.solvers.engine import (
    CHOICES,
    CP,
    DESCENT,
    FEASIBILITY_JUMP,
    SUBGROUPS,
    WEIGHTING,
    Engine,
    GaveUp,
    Query,
    Refuted,
    Solved,
)


def holds(model, values):
    return all(sum(w * values[v] for v, w in terms) <= bound for terms, bound in model.constraints)


def questions():
    """Two variables always play the same part, so that there is a symmetry to break."""
    rng = random.Random(0)
    for _ in range(30):
        model = Model()
        first, second, *rest = (model.integer(("x", n), 1) for n in range(6))
        *sums, assumed, objective = (
            total(rng.randint(-3, 3) * x for x in (first + second, *rest)) for _ in range(6)
        )
        for each in sums:
            model.at_most(each, rng.randint(-1, 2), demand=True)
        model.at_most(1, assumed)
        yield model, Query(maximize=objective, seconds=0.02)
    # Three pigeons and two holes, for an engine that takes only matchings.
    model = Model()
    seats = [model.integer(("x", n), 1) for n in range(6)]
    for hole in range(2):
        model.at_most(total(seats[hole::2]), 1)
    for pigeon in range(3):
        model.clause([2 * pigeon, 2 * pigeon + 1], demand=True)
    yield model, Query(maximize=seats[0], seconds=0.02)


ENGINES = [each for each in vars(engines).values() if isinstance(each, Engine)]


@pytest.mark.parametrize("engine", ENGINES, ids=lambda engine: engine.name)
def test_an_engine_does_what_its_line_says(engine):
    complete, answered = engine in CHOICES.values(), set()
    for model, query in questions():
        solutions = [values for values in product((0, 1), repeat=6) if holds(model, values)]
        # Local search never ends where there is no solution.
        if not solutions and engine in (DESCENT, FEASIBILITY_JUMP, WEIGHTING, SUBGROUPS):
            continue
        answer = engine.solve(model, Query(**vars(query) | {"seconds": None}) if complete else query)
        answered.add(type(answer))
        if isinstance(answer, Solved):
            assert tuple(answer.values[:6]) in solutions
            assert answer.optimal or engine is not CP
            best = max(map(query.maximize.value, solutions))
            assert query.maximize.value(answer.values) == best or not answer.optimal
        elif isinstance(answer, Refuted):
            assert not solutions
            certificate = engine.certificate(answer, "main", {})
            if engine.proof:
                check_proof(model, certificate)
    assert not (complete and GaveUp in answered)
    assert Refuted in answered or not engine.proof
