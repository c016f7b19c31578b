import os
import random
import subprocess
import sys
from collections import Counter
from itertools import product

from pysat.solvers import Cadical195
from support import ROOT

from synth.formats.cnf import Cnf
from synth.kernel.checker import excess, tighten
from synth.kernel.model import Model, total


def random_model(chance):
    model = Model()
    variables = [model.integer(("x", at), chance.choice([1, 1, 2, 3])) for at in range(chance.randint(1, 6))]
    for _ in range(chance.randint(1, 3)):
        weights = chance.choice([[-3, -2, -1, 0, 1, 2, 5], [1], [-1, 1]])
        model.at_most(total(each * chance.choice(weights) for each in variables), chance.randint(-3, 5))
    return model


def holds(model, values):
    return all(
        sum(weight * values[at] for at, weight in terms) <= bound for terms, bound in model.constraints
    )


def assignments(model):
    return product(*(range(high + 1) for high in model.highs))


def test_clauses_keep_exactly_the_solutions():
    for seed in range(300):
        model = random_model(random.Random(seed))
        cnf = Cnf(model)
        with Cadical195() as solver:
            for clause in cnf.clauses:
                solver.add_clause(clause)
            for values in assignments(model):
                fixed = [
                    literal if step < value else -literal
                    for variable, value in enumerate(values)
                    for step, literal in enumerate(cnf.literals(variable))
                ]
                assert solver.solve(fixed) == holds(model, values), (seed, values)


def test_any_count_keeps_every_solution():
    tightened = refuted = 0
    for seed in range(400):
        chance = random.Random(seed)
        model = random_model(chance)
        count = [
            [at + 1, chance.randint(1, 3)] for at in range(len(model.constraints)) if chance.random() < 0.8
        ]
        tight = tighten(model, count)
        solutions = [values for values in assignments(model) if holds(model, values)]
        assert all(holds(tight, values) for values in solutions), seed
        if excess(model, Counter({at - 1: multiplier for at, multiplier in count})) > 0:
            assert not solutions
            refuted += 1
        tightened += bool(solutions) and len(tight.constraints) > len(model.constraints)
    assert min(tightened, refuted) > 20


def test_released_formulations_never_change():
    """Stored certificates cite clauses by number. A change here needs a new version beside the old one."""
    golden = (ROOT / "tests/fixtures/formulations.txt").read_text()
    for hash_seed in ("1", "2"):
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        command = [sys.executable, ROOT / "tests/proof/digests.py"]
        assert subprocess.check_output(command, env=environment, text=True) == golden
