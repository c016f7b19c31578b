"""The searches that need no library, and the start-up that they allow."""

import subprocess
import sys
from itertools import combinations, permutations, product
from random import Random

import pytest

from synth.kernel.model import Model, total
from synth.solvers.drawing import Drawing
from synth.solvers.engine import DESCENT, Query

HEAVY = {"ortools", "numpy", "igraph", "pydantic", "rich", "psutil", "numba", "dask"}
# Head starts go by the clock, so they are lengthened for a busy machine. Children report their imports too.
SMALL_RUN = """
import synth.families.mulligan.family as decks, synth.families.rules.family as rules
decks.LEAD = rules.FIRST_TRY = 60
from synth.cli import main
main()
"""


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        ("--help", {"pysat", "pydantic_core"}),
        ("solve hats", {"pydantic_core"}),
        ("solve mulligan", {"pysat", "pydantic_core"}),
        ("prove six-cards --set deck.classes=[3,3]", {"pysat"}),
        ("check mulligan published", {"pysat"}),
    ],
)
def test_a_small_run_imports_nothing_heavy(words, unused):
    command = [sys.executable, "-X", "importtime", "-c", SMALL_RUN, *words.split()]
    run = subprocess.run(command, capture_output=True, text=True)
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in run.stderr.splitlines()}
    assert run.returncode == 0 and "typer" in packages
    assert not packages & (HEAVY | unused)


def test_descent_agrees_with_brute_force():
    outcomes = set()
    for seed in range(150):
        chance, model = Random(seed), Model()
        variables = [model.integer(("x", at), chance.randint(1, 3)) for at in range(4)]
        for _ in range(4):
            model.at_most(total(each * chance.randint(-2, 2) for each in variables), chance.randint(-3, 2))
        solutions = [
            list(values)
            for values in product(*(range(high + 1) for high in model.highs))
            if all(sum(w * values[v] for v, w in terms) <= bound for terms, bound in model.constraints)
        ]
        found = getattr(DESCENT.solve(model, Query(work=2_000, seed=seed)), "values", None)
        assert found in solutions if solutions else found is None
        outcomes.add(found is None)
    assert outcomes == {True, False}


def test_isomorphisms_agree_with_brute_force():
    def is_isomorphism(images):
        moved = {tuple(sorted((images[a], images[b]))) for a, b in one}
        return moved == set(other) and [traits[image] for image in images] == traits

    outcomes = set()
    for seed in range(150):
        chance = Random(seed)
        traits = [chance.random() < 0.1 for _ in range(5)]
        one, other = (chance.sample(list(combinations(range(5), 2)), 4) for _ in range(2))
        found = Drawing(traits, one, directed=False).isomorphism(Drawing(traits, other, directed=False))
        assert is_isomorphism(found) if found else not any(map(is_isomorphism, permutations(range(5))))
        outcomes.add(found is None)
    assert outcomes == {True, False}
