"""Factored clauses have the solutions that they had."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest
from rules.kit import satisfiable
from rules.test_brute_force import as_strategy, least_distance, random_game, random_rows
from support import ROOT, synth

from synth.families.family import Encoded, family_of
from synth.families.loader import load_game
from synth.kernel.certificate import check_certificate
from synth.kernel.checker import LOWERING, factored
from synth.kernel.errors import Rejected
from synth.kernel.games.rules.encoding import BY_TABLE
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, Model
from synth.search.jobs import run_job
from synth.solvers.engine import SAT_FACTORED


def solutions(model):
    return {
        values
        for values in product(*(range(high + 1) for high in model.highs))
        if all(sum(w * values[v] for v, w in terms) <= bound for terms, bound in model.constraints)
    }


def test_solutions_are_the_same_on_the_old_variables():
    for seed in range(60):
        random, model = Random(seed), Model()
        for variable, high in enumerate([1, 1, 1, 1, 2]):
            model.integer(("x", variable), high)
        for _ in range(random.randint(0, 5)):
            chosen = random.sample(range(5), random.randint(1, 4))
            weights = {variable: random.choice([1] * 12 + [2, -1]) for variable in chosen}
            model.at_most(random.choice([1] * 6 + [2]), Linear(weights), demand=random.random() < 0.9)
        assert {values[:5] for values in solutions(factored(model))} == solutions(model), seed


def test_verdicts_agree_with_trying_every_strategy():
    verdicts = []
    for seed in range(120):
        random, tree, widths, part = random_game(seed)
        given, near = random_rows(random, widths, 0.1), random_rows(random, widths, 0.8)
        least, within = least_distance(tree, widths, given, near), random.choice([None, 1, 2])
        goal = Goal(as_strategy(part, given), as_strategy(part, near), within)
        verdicts.append(least is not None and (within is None or least <= within))
        assert satisfiable(factored(part.encoding.formulate(BY_TABLE, goal).model)) == verdicts[-1], seed
    assert 20 < sum(verdicts) < 100


def by_factoring(part, goal):
    return run_job(part, goal, Encoded(SAT_FACTORED, lambda: family_of(part).problem(BY_TABLE, goal)), seed=0)


def test_the_job_finds_either_answer_and_tampering_is_rejected():
    won, lost = (load_game("hats", {"graph": graph}) for graph in ("cycle", "path"))
    assert won.parts[0].verify(by_factoring(won.parts[0], Goal())).lost == 0
    certificate = by_factoring(lost.parts[0], Goal())
    check_certificate(lost, certificate, Goal())
    for game, changes in [
        (won, {}),
        (lost, {"lowering": LOWERING}),
        (lost, {"recipe": BY_TABLE | {"version": 2}}),
    ]:
        with pytest.raises(Rejected):
            check_certificate(game, replace(certificate, **changes), Goal())


def test_a_stored_proof_still_checks():
    checked = synth("check", "hats", ROOT / "tests/fixtures/release-2/factored", "--set", "graph=path")
    assert "refutation" in checked.stdout
